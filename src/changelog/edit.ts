import { Scalar, stringify } from 'yaml';
import type { Edit } from '../core/diagnostic.ts';
import { escapeUnit } from '../core/digest.ts';
import { encode } from '../core/encoding.ts';
import { InputError } from '../core/failures.ts';
import { blocksOfNode } from '../yaml/blocks.ts';
import { compose } from '../yaml/compose.ts';
import type { Document } from '../yaml/document.ts';
import { editedBytes, replaceScalar } from '../yaml/edit.ts';
import { linkOf, type ChangelogChange } from './change.ts';
import { hasExactEntries, itemsOf } from './compare.ts';
import type { ChangelogEntry } from './entry.schema.ts';
import { layoutOf, lineBreakOf, restyled, withBlocks } from './layout.ts';
import { linkTarget, type LinkRepository } from './links.ts';

export type NewEntry = Pick<ChangelogEntry, 'config-keys' | 'description' | 'pr-link'> & Partial<ChangelogEntry>;

const quoted = (text: string): Scalar => Object.assign(new Scalar(text), { type: Scalar.QUOTE_DOUBLE });

export function entryText(entry: NewEntry): string {
  const { 'config-keys': keys, description, 'pr-link': link, ...options } = entry;
  const enabled = Object.fromEntries(Object.entries(options).filter(([, value]) => value));
  const ordered = { 'config-keys': keys, ...enabled, description: description.map(quoted), 'pr-link': link };
  // YAML 1.1 quotes a key such as `no` or `1_000`, which PyYAML would not read as text.
  const text = stringify([ordered], {
    version: '1.1',
    lineWidth: 0,
    blockQuote: false,
    doubleQuotedAsJSON: true,
    aliasDuplicateObjects: false,
  });
  return text.replace(/[\u007f-\u009f\u2028\u2029\ufeff\ufffe\uffff]/g, escapeUnit);
}

/** The changelog's bytes with an entry at the end. The old bytes are a prefix. `document` is undefined for a new file. */
export function appendEntry(document: Document | undefined, entry: NewEntry): Uint8Array {
  const layout = layoutOf(document);
  const old = layout ? layout.header + layout.blocks.join('') : '';
  const lineBreak = lineBreakOf(old);
  const block = entryText(entry);
  const text = withBlocks(old, [restyled(block, '', layout?.indent ?? '', lineBreak)], lineBreak);
  if (!layout || !hasExactEntries(text, [...itemsOf(document), ...blocksOfNode(compose(block).value?.root).values()])) {
    const file = document?.file ?? 'the changelog';
    throw new InputError(`an entry can't be appended to ${file} without changing what it says; add it by hand`);
  }
  return encode(text, document?.encoding ?? null);
}

/** The changelog's bytes with `link` in place of the added entries' placeholders, and how many there were. */
export function replacePlaceholders(
  { head, added }: ChangelogChange,
  link: string,
  home: LinkRepository,
): { bytes: Uint8Array; count: number } | undefined {
  const { server } = home;
  const placeholders = added.filter((index) => linkTarget(linkOf(head, index) ?? '', { server }) === 'placeholder');
  if (!head || placeholders.length === 0) return undefined;
  const edits = placeholders.map((index): Edit => {
    const edit = replaceScalar(head, [index, 'pr-link'], link);
    if (edit) return edit;
    const { line } = head.place([index, 'pr-link']);
    throw new InputError(`${head.file}:${line}: this link can't be replaced safely; edit it by hand`);
  });
  return { bytes: editedBytes(head, edits), count: edits.length };
}
