export interface NewCommit {
  /** The first gives the files, unless `tree` does. */
  parents: [string, ...string[]];
  tree?: string;
  /** By path from the repository root. */
  files: ReadonlyMap<string, Uint8Array>;
  message: string;
  author: string;
}

/** Commits and branches on `origin`, made from git objects alone: the working tree, index and HEAD stay as they are. */
export interface Remote {
  /** The branches whose names start with this. */
  branches(prefix: string): string[];
  commit(commit: NewCommit): string;
  /** The tree that merging two commits gives, and the files in which it has conflicts. */
  merge(ours: string, theirs: string): { tree: string; conflicts: string[] };
  /** Moves a branch only if it is still at `expected`, or is absent when that is undefined. False when it is not. */
  push(branch: string, commit: string, expected: string | undefined): boolean;
}
