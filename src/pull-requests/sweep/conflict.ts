import { compareEntries, itemsOf } from '../../changelog/compare.ts';
import type { PullRequest } from '../../ports/github.ts';
import { Project } from '../../project/project.ts';
import { hidden, type Thread } from '../comment/store.ts';
import type { GitHubContext } from '../context.ts';
import { openPullHead, type PullHead } from '../pull-head.ts';
import { conflictText } from './messages.ts';

/** The changelog's path, if the pull request and its base have both appended to it. git can't merge that. */
function conflictingChangelog(
  { git }: GitHubContext,
  { mergeBase, tip, head, settings }: PullHead,
): string | undefined {
  const [start, theirs, ours] = [mergeBase, tip, head].map((commit) => new Project(git.treeAt(commit), settings));
  if (!start || !theirs || !ours) return undefined;
  const file = ours.changelogFile;
  if (new Set([start, theirs, ours].map(({ tree }) => tree.stamp(file))).size < 3) return undefined;
  const before = start.document(file)?.value;
  const hasAppended = (project: Project): boolean => {
    const after = project.document(file)?.value;
    return !!before && !!after && compareEntries(itemsOf(before), itemsOf(after)).added.length > 0;
  };
  return hasAppended(theirs) && hasAppended(ours) ? file : undefined;
}

/** GitHub starts no run for a pull request in conflict, and says nothing about that. So any run that notices explains it. */
export async function stageConflict(context: GitHubContext, pull: PullRequest, thread: Thread): Promise<void> {
  const file = conflictingChangelog(context, await openPullHead(context, pull));
  thread.stage({ section: 'conflict', content: file === undefined ? hidden : conflictText(file, pull.base.ref) });
}
