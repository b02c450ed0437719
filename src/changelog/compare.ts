import { groupBy } from '../core/collections.ts';
import { canonical } from '../core/digest.ts';
import { isMap, type Value } from '../core/values.ts';
import type { Block } from '../yaml/blocks.ts';
import { Document } from '../yaml/document.ts';
import { childOf, type YamlNode } from '../yaml/nodes.ts';
import { valueOf } from '../yaml/scalars.ts';

const IDENTIFYING_FIELDS = ['config-keys', 'description', 'pr-link'];

export interface Alteration {
  before: number;
  after: number;
  /** The fields whose values differ. */
  fields: string[];
}

/** How two changelogs differ, in indexes of their entries. */
export interface EntryChanges {
  added: number[];
  altered: Alteration[];
  removed: number[];
  /** The base's index for each entry of the head that it has unchanged. */
  kept: Map<number, number>;
}

export function itemsOf(document: Document | undefined): Block[] {
  return document?.kind === 'list' ? [...document.blocks.values()] : [];
}

/** Whether a text reads as these entries in this order. Every edit is checked with this before it is written. */
export function hasExactEntries(text: string, entries: Block[]): boolean {
  const { value: document } = Document.read('', Buffer.from(text));
  if (!document) return false;
  const items = itemsOf(document);
  return items.length === entries.length && items.every((item, index) => item.equals(entries[index]));
}

/** Every scalar as text, so that quoting `2024` is no change. */
function comparable(node: YamlNode): Value {
  if (node.kind === 'list') return node.items.map(comparable);
  if (node.kind === 'map')
    return Object.fromEntries([...node.pairs].map(([key, { value }]) => [key, comparable(value)]));
  const value = valueOf(node);
  return typeof value === 'boolean' ? String(value) : node.text;
}

function differingFields(before: Value, after: Value): string[] {
  if (!isMap(before) || !isMap(after)) return IDENTIFYING_FIELDS;
  const fields = new Set([...Object.keys(before), ...Object.keys(after)]);
  return [...fields].filter((field) => canonical(before[field] ?? null) !== canonical(after[field] ?? null));
}

/** Compares by value, in any order. An entry that keeps two of its three main fields counts as altered. */
export function compareEntries(base: Block[], head: Block[]): EntryChanges {
  const kept = new Map<number, number>();
  while (kept.size < base.length && base[kept.size]?.equals(head[kept.size])) kept.set(kept.size, kept.size);
  const rest = (blocks: Block[]): { index: number; value: Value }[] =>
    blocks.slice(kept.size).map((block, offset) => {
      // An old entry with a syntax error is the same as long as its text is.
      const { value: node } = block.read();
      return { index: kept.size + offset, value: node ? comparable(node) : (block.text ?? null) };
    });
  const [olds, news] = [rest(base), rest(head)];

  const unmatchedOlds = groupBy(olds, ({ value }) => canonical(value));
  const unmatched = news.filter(({ index, value }) => {
    const old = unmatchedOlds.get(canonical(value))?.shift();
    if (old) kept.set(index, old.index);
    return !old;
  });
  const gone = new Set([...unmatchedOlds.values()].flat().sort((a, b) => a.index - b.index));

  const added: number[] = [];
  const altered: Alteration[] = [];
  for (const { index, value } of unmatched) {
    const present = IDENTIFYING_FIELDS.filter((field) => childOf(head[index]?.read().value, field));
    const old = [...gone].find((candidate) => {
      const differing = differingFields(candidate.value, value);
      return present.filter((field) => !differing.includes(field)).length >= 2;
    });
    if (old && gone.delete(old))
      altered.push({ before: old.index, after: index, fields: differingFields(old.value, value) });
    else added.push(index);
  }
  return { added, altered, removed: [...gone].map(({ index }) => index), kept };
}
