import type { AddedEntry } from '../../changelog/change.ts';
import { finding, type Diagnostic } from '../../core/diagnostic.ts';
import { entryRows, matchKeys } from '../../plan/entry-rows.ts';
import { policyOf } from '../../plan/policy.ts';
import type { Project } from '../../project/project.ts';
import { scalarText } from '../../yaml/nodes.ts';
import type { ChangelogSubject } from './rule.ts';

function checkJobs(added: AddedEntry, project: Project): Diagnostic[] {
  const { value: rows } = entryRows([added], project, policyOf([], project.settings));
  if (!rows || added.entry.retired || rows.throughput.length + rows.evals.length > 0) return [];
  const { document, index, entry } = added;
  const message = {
    en: 'this entry selects no job, so nothing would be measured for it',
    zh: '此条目没有选中任何任务，不会触发任何运行',
  };
  const seqLen = project.settings.evals['seq-len'];
  const field = (['evals-only', 'all-evals', 'scenario-type'] as const).find((name) => entry[name]) ?? 'config-keys';
  const hint = field.includes('evals')
    ? {
        en: `it asks for evals alone, which run on ${seqLen} and agentic rows only, and not with \`serve\` or \`evals.enabled: false\``,
        zh: `它只要求运行评测，而评测仅针对 ${seqLen} 和 agentic 场景，且在使用 \`serve\` 或 \`evals.enabled: false\` 时不运行`,
      }
    : {
        en: 'its configs have no such scenario; correct or remove `scenario-type`',
        zh: '这些配置没有该场景；请更正或删除 `scenario-type`',
      };
  return [finding('changelog/no-jobs', document.place([index, field]), message, { hint })];
}

/** An entry that does not match its schema may name a wrong key as well. */
export function checkKeysOfInvalidEntries({ changelog, change: { head: project } }: ChangelogSubject): Diagnostic[] {
  const { head: document, added, entries } = changelog;
  return added.flatMap((index) => {
    const list = document?.located([index, 'config-keys']);
    if (!document || list?.kind !== 'list' || entries.some((valid) => valid.index === index)) return [];
    if (document.located([index, 'retired'])) return [];
    const keys = list.items.flatMap((item) => scalarText(item) || []);
    return keys.length === list.items.length ? (matchKeys(document, index, keys, project).error ?? []) : [];
  });
}

export const checkEntriesHaveJobs = ({ changelog, change }: ChangelogSubject): Diagnostic[] =>
  changelog.entries.flatMap((added) => checkJobs(added, change.head));
