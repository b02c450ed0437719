import type { ChangelogChange } from '../../changelog/change.ts';
import { layoutOf, lineBreakOf } from '../../changelog/layout.ts';
import { differsInSpaceOnly, tidyFix } from '../../changelog/tidy.ts';
import { finding, type Bilingual, type Diagnostic, type Place } from '../../core/diagnostic.ts';
import type { Document } from '../../yaml/document.ts';
import type { ChangelogSubject } from './rule.ts';

/** The first old entry whose lines differ from the base's in whitespace alone. */
function respacedEntry({ base, head, kept }: ChangelogChange): number | undefined {
  if (!base || head?.source.text.startsWith(base.source.text)) return undefined;
  const [before, after] = [layoutOf(base), layoutOf(head)];
  const found = [...kept].find(([now, then]) => {
    // Empty lines after an entry change when another is put there.
    const sameNeighbour = kept.get(now + 1) === then + 1;
    const [old = '', current = ''] = [before?.blocks[then], after?.blocks[now]].map((block) =>
      (sameNeighbour ? block : block?.replace(/\r?\n\s*$/, ''))?.replaceAll('\r', ''),
    );
    return old !== current && differsInSpaceOnly(old, current);
  });
  return found?.[0];
}

function* disturbances(change: ChangelogChange, head: Document): Generator<[Place, Bilingual]> {
  const [old, { text }] = [change.base?.source.text ?? '', head.source];
  const brought = (character: string): number => {
    if (text.split(character).length <= old.split(character).length) return -1;
    return old.includes(character) ? text.lastIndexOf(character) : text.indexOf(character);
  };
  const [returnAt, tabAt, respaced] = [
    lineBreakOf(old) === '\n' ? brought('\r') : -1,
    brought('\t'),
    respacedEntry(change),
  ];
  if (returnAt >= 0)
    yield [
      head.source.place(returnAt),
      { en: 'this change brings Windows line ends (CR)', zh: '此变更引入了 Windows 换行符（CR）' },
    ];
  if (tabAt >= 0)
    yield [head.source.place(tabAt, tabAt + 1), { en: 'this change brings a tab', zh: '此变更引入了制表符' }];
  if (text !== '' && !text.endsWith('\n')) {
    yield [head.source.place(text.length), { en: 'the file does not end with a line break', zh: '文件末尾缺少换行符' }];
  }
  if (respaced !== undefined) {
    yield [
      head.place([respaced]),
      { en: 'this change edits the whitespace of an old entry', zh: '此变更改动了旧条目的空白字符' },
    ];
  }
}

/** The warnings about how the changelog is written, as opposed to what it says. */
export function checkChangelogText({ changelog: change }: ChangelogSubject): Diagnostic[] {
  const { base, head, added, kept } = change;
  if (!head || head.source.text === base?.source.text) return [];
  const lastOld = [...kept.keys()].reduce((last, index) => Math.max(last, index), -1);
  const misplaced = added
    .filter((index) => index < lastOld)
    .map((index) => {
      const message = {
        en: 'this entry is not at the end, so the changelog no longer reads in the order of merging',
        zh: '此条目不在文件末尾，变更日志将不再按合并顺序排列',
      };
      return finding('changelog/position', head.place([index]), message, {
        hint: { en: 'move it to the end', zh: '请把它移到末尾' },
      });
    });
  const untidy = [...disturbances(change, head)].map(([place, { en, zh }]) =>
    finding('changelog/format', place, {
      en: `${en}, which makes merge conflicts for other pull requests`,
      zh: `${zh}，这会给其他 PR 带来合并冲突`,
    }),
  );
  const fix = misplaced.length + untidy.length > 0 ? tidyFix(change) : undefined;
  return [...misplaced, ...untidy].map((diagnostic) => ({ ...diagnostic, fix }));
}
