import type { Merges } from '../../ports/git.ts';
import { askGit, assertGitOpens, gitOutput, runGit } from './run.ts';

export function gitMerges(root: string): Merges {
  const isAncestorOf = (revision: string): boolean =>
    askGit(root, 'merge-base', '--is-ancestor', '--end-of-options', 'HEAD', revision) !== undefined;
  return {
    stages(file) {
      assertGitOpens(root);
      const [ancestor, ours, theirs] = [1, 2, 3].map((stage) => {
        const { ok, stdout } = runGit(root, ['cat-file', 'blob', `:${stage}:${file}`]);
        return ok ? stdout : undefined;
      });
      return (ours ?? theirs) && { ancestor, ours, theirs };
    },
    oursIsTarget(targetBranch) {
      // While `git merge` runs its drivers, MERGE_HEAD is not yet written, but it has set GITHEAD_<commit>.
      const inDriver = Object.keys(process.env).some((name) => name.startsWith('GITHEAD_'));
      const mergeHead = askGit(root, 'rev-parse', '--quiet', '--verify', 'MERGE_HEAD');
      if (!inDriver && mergeHead === undefined) return true;
      const target = targetBranch ?? askGit(root, 'symbolic-ref', '--quiet', '--short', 'refs/remotes/origin/HEAD');
      const names = target === undefined ? ['main', 'master'] : [target];
      const current = askGit(root, 'branch', '--show-current');
      if (names.some(isAncestorOf) && !names.some((name) => name === current)) return true;
      // On the target itself, a merge of its own upstream brings the published order; any other merge brings a branch.
      const upstream = askGit(root, 'rev-parse', '--quiet', '--verify', '@{upstream}');
      const isPull = upstream !== undefined && (`GITHEAD_${upstream}` in process.env || upstream === mergeHead);
      return !isPull && names.some((name) => name.replace(/^origin\//, '') === current);
    },
    markResolved: (file) => void gitOutput(root, ['add', '--', file]),
    markConflict: (ancestor, ours, theirs) =>
      void runGit(root, ['merge-file', '-L', 'ours', '-L', 'base', '-L', 'theirs', '--', ours, ancestor, theirs]),
  };
}
