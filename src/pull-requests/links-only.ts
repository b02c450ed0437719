import { compareEntries, itemsOf } from '../changelog/compare.ts';
import { InputError, toResult } from '../core/failures.ts';
import { Project } from '../project/project.ts';
import type { Settings } from '../project/settings/settings.schema.ts';
import type { GitHubContext } from './context.ts';

/** False for a commit that GitHub no longer has, as may happen after a forced push. */
export const canRead = ({ git }: GitHubContext, commit: string): boolean =>
  toResult(InputError, () => git.commitOf(commit)).value === commit;

/** Whether two commits differ at most in the `pr-link`s of changelog entries. */
export function onlyLinksDiffer(context: GitHubContext, settings: Settings, first: string, second: string): boolean {
  if (first === second) return true;
  if (!canRead(context, first) || !canRead(context, second)) return false;
  const [changed, ...others] = context.git.changedPaths(first, second);
  if (changed === undefined) return true;
  const before = new Project(context.git.treeAt(first), settings);
  if (others.length > 0 || changed !== before.changelogFile) return false;
  const after = new Project(context.git.treeAt(second), settings, { other: before.tree });
  const [older, newer] = [before, after].map((project) => project.document(changed)?.value);
  if (!older || !newer) return false;
  const { added, removed, altered } = compareEntries(itemsOf(older), itemsOf(newer));
  return added.length + removed.length === 0 && altered.every(({ fields }) => fields.join() === 'pr-link');
}
