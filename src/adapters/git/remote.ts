import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { InputError, ServiceError } from '../../core/failures.ts';
import type { NewCommit, Remote } from '../../ports/git.ts';
import { askGit, gitOutput, runGit } from './run.ts';

const HEADS = 'refs/heads/';

export const remoteName = (root: string): string =>
  askGit(root, 'remote', 'get-url', 'origin') === undefined ? '.' : 'origin';

function commitIn(
  root: string,
  scratch: string,
  { parents, tree = parents[0], files, message, author }: NewCommit,
): string {
  const email = `${author}@users.noreply.github.com`;
  const env = {
    GIT_INDEX_FILE: path.join(scratch, 'index'),
    GIT_LITERAL_PATHSPECS: '1',
    GIT_AUTHOR_NAME: author,
    GIT_AUTHOR_EMAIL: email,
    GIT_COMMITTER_NAME: author,
    GIT_COMMITTER_EMAIL: email,
  };
  const run = (args: string[], input?: string): string => gitOutput(root, args, input, env).toString().trim();
  run(['read-tree', tree ?? '--empty']);
  for (const [file, bytes] of files) {
    const mode = run(['ls-files', '--stage', '--', file]).slice(0, 6) || '100644';
    if (mode === '120000') throw new InputError(`${file} is a symbolic link, which a commit would replace with a copy`);
    writeFileSync(path.join(scratch, 'blob'), bytes);
    const blob = run(['hash-object', '-w', '--no-filters', path.join(scratch, 'blob')]);
    run(['update-index', '--add', '--cacheinfo', mode, blob, file]);
  }
  return run(['commit-tree', run(['write-tree']), ...parents.flatMap((parent) => ['-p', parent])], message);
}

/** `env` is added to the environment of git's network commands, for credentials. */
export function gitRemote(root: string, env: NodeJS.ProcessEnv = {}): Remote {
  return {
    branches(prefix) {
      const { ok, stdout, stderr } = runGit(root, ['ls-remote', 'origin', `${HEADS}${prefix}*`], undefined, env);
      if (!ok) throw new ServiceError(`the branches of \`origin\` can't be listed: ${stderr}`);
      const refs = stdout.toString().split(/\s+/);
      return refs.filter((ref) => ref.startsWith(HEADS + prefix)).map((ref) => ref.slice(HEADS.length));
    },
    tip(branch) {
      const lines = runGit(root, ['ls-remote', 'origin', HEADS + branch], undefined, env)
        .stdout.toString()
        .split('\n');
      return lines.map((line) => line.split('\t')).find(([, ref]) => ref === HEADS + branch)?.[0];
    },
    commit(commit) {
      const scratch = mkdtempSync(path.join(tmpdir(), 'sweepgate-'));
      try {
        return commitIn(root, scratch, commit);
      } finally {
        rmSync(scratch, { recursive: true, force: true });
      }
    },
    merge(ours, theirs) {
      const args = ['merge-tree', '--write-tree', '--name-only', '--no-messages', '-z', ours, theirs];
      const { stdout, stderr } = runGit(root, args);
      const [tree = '', ...conflicts] = stdout.toString().split('\0').filter(Boolean);
      if (!/^[\da-f]{40,}$/.test(tree)) throw new InputError(`git merge-tree, which needs git 2.38, failed: ${stderr}`);
      return { tree, conflicts };
    },
    push(branch, commit, expected) {
      const lease = `--force-with-lease=${HEADS}${branch}:${expected ?? ''}`;
      const args = ['push', '--porcelain', lease, remoteName(root), `${commit}:${HEADS}${branch}`];
      const { ok, stdout, stderr } = runGit(root, args, undefined, { ...env, LC_ALL: 'C' });
      if (ok || stdout.includes('(stale info)')) return ok;
      throw new ServiceError(`${branch} can't be pushed; the token needs \`contents: write\`: ${stderr}`);
    },
  };
}
