import { readChange } from '../../changelog/change.ts';
import { replacePlaceholders } from '../../changelog/edit.ts';
import { pullRequestLink } from '../../changelog/links.ts';
import { mergeChangelogs } from '../../changelog/merge.ts';
import { orThrow } from '../../core/failures.ts';
import type { NewCommit } from '../../ports/git.ts';
import { Document } from '../../yaml/document.ts';
import type { RefreshContext } from './context.ts';
import type { Progress } from './progress.schema.ts';

/**
 * Makes, without pushing it, the commit that puts the pull request's link in its entries. GitHub starts no sweep for a
 * branch with a conflict, and any merged entry causes one, so a conflict in the changelog alone is resolved too.
 */
export async function linkCommit(
  { git, base, github }: RefreshContext,
  pull: number,
  head: string,
): Promise<NonNullable<Progress['link']>> {
  const file = base.project.changelogFile;
  const read = (bytes: Uint8Array | undefined): Document | undefined => bytes && orThrow(Document.read(file, bytes));
  const at = (commit: string): Document | undefined => read(git.treeAt(commit).read(file));
  const fork = git.mergeBase(base.commit, git.commitOf(head));
  const [ancestor, target, branch] = [at(fork), at(base.commit), at(head)];

  const { tree, conflicts } =
    fork === base.commit ? { tree: undefined, conflicts: [] } : git.remote.merge(head, base.commit);
  const merged =
    target && branch && conflicts.join() === file ? mergeChangelogs({ ancestor, target, branch }).bytes : undefined;
  const change = orThrow(merged ? readChange(file, target, read(merged)) : readChange(file, ancestor, branch));
  const bytes = replacePlaceholders(change, pullRequestLink(github, pull), github)?.bytes ?? merged;
  const conflict = conflicts.length > 0 && !merged;
  if (!bytes) return { commit: head, conflict };

  const common = { files: new Map([[file, bytes]]), author: await github.people.viewer() };
  const made: Pick<NewCommit, 'parents' | 'tree' | 'message'> = merged
    ? { parents: [head, base.commit], tree, message: `Merge ${base.branch}, and link the changelog entry` }
    : { parents: [head], message: 'Link the changelog entry' };
  return { commit: git.remote.commit({ ...common, ...made }), conflict };
}
