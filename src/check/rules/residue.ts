import { finding, type Bilingual, type Diagnostic } from '../../core/diagnostic.ts';
import { entriesOf, entrySettings } from '../../project/configs/entries.ts';
import type { Document } from '../../yaml/document.ts';
import { scalarsIn, type Path, type ScalarNode } from '../../yaml/nodes.ts';
import type { SourceText } from '../../yaml/source.ts';
import type { ConfigSubject } from './rule.ts';

const OCTET = '(?:25[0-5]|2[0-4]\\d|1?\\d?\\d)';

const RESIDUES: { pattern: RegExp; what: Bilingual }[] = [
  {
    // Not a network such as 10.0.0.0/8, and not a version such as `==10.3.0.26`.
    pattern: new RegExp(
      `(?<![\\w.-]|==)(?:10\\.${OCTET}|192\\.168|172\\.(?:1[6-9]|2\\d|3[01]))\\.${OCTET}\\.${OCTET}(?![\\w-]|\\.\\w|/\\d\\d?\\b)`,
    ),
    what: { en: 'a private address', zh: '内网地址' },
  },
  {
    pattern: /(?<![\w.])(?:\/[\w.-]{1,64}){0,4}\/(?:home|Users)\/\w[\w.-]*/,
    what: { en: "someone's home directory", zh: '个人主目录' },
  },
];

const mayContainResidue = (text: string): boolean => /\/home\/|\/Users\/|\b(10|192|172)\.\d+\.\d+\.\d/.test(text);

function residueIn(
  { text, start, end }: Pick<ScalarNode, 'text' | 'start' | 'end'>,
  source: SourceText,
  known = '',
): Diagnostic[] {
  return RESIDUES.flatMap(({ pattern, what }) => {
    const [found] = pattern.exec(text) ?? [];
    if (found === undefined || known.includes(found)) return [];
    const message = {
      en: `\`${found}\` is ${what.en}, likely left from a manual run; the job would fail wherever it does not exist`,
      zh: `\`${found}\` 是${what.zh}，很可能是手动运行时留下的；在没有它的环境中任务会失败`,
    };
    const hint = {
      en: "take it from the cluster's settings or from a variable",
      zh: '请改为从集群设置或环境变量中获取',
    };
    return [finding('recipe/residue', source.place(start, end), message, { hint })];
  });
}

/** Looks at values only, so that a comment may name anything. */
export function checkResidue(document: Document, at: Path = [], text = document.source.text): Diagnostic[] {
  const node = mayContainResidue(text) ? document.located(at) : undefined;
  if (!node) return [];
  return scalarsIn(node).flatMap((scalar) => residueIn(scalar, document.source));
}

export const checkSettingResidue = ({ key, config, document }: ConfigSubject): Diagnostic[] =>
  entriesOf(key, config)
    .flatMap(entrySettings)
    .flatMap(({ path, value }) => checkResidue(document, path, value));

/** Comments are left out. An address or a folder that the `old` text already has is taken to be the site's own. */
export function residueInScript(source: SourceText, old: string): Diagnostic[] {
  return Array.from(source.text.matchAll(/\S.*/g))
    .filter(([line]) => mayContainResidue(line))
    .flatMap(({ 0: line, index: start }) =>
      residueIn({ text: line.replace(/(^|\s)#.*/, ''), start, end: start + line.length }, source, old),
    );
}
