import type { Fix } from '../core/diagnostic.ts';
import type { ChangelogChange } from './change.ts';
import { hasExactEntries } from './compare.ts';
import { layoutOf, lineBreakOf, restyled, withBlocks } from './layout.ts';

export const differsInSpaceOnly = (a: string, b: string): boolean => a.replace(/\s+/g, '') === b.replace(/\s+/g, '');

/** One edit for the range in which two texts differ. */
function editBetween(text: string, wanted: string): Fix['edits'] {
  let start = 0;
  let end = 0;
  const most = Math.min(text.length, wanted.length);
  while (start < most && text[start] === wanted[start]) start++;
  while (end < most - start && text.at(-end - 1) === wanted.at(-end - 1)) end++;
  return [{ start, end: text.length - end, text: wanted.slice(start, wanted.length - end) }];
}

/** Gives old entries the base's whitespace again, and puts the added ones after them. Undefined where that is not safe. */
export function tidyFix({ base, head, added, kept }: ChangelogChange): Fix | undefined {
  const [before, after] = [layoutOf(base), layoutOf(head)];
  if (!head || !before || !after) return undefined;
  const lineBreak = lineBreakOf(base?.source.text ?? '');
  const indent = before.blocks.length > 0 ? before.indent : after.indent;
  const restored = (text: string, old: string | undefined): string =>
    old !== undefined && differsInSpaceOnly(text, old) ? old : restyled(text, after.indent, indent, lineBreak);

  const isAdded = new Set(added);
  const olds = [...after.blocks.keys()].filter((index) => !isAdded.has(index));
  const oldBlocks = olds.map((index) => restored(after.blocks[index] ?? '', before.blocks[kept.get(index) ?? -1]));
  const header = differsInSpaceOnly(after.header, before.header)
    ? before.header
    : restyled(after.header, '', '', lineBreak);
  const withLineBreak = (text: string): string => (text.endsWith('\n') ? text : text + lineBreak);
  const oldText = header + [...oldBlocks.slice(0, -1).map(withLineBreak), ...oldBlocks.slice(-1)].join('');
  const newBlocks = added.map((index) => restored(after.blocks[index] ?? '', undefined));
  const entries = [...olds, ...added].flatMap((index) => head.blocks.get(String(index)) ?? []);

  // A tab inside a description is part of what it says, and has to stay.
  const tidied = [newBlocks.map((block) => block.replace(/[ \t]+(?=\r?$)/gm, '').replaceAll('\t', ' ')), newBlocks]
    .map((blocks) => withLineBreak(withBlocks(oldText, blocks, lineBreak)))
    .find((text) => hasExactEntries(text, entries));
  if (tidied === undefined || tidied === head.source.text) return undefined;
  const edits = editBetween(head.source.text, tidied);
  return { description: 'Put the added entries after the old text, as it was', edits };
}
