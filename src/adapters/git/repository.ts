import { existsSync } from 'node:fs';
import path from 'node:path';
import { cached } from '../../core/collections.ts';
import { InputError, UsageError } from '../../core/failures.ts';
import type { DataBranches, Git, Merges, Remote } from '../../ports/git.ts';
import type { Tree } from '../../project/tree.ts';
import { Blobs } from './blobs.ts';
import { gitDataBranches } from './data-branches.ts';
import { gitMerges } from './merges.ts';
import { gitRemote } from './remote.ts';
import { askGit, gitOutput, runGit } from './run.ts';
import { CommitTree } from './trees.ts';
import { workingTree } from './working-tree.ts';

const DEFAULT_BRANCHES = ['origin/HEAD', 'origin/main', 'origin/master', 'main', 'master'];
const HOW_TO_DEEPEN = 'run `git fetch --unshallow origin`, or set `fetch-depth: 0` on actions/checkout';

function topLevel(folder: string): string | undefined {
  if (existsSync(path.join(folder, '.git'))) return folder;
  return path.dirname(folder) === folder ? undefined : topLevel(path.dirname(folder));
}

export class LocalGit implements Git {
  readonly root: string;
  readonly merges: Merges;
  readonly remote: Remote;
  readonly dataBranches: DataBranches;
  private readonly commits = new Map<string, string>();
  private readonly trees = new Map<string, Tree>();
  private readonly contents: Blobs;

  /** `fetchEnv` is added to the environment of network commands, for credentials. */
  constructor(
    cwd: string,
    private readonly fetchEnv: NodeJS.ProcessEnv = {},
  ) {
    this.root = topLevel(cwd) ?? cwd;
    this.contents = new Blobs(this.root);
    this.merges = gitMerges(this.root);
    this.remote = gitRemote(this.root, fetchEnv);
    this.dataBranches = gitDataBranches(this.root, fetchEnv);
  }

  workingTree(): Tree {
    return workingTree(this.root);
  }

  treeAt(commit: string): Tree {
    return cached(this.trees, commit, () => new CommitTree(this.root, commit, this.contents));
  }

  commitOf(revision: string): string {
    if (revision === '' || revision.startsWith('-')) throw new UsageError(`\`${revision}\` is not a git revision`);
    const commit = this.commits.get(revision) ?? this.lookUp(revision) ?? this.fetchMissing(revision);
    this.commits.set(revision, commit).set(commit, commit);
    return commit;
  }

  lookAhead(revisions: string[]): void {
    const input = revisions.map((revision) => `${revision}^{commit}\n`).join('');
    const { stdout } = runGit(this.root, ['cat-file', '--batch-check=%(objectname)'], input);
    const lines = stdout.toString().trim().split('\n');
    if (lines.length !== revisions.length) return;
    for (const [index, line] of lines.entries())
      if (/^[\da-f]+$/.test(line)) this.commits.set(revisions[index] ?? line, line);
  }

  mergeBase(first: string, second: string, withMerging = false): string {
    const merging = (withMerging && first !== second && this.lookUp('MERGE_HEAD')) || second;
    const find = (): string | undefined =>
      first === second ? first : askGit(this.root, 'merge-base', first, second, merging);
    let found = find();
    for (const depth of ['--deepen=200', '--unshallow']) {
      if (found !== undefined || !this.isShallow()) break;
      // A commit made here is unknown to the remote, and would fail a fetch of both.
      for (const commit of [first, second]) this.fetch(...(this.isShallow() ? [depth] : []), 'origin', commit);
      found = find();
    }
    if (found !== undefined) return found;
    const advice = this.isShallow() ? ` in this shallow clone; ${HOW_TO_DEEPEN}` : '';
    throw new InputError(`${first.slice(0, 12)} and ${second.slice(0, 12)} have no common ancestor${advice}`);
  }

  emptyStart(): string | undefined {
    if (askGit(this.root, 'rev-list', '--max-count=1', '--all', '--count') !== '0') return undefined;
    return gitOutput(this.root, ['hash-object', '-t', 'tree', '/dev/null']).toString().trim();
  }

  defaultBase(): string {
    const remote = askGit(this.root, 'remote', 'get-url', 'origin');
    const known = DEFAULT_BRANCHES.find((name) => this.lookUp(name) !== undefined);
    if (known !== undefined) return known;
    // A clone of one other branch knows nothing of the default one, but the remote does.
    if (remote !== undefined && this.fetch('origin', 'HEAD')) return this.lookUp('FETCH_HEAD') ?? 'FETCH_HEAD';
    throw new UsageError('there is no default branch (origin/HEAD, main or master) to compare with; give --base');
  }

  defaultBranchName(): string {
    const remote = askGit(this.root, 'symbolic-ref', '--short', 'refs/remotes/origin/HEAD')?.replace(/^origin\//, '');
    const usual = ['main', 'master'].find((name) => this.lookUp(`refs/heads/${name}`));
    return remote ?? usual ?? askGit(this.root, 'symbolic-ref', '--short', 'HEAD') ?? 'main';
  }

  remoteRepository(): string | undefined {
    const url = askGit(this.root, 'remote', 'get-url', 'upstream') ?? askGit(this.root, 'remote', 'get-url', 'origin');
    return /^(?:\w+:\/\/[^/]+\/|[\w.-]+@[^:]+:)([\w.-]+\/[\w.-]+?)(?:\.git)?\/?$/.exec(url ?? '')?.[1];
  }

  messageOf(commit: string): string {
    return gitOutput(this.root, ['show', '--no-patch', '--format=%B', commit, '--']).toString();
  }

  changedPaths(first: string, second: string): string[] {
    const listing = gitOutput(this.root, ['diff-tree', '-r', '-z', '--name-only', '--no-renames', first, second]);
    return listing.toString().split('\0').filter(Boolean);
  }

  private lookUp(revision: string): string | undefined {
    return askGit(this.root, 'rev-parse', '--verify', '--quiet', '--end-of-options', `${revision}^{commit}`);
  }

  private isShallow(): boolean {
    return askGit(this.root, 'rev-parse', '--is-shallow-repository') === 'true';
  }

  private fetch(...args: string[]): boolean {
    return runGit(this.root, ['fetch', '--quiet', '--no-tags', ...args], undefined, this.fetchEnv).ok;
  }

  private fetchMissing(revision: string): string {
    const { ok, stderr } = runGit(this.root, ['rev-parse', '--git-dir']);
    if (!ok) throw new InputError(`\`${revision}\` can't be read in ${this.root}: ${stderr}`);
    const shallow = this.isShallow();
    // A name on the remote has none of these characters; with a `:` it would be a refspec that writes to a branch.
    const isName = /^[\w./-]+$/.test(revision);
    let found: string | undefined;
    if (isName && (shallow || /^[\da-f]{40}$/.test(revision))) {
      const fetched = this.fetch(...(shallow ? ['--depth=1'] : []), 'origin', revision.replace(/^origin\//, ''));
      found = fetched ? this.lookUp('FETCH_HEAD') : undefined;
    }
    if (found === undefined && shallow && this.fetch('--unshallow', 'origin')) found = this.lookUp(revision);
    if (found !== undefined) return found;
    const advice = this.isShallow() ? `, which is a shallow clone; ${HOW_TO_DEEPEN}` : '';
    throw new InputError(`\`${revision}\` is not a commit in this repository${advice}`);
  }
}
