import { readChange, type ChangelogChange } from '../changelog/change.ts';
import type { Result } from '../core/failures.ts';
import type { Project } from '../project/project.ts';

/** Two revisions of a project, read with the same settings. */
export interface Change {
  base: Project;
  head: Project;
  baseCommit: string;
  /** Null for the working tree. */
  headCommit: string | null;
}

export function changelogChange({ base, head }: Change): Result<ChangelogChange> {
  const after = head.document(head.changelogFile);
  if (after?.error) return after;
  const before = base.document(base.changelogFile);
  if (!before?.error) return readChange(head.changelogFile, before?.value, after?.value);
  const faults = before.error.map((fault) => ({
    ...fault,
    message: {
      en: `the base's changelog can't be read, so the added entries are unknown: ${fault.message.en}`,
      zh: `目标分支的变更日志无法读取，因此无法确定新增了哪些条目：${fault.message.zh}`,
    },
    hint: undefined,
  }));
  return { error: faults };
}
