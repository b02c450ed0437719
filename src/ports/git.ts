import type { Tree } from '../project/tree.ts';

/** The git repository that a command runs in. Outside git there is only the working tree. */
export interface Git {
  /** Absolute. */
  readonly root: string;
  workingTree(): Tree;
  treeAt(commit: string): Tree;
  /** The full id of a revision. A shallow clone fetches one that it lacks. */
  commitOf(revision: string): string;
  /** Looks these up in one call of git, so that `commitOf` then has them cached. */
  lookAhead(revisions: string[]): void;
  /** A shallow clone is deepened until it has one. `withMerging` adds to `second` what an unfinished merge brings in. */
  mergeBase(first: string, second: string, withMerging?: boolean): string;
  /** In a repository that has no commit yet, the id of a tree without files. */
  emptyStart(): string | undefined;
  /** The revision that a change is compared with by default. */
  defaultBase(): string;
  /** The name of the default branch, as far as the clone knows it without asking the remote. */
  defaultBranchName(): string;
  /** `owner/name` of the remote `upstream`, or else of `origin`. */
  remoteRepository(): string | undefined;
  messageOf(commit: string): string;
  /** Every path that differs between two commits. Unlike a comparison of trees, it sees modes, links and submodules. */
  changedPaths(first: string, second: string): string[];
  readonly merges: Merges;
  readonly remote: Remote;
  readonly dataBranches: DataBranches;
}

/** The two sides of a file that git could not merge, and their common ancestor. */
export interface Stages {
  ancestor: Uint8Array | undefined;
  ours: Uint8Array | undefined;
  theirs: Uint8Array | undefined;
}

/** A merge, rebase or cherry-pick that is under way. Paths go from the repository root. */
export interface Merges {
  /** Undefined when the file is not in conflict. */
  stages(file: string): Stages | undefined;
  /** Whether git's "ours" is the branch that the work is meant for: true in a rebase, false when that branch is merged in. */
  oursIsTarget(targetBranch: string | undefined): boolean;
  markResolved(file: string): void;
  /** Leaves git's usual conflict markers in the file `ours`, as a merge driver must when it gives up. */
  markConflict(ancestor: string, ours: string, theirs: string): void;
}

export interface NewCommit {
  /** The commit starts from the first parent's files, unless `tree` is given. */
  parents: string[];
  tree?: string;
  /** By path from the repository root. */
  files: ReadonlyMap<string, Uint8Array>;
  message: string;
  author: string;
}

/** Reads branches of the remote that hold data, and may be larger than memory. */
export interface DataBranches {
  /** The branch's newest commit. Undefined if there is no such branch. */
  fetchTip(branch: string): string | undefined;
  list(commit: string): string[];
  read(commit: string, files: Iterable<string>): Iterable<[file: string, content: Uint8Array]>;
}

/**
 * Commits and branches on `origin`, or in the repository itself if it has no such remote. They are made from git
 * objects alone: the working tree, index and HEAD stay as they are.
 */
export interface Remote {
  /** The branches whose names start with this. */
  branches(prefix: string): string[];
  /** The commit at the tip of a branch of `origin`. Undefined if there is none, or if git can't ask. */
  tip(branch: string): string | undefined;
  commit(commit: NewCommit): string;
  /** The tree that merging two commits gives, and the files in which it has conflicts. */
  merge(ours: string, theirs: string): { tree: string; conflicts: string[] };
  /** Moves a branch only if it is still at `expected`, or is absent when that is undefined. False when it is not. */
  push(branch: string, commit: string, expected: string | undefined): boolean;
}
