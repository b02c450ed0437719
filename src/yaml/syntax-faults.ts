import { finding, wholeFile, type Bilingual, type Diagnostic, type Place } from '../core/diagnostic.ts';
import { codePointName, formatNumber } from '../core/wording.ts';
import { compose, type ComposeError } from './compose.ts';
import { YAML_LIMITS } from './limits.ts';
import { describePunctuation, WIDE_PUNCTUATION, withAsciiPunctuation } from './punctuation.ts';
import type { SourceText } from './source.ts';

const CONFLICT_MARKER = /^(<{7}|={7}|>{7}|\|{7})( |\r?$)/m;
const MARKER_LIKE = /<{7}|={7}|>{7}|\|{7}/;
const ODD_SPACE = /[\u00a0\u2000-\u200b\u202f\u3000\ufeff]/;
const ODD_SPACE_AS_SYNTAX = new RegExp(`^ *(?:- +)*(?:-|[\\w.-]+:)?${ODD_SPACE.source}`, 'm');

/** Common mistakes from editors and pasting, whose cause the parser's own error would not name. */
const COMMON_MISTAKES: { pattern: RegExp; message: Bilingual; hint: Bilingual }[] = [
  {
    pattern: /^```/m,
    message: { en: 'a Markdown code fence is not YAML', zh: 'Markdown 代码围栏不是 YAML' },
    hint: { en: 'delete the lines that start with three backticks', zh: '请删除以三个反引号开头的行' },
  },
  {
    pattern: /^ *\t[ \t]*[^\s#]/m,
    message: { en: 'this line is indented with a tab, which YAML forbids', zh: '此行用制表符缩进，YAML 不允许这样做' },
    hint: { en: 'indent with spaces', zh: '请用空格缩进' },
  },
];

export function tooLarge(limit: keyof typeof YAML_LIMITS, place: Place): Diagnostic {
  const most = formatNumber(limit === 'bytes' ? YAML_LIMITS.bytes / 2 ** 20 : YAML_LIMITS[limit]);
  const messages = {
    bytes: { en: `the file is larger than the limit of ${most} MiB`, zh: `文件超过 ${most} MiB 的上限` },
    depth: { en: `values are nested deeper than the limit of ${most} levels`, zh: `嵌套超过 ${most} 层的上限` },
    aliasedValues: {
      en: `aliases expand to more than the limit of ${most} values`,
      zh: `别名展开后超过 ${most} 个值的上限`,
    },
    variants: { en: `the bundle has more variants than the limit of ${most}`, zh: `变体数量超过 ${most} 个的上限` },
    zippedValues: {
      en: `the \`zip_override_\` blocks expand to more than the limit of ${most} values`,
      zh: `\`zip_override_\` 块展开后超过 ${most} 个值的上限`,
    },
  };
  return finding('yaml/too-large', place, messages[limit]);
}

export function badEncoding(source: SourceText): Diagnostic {
  const at = source.text.search(/\ufffd/);
  const place = at < 0 ? wholeFile(source.file) : source.place(at, at + 1);
  const message = {
    en: 'the file is neither UTF-8 nor UTF-16 with a byte-order mark',
    zh: '文件既不是 UTF-8，也不是带字节序标记的 UTF-16',
  };
  return finding('yaml/syntax', place, message, { hint: { en: 'save it as UTF-8', zh: '请以 UTF-8 编码保存' } });
}

/** Faults that a parser may accept without an error, and that then give wrong values. */
export function hiddenFault(source: SourceText): Diagnostic | undefined {
  const marker = MARKER_LIKE.test(source.text) ? CONFLICT_MARKER.exec(source.text) : null;
  if (marker) {
    const hint = source.file.includes('changelog')
      ? { en: 'run `sweepgate changelog resolve`', zh: '请运行 `sweepgate changelog resolve`' }
      : { en: 'keep one side, and delete the marker lines', zh: '请保留其中一方，并删除标记行' };
    const message = { en: 'a merge conflict was left unresolved here', zh: '此处有未解决的合并冲突' };
    return finding('yaml/conflict-marker', source.place(marker.index), message, { hint });
  }
  const odd = ODD_SPACE.test(source.text) ? ODD_SPACE_AS_SYNTAX.exec(source.text) : null;
  if (!odd) return undefined;
  const at = odd.index + odd[0].length - 1;
  const code = codePointName(source.text.charAt(at));
  const message = {
    en: `a no-break or other special space (${code}) is used where YAML needs a plain one`,
    zh: `此处需要普通空格，却是不换行空格或其他特殊空格（${code}）`,
  };
  const hint = { en: 'replace it with a plain space', zh: '请改为普通空格' };
  return finding('yaml/syntax', source.place(at, at + 1), message, { hint });
}

/** A parser notices a missing colon, quote or bracket only some lines later. */
const LINES_ABOVE = 3;

/** A line with full-width punctuation is the cause if the parser gets further once that is ASCII. */
function punctuationFault(source: SourceText, offset: number): Diagnostic | undefined {
  const { text } = source;
  let start = source.lineStart(offset);
  for (let looked = 0; looked <= LINES_ABOVE; start = source.lineStart(start - 1)) {
    const line = text.slice(start, source.lineEnd(start));
    const isBlank = /^\s*(#|$)/.test(line);
    const at = isBlank ? -1 : line.search(WIDE_PUNCTUATION);
    if (at >= 0) {
      const mended = withAsciiPunctuation(line);
      const { error } = compose(text.slice(0, start) + mended + text.slice(start + line.length));
      if (!error || error.offset - (mended.length - line.length) > source.lineEnd(offset)) {
        const { name, hint } = describePunctuation(line.charAt(at));
        const message = {
          en: `${name.en} is not YAML's punctuation, so the file can't be read`,
          zh: `YAML 不把${name.zh}当作标点，因此文件无法读取`,
        };
        return finding('yaml/syntax', source.place(start + at, start + at + 1), message, { hint });
      }
    }
    looked += start === 0 ? Infinity : Number(!isBlank);
  }
  return undefined;
}

export function parseFault(source: SourceText, error: ComposeError): Diagnostic {
  const offset = Math.min(error.offset, source.text.trimEnd().length);
  const place = source.place(offset);
  if (error.limit) return tooLarge(error.limit, place);
  for (const { pattern, message, hint } of COMMON_MISTAKES) {
    const match = pattern.exec(source.text);
    const at = match && source.place(match.index);
    // A match far above the error is not its cause: the parser accepted it as text inside a block scalar.
    if (at && (at.line === 1 || Math.abs(at.line - place.line) <= 1))
      return finding('yaml/syntax', at, message, { hint });
  }
  const punctuation = punctuationFault(source, offset);
  if (punctuation) return punctuation;
  const containsColon = /^\s*(- +)?([\w-]+: +)[^'"{[\s].*: /.test(place.source);
  const hint = containsColon
    ? { en: 'quote text that contains `: `', zh: '含有 `: ` 的文本需要加引号' }
    : {
        en: 'look here and just above for wrong indentation, or a bracket or quote that is not closed',
        zh: '请检查此处及上方几行的缩进，以及未闭合的括号或引号',
      };
  const message = { en: `this is not valid YAML: ${error.message}`, zh: `不是有效的 YAML：${error.message}` };
  // A parser notices a missing colon, quote or bracket only on the next line that has something on it.
  let above = source.lineStart(offset);
  do above = source.lineStart(Math.max(0, above - 1));
  while (above > 0 && /^\s*(#|$)/.test(source.place(above).source));
  const related = place.line > 1 ? [source.place(above)] : undefined;
  return finding('yaml/syntax', place, message, { hint, related });
}
