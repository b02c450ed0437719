/** The two sides of a file that git could not merge, and what they grew from. */
export interface Stages {
  ancestor: Uint8Array | undefined;
  ours: Uint8Array | undefined;
  theirs: Uint8Array | undefined;
}

/** A merge, rebase or cherry-pick that is under way. Paths go from the repository root. */
export interface Merges {
  /** Undefined when the file is not in conflict. */
  stages(file: string): Stages | undefined;
  /** Whether git's "ours" is the branch that the work is meant for: so in a rebase, but not when that branch is merged in. */
  oursIsTarget(targetBranch: string | undefined): boolean;
  markResolved(file: string): void;
  /** Leaves git's usual conflict markers in the file `ours`, as a merge driver must when it gives up. */
  markConflict(ancestor: string, ours: string, theirs: string): void;
}
