import { askGit } from './run.ts';

/** The name of the default branch, as far as the clone knows it without asking the remote. */
export function defaultBranchName(root: string): string {
  const remote = askGit(root, 'symbolic-ref', '--short', 'refs/remotes/origin/HEAD')?.replace(/^origin\//, '');
  const usual = ['main', 'master'].find((name) =>
    askGit(root, 'rev-parse', '--verify', '--quiet', `refs/heads/${name}`),
  );
  return remote ?? usual ?? askGit(root, 'symbolic-ref', '--short', 'HEAD') ?? 'main';
}
