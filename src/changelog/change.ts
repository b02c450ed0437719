import { entryValidator, type ChangelogEntry } from '#schemas/changelog/entry.schema.ts';
import { finding, wholeFile, type Diagnostic } from '../core/diagnostic.ts';
import type { Result } from '../core/failures.ts';
import { pluralize } from '../core/wording.ts';
import type { Document } from '../yaml/document.ts';
import { firstDifference } from '../yaml/nodes.ts';
import { isNull } from '../yaml/scalars.ts';
import { readAs } from '../yaml/typed.ts';
import { compareEntries, itemsOf, type EntryChanges } from './compare.ts';
import { linkTarget, repositoryIn, type LinkRepository } from './links.ts';

export interface AddedEntry {
  document: Document;
  index: number;
  entry: ChangelogEntry;
}

/** What a change did to the changelog. */
export interface ChangelogChange extends EntryChanges {
  file: string;
  /** Undefined where the revision has no changelog. */
  base: Document | undefined;
  head: Document | undefined;
  /** The added entries that are valid. */
  entries: AddedEntry[];
  /** Why the other added entries are not. */
  faults: Diagnostic[];
}

/** The eval fields that an entry switches on. */
export function evalFieldsOf(entry: ChangelogEntry): string[] {
  return (['evals-only', 'all-evals', 'eval-min-prefill-ep', 'no-evals'] as const).filter((field) => entry[field]);
}

function readEntry(document: Document, index: number): Result<AddedEntry> {
  const { value: entry, error: faults } = readAs(document, [index], entryValidator, 'changelog/schema');
  if (!entry) return { error: faults };
  const options = [
    ...evalFieldsOf(entry),
    ...(['scenario-type', 'append-only'] as const).filter((field) => entry[field]),
  ];
  const [field, other] = entry.retired ? ['retired', options[0]] : ['no-evals', entry['no-evals'] && options[0]];
  if (!other || other === field) return { value: { document, index, entry } };
  const message = {
    en: `\`${field}\` contradicts \`${other}\`; keep one`,
    zh: `\`${field}\` 与 \`${other}\` 相互矛盾；请只保留一个`,
  };
  return { error: [finding('changelog/schema', document.place([index, field]), message)] };
}

function notAList(document: Document): Diagnostic {
  const message = {
    en: 'the changelog must be a list, each entry starting with `- `',
    zh: '变更日志必须是列表，每个条目以 `- ` 开头',
  };
  return finding('changelog/schema', document.place([]), message);
}

/** Repeated keys that the change added. They usually mean that two entries were joined, so neither can be trusted. */
function newRepeats(base: Document | undefined, head: Document, { kept }: EntryChanges): Diagnostic[] {
  return itemsOf(head).flatMap((item, index) => {
    const before = kept.get(index);
    if (item.hasSameText(base?.blocks.get(String(before)))) return [];
    const repeats = head.repeatedKeys(index);
    const isOld = before !== undefined && repeats.length <= (base?.repeatedKeys(before).length ?? 0);
    return isOld ? [] : repeats.slice(0, 1);
  });
}

export function readChange(
  file: string,
  base: Document | undefined,
  head: Document | undefined,
): Result<ChangelogChange> {
  if (head?.kind && head.kind !== 'list') return { error: [notAList(head)] };
  const changes = compareEntries(itemsOf(base), itemsOf(head));
  const repeats = head ? newRepeats(base, head, changes) : [];
  if (repeats.length > 0) return { error: repeats };
  const read = head ? changes.added.map((index) => readEntry(head, index)) : [];
  const entries = read.flatMap(({ value }) => value ?? []);
  const faults = read.flatMap(({ error }) => error ?? []);
  return { value: { ...changes, file, base, head, entries, faults } };
}

export function linkOf(document: Document | undefined, index: number): string | undefined {
  const node = document?.located([index, 'pr-link']);
  return node?.kind === 'scalar' && !isNull(node) ? node.text : undefined;
}

/** The repository of the last entry whose link names one. */
export function linkedRepository(document: Document | undefined): string | undefined {
  const named = (index: number): string | undefined => repositoryIn(linkOf(document, index));
  return named(itemsOf(document).findLastIndex((_, index) => named(index)));
}

function removal({ file, base, head, removed, kept }: ChangelogChange): Diagnostic[] {
  const [first] = removed;
  if (first === undefined) return [];
  const [follower] = [...kept].find(([, before]) => before > first) ?? [itemsOf(head).length - 1];
  const line = base?.place([first]).line;
  const link = linkOf(base, first) ?? '?';
  const message = {
    en: `this change removes ${pluralize(removed.length, 'old entry', 'old entries')}, starting with the one for ${link} (line ${line} of the base); published results would lose their record`,
    zh: `本次变更删除了 ${removed.length} 个旧条目，第一个是 ${link} 的条目（目标分支第 ${line} 行）；已发布的结果将失去记录`,
  };
  const hint = {
    en: 'restore the old entries; after a merge conflict, `sweepgate changelog resolve` keeps both sides',
    zh: '请恢复旧条目；遇到合并冲突时，可用 `sweepgate changelog resolve` 保留双方的条目',
  };
  return [finding('changelog/history', head?.place([follower]) ?? wholeFile(file), message, { hint })];
}

/** Old entries that are gone or altered. A change that adds no entry may correct old links. */
export function historyFaults(change: ChangelogChange, home: LinkRepository): Diagnostic[] {
  const { base, head, added, altered } = change;
  const alterations = altered.flatMap(({ before, after, fields }) => {
    const corrects = fields.join() === 'pr-link' && typeof linkTarget(linkOf(head, after) ?? '', home) === 'number';
    if (!head || (corrects && added.length === 0)) return [];
    const names = fields.map((field) => `\`${field}\``);
    const message = {
      en: `this change alters ${names.join(' and ')} of an old entry, which is the record of results already published`,
      zh: `本次变更修改了旧条目的 ${names.join(' 和 ')}，而旧条目是已发布结果的记录`,
    };
    const hint = corrects
      ? { en: 'correct old links in a change that adds no entry', zh: '请在不新增条目的变更中单独更正旧链接' }
      : { en: 'restore it, and append a new entry instead', zh: '请恢复原样，改为在末尾追加新条目' };
    const path = [after, ...firstDifference(base?.located([before]), head.located([after]))];
    return [finding('changelog/history', head.place(path), message, { hint })];
  });
  return [...removal(change), ...alterations];
}
