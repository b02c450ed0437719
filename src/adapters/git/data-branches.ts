import { sum } from 'd3-array';
import { cached } from '../../core/collections.ts';
import { ServiceError } from '../../core/failures.ts';
import type { DataBranches } from '../../ports/git.ts';
import { readBlobs, type Blob } from './blobs.ts';
import { remoteName } from './remote.ts';
import { askGit, gitOutput, runGit } from './run.ts';
import { blobsAt } from './trees.ts';

/** How much one call of git reads. */
const BATCH_BYTES = 8 * 2 ** 20;

function contentsOf(root: string, blobs: (Blob & { file: string })[]): [file: string, content: Uint8Array][] {
  const contents = readBlobs(root, blobs);
  return blobs.map(({ file }, index) => [file, contents[index] ?? new Uint8Array()]);
}

/** `env` is added to the environment of git's network commands, for credentials. */
export function gitDataBranches(root: string, env: NodeJS.ProcessEnv): DataBranches {
  const listings = new Map<string, Map<string, Blob>>();
  const listing = (commit: string): Map<string, Blob> => cached(listings, commit, () => blobsAt(root, commit));
  const network = (branch: string, ...args: string[]): string => {
    const { ok, stdout, stderr } = runGit(root, args, undefined, env);
    if (!ok) throw new ServiceError(`the branch ${branch} can't be fetched: ${stderr}`);
    return stdout.toString();
  };
  return {
    fetchTip(branch) {
      const [remote, ref, kept] = [remoteName(root), `refs/heads/${branch}`, `refs/sweepgate/${branch}`];
      const lines = network(branch, 'ls-remote', remote, ref).split('\n');
      const tip = lines.find((line) => line.endsWith(`\t${ref}`))?.split('\t')[0];
      if (tip === undefined || askGit(root, 'rev-parse', '--verify', '--quiet', kept) === tip) return tip;
      const depth = askGit(root, 'rev-parse', '--is-shallow-repository') === 'true' ? ['--depth=1'] : [];
      // A sparse checkout has a filter, with which each file would need a request of its own.
      network(
        branch,
        'fetch',
        '--quiet',
        '--no-tags',
        '--no-filter',
        '--no-write-fetch-head',
        ...depth,
        remote,
        `+${ref}:${kept}`,
      );
      return gitOutput(root, ['rev-parse', kept]).toString().trim();
    },
    list: (commit) => [...listing(commit).keys()],
    *read(commit, files) {
      const batch: (Blob & { file: string })[] = [];
      for (const file of files) {
        const blob = listing(commit).get(file);
        if (blob) batch.push({ ...blob, file });
        if (sum(batch, ({ size }) => size) > BATCH_BYTES) yield* contentsOf(root, batch.splice(0));
      }
      if (batch.length > 0) yield* contentsOf(root, batch);
    },
  };
}
