import { encode } from '../core/encoding.ts';
import { InputError } from '../core/failures.ts';
import type { Block } from '../yaml/blocks.ts';
import type { Document } from '../yaml/document.ts';
import { linkOf } from './change.ts';
import { compareEntries, hasExactEntries, itemsOf } from './compare.ts';
import { layoutOf, lineBreakOf, restyled, withBlocks, type Layout } from './layout.ts';

export interface Sides {
  /** Undefined when both sides created the file. */
  ancestor: Document | undefined;
  target: Document;
  branch: Document;
}

const trailingSpace = (block: string): string => block.slice(block.trimEnd().length);

const commentsIn = (text: string): string[] => (text.match(/^[ \t]*#.*/gm) ?? []).map((line) => line.trim());

/**
 * Comments that the branch wrote above an added entry, with an empty line between, are part of the block before it.
 * This gives them to the entry. `isOld` tells the comments that were there before.
 */
function withLeadingComments({ header, blocks, indent }: Layout, added: number[], isOld: Set<string>): Layout {
  const parts = [header, ...blocks];
  for (const index of added) {
    const lines = (parts[index] ?? '').split(/(?<=\n)/);
    const isLeading = (line: string): boolean =>
      line.trim() === '' || (line.startsWith(`${indent}#`) && !isOld.has(line.trim()));
    const leading = lines.splice(lines.findLastIndex((line) => !isLeading(line)) + 1).join('');
    if (leading.trim() === '') continue;
    parts[index] = lines.join('');
    parts[index + 1] = leading.slice(leading.indexOf(`${indent}#`)) + parts[index + 1];
  }
  return { header: parts[0] ?? '', blocks: parts.slice(1), indent };
}

/**
 * The target's file, then the entries that the branch added. What the branch did to older entries is carried over
 * too, as when a later commit of a rebase fills in its own link; `check` decides whether that was allowed.
 */
export function mergeChangelogs({ ancestor, target, branch }: Sides): { bytes: Uint8Array; appended: number } {
  const [into, written] = [target, branch].map(layoutOf);
  const byHand = (why: string): InputError => new InputError(`${target.file}: ${why}; resolve this conflict by hand`);
  if (!into || !written) throw byHand('one side is not a list of entries that each start with `- `');
  const [olds, ours, theirs] = [itemsOf(ancestor), itemsOf(target), itemsOf(branch)];
  const [onTarget, onBranch] = [compareEntries(olds, ours), compareEntries(olds, theirs)];
  const oldComments = new Set(commentsIn(ancestor?.source.text ?? ''));
  const from = withLeadingComments(written, onBranch.added, oldComments);
  const lineBreak = lineBreakOf(target.source.text);
  const blockOf = (index: number): string => restyled(from.blocks[index] ?? '', from.indent, into.indent, lineBreak);

  const merged = into.blocks.map((block, index) => ({ block, item: ours[index] }));
  const positions = new Map([...onTarget.kept].map(([now, before]) => [before, now]));
  const removals = onBranch.removed.map((before) => ({ before, after: undefined }));
  const known = new Set([...oldComments, ...commentsIn(target.source.text)]);
  const hasNewComment = (text = ''): boolean => commentsIn(text).some((line) => !known.has(line));
  const commented = [...onBranch.kept]
    .filter(([after, before]) => positions.has(before) && hasNewComment(from.blocks[after]))
    .map(([after, before]) => ({ before, after }));
  for (const { before, after } of [...onBranch.altered, ...commented, ...removals]) {
    const now = positions.get(before);
    const wanted = after === undefined ? undefined : theirs[after];
    if (now !== undefined) {
      const block = after === undefined ? '' : blockOf(after).trimEnd() + trailingSpace(into.blocks[now] ?? '');
      merged[now] = { block, item: wanted };
    } else if (wanted ? !ours.some((item) => item.equals(wanted)) : !onTarget.removed.includes(before)) {
      throw byHand(`both sides changed the entry for ${linkOf(ancestor, before) ?? '?'}`);
    }
  }

  // An entry that both sides added, as after a cherry-pick, is kept once.
  const nodes = (items: Block[], indexes: number[]): Block[] => indexes.flatMap((index) => items[index] ?? []);
  const { kept: shared } = compareEntries(nodes(ours, onTarget.added), nodes(theirs, onBranch.added));
  const added = onBranch.added.filter((_, position) => !shared.has(position));
  const header = hasNewComment(from.header)
    ? restyled(from.header.replace(/\n?$/, '\n'), '', '', lineBreak)
    : into.header;
  const text = withBlocks(header + merged.map(({ block }) => block).join(''), added.map(blockOf), lineBreak);
  if (!hasExactEntries(text, [...merged.flatMap(({ item }) => item ?? []), ...nodes(theirs, added)])) {
    throw byHand('joining the sides would change what an entry says');
  }
  const kept = new Set([...oldComments, ...commentsIn(text)]);
  const lost = [target, branch].flatMap(({ source }) => commentsIn(source.text)).find((line) => !kept.has(line));
  if (lost !== undefined) throw byHand(`joining the sides would lose the comment \`${lost}\``);
  return { bytes: encode(text, target.encoding), appended: added.length };
}
