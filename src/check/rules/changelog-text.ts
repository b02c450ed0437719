import type { ChangelogChange } from '../../changelog/change.ts';
import { layoutOf, lineBreakOf } from '../../changelog/layout.ts';
import { differsInSpaceOnly, tidyFix } from '../../changelog/tidy.ts';
import { finding, type Diagnostic, type Place } from '../../core/diagnostic.ts';
import type { Tree } from '../../project/tree.ts';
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

function formatWarning(place: Place, en: string, zh: string): Diagnostic {
  const message = {
    en: `${en}, which makes merge conflicts for other pull requests`,
    zh: `${zh}，这会给其他 PR 带来合并冲突`,
  };
  return finding('changelog/format', place, message);
}

function* whitespaceWarnings(change: ChangelogChange, head: Document, tree: Tree): Generator<Diagnostic> {
  const old = change.base?.source.text ?? '';
  const { source } = head;
  const { text } = source;
  const offsetOfAdded = (character: string): number => {
    if (text.split(character).length <= old.split(character).length) return -1;
    return old.includes(character) ? text.lastIndexOf(character) : text.indexOf(character);
  };
  const cr = lineBreakOf(old) === '\n' && !tree.convertsLineEnds?.(head.file) ? offsetOfAdded('\r') : -1;
  if (cr >= 0) {
    yield formatWarning(
      source.place(cr),
      'this change adds Windows line ends (CR)',
      '本次变更引入了 Windows 换行符（CR）',
    );
  }
  const tab = offsetOfAdded('\t');
  if (tab >= 0) yield formatWarning(source.place(tab, tab + 1), 'this change adds a tab', '本次变更引入了制表符');
  if (text !== '' && !text.endsWith('\n')) {
    yield formatWarning(source.place(text.length), 'the file does not end with a line break', '文件末尾缺少换行符');
  }
  const respaced = respacedEntry(change);
  if (respaced === undefined) return;
  const place = head.place([respaced]);
  yield formatWarning(place, 'this change edits the whitespace of an old entry', '本次变更改动了旧条目的空白字符');
}

/** The warnings about how the changelog is written, as opposed to what it says. */
export function checkChangelogText({ changelog: change, change: revisions }: ChangelogSubject): Diagnostic[] {
  const { base, head, added, kept } = change;
  const { tree } = revisions.head;
  if (!head || (base && tree.stamp(head.file) === revisions.base.tree.stamp(base.file))) return [];
  const lastOld = [...kept.keys()].reduce((last, index) => Math.max(last, index), -1);
  const message = {
    en: 'this entry is not at the end, so the changelog no longer reads in the order of merging',
    zh: '此条目不在文件末尾，变更日志将不再按合并顺序排列',
  };
  const hint = { en: 'move it to the end', zh: '请把它移到末尾' };
  const misplaced = added
    .filter((index) => index < lastOld)
    .map((index) => finding('changelog/position', head.place([index]), message, { hint }));
  const untidy = [...whitespaceWarnings(change, head, tree)];
  const fix = misplaced.length + untidy.length > 0 ? tidyFix(change) : undefined;
  return [...misplaced, ...untidy].map((diagnostic) => ({ ...diagnostic, fix }));
}
