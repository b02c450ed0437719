import type { Tree } from '../project/tree.ts';

/** The git repository that a command runs in. Outside git there is only the working tree. */
export interface Repository {
  /** Absolute. */
  readonly root: string;
  workingTree(): Tree;
  treeAt(commit: string): Tree;
  /** The full id of a revision. A shallow clone fetches one that it lacks. */
  commitOf(revision: string): string;
  /** Says that `commitOf` is about to be asked for these. */
  lookAhead(revisions: string[]): void;
  /** A shallow clone is deepened until it has one. `withMerging` adds to `second` what an unfinished merge brings in. */
  mergeBase(first: string, second: string, withMerging?: boolean): string;
  defaultBranch(): string;
}
