import type { Context } from '../ports/context.ts';
import type { GitHub } from '../ports/github.ts';

/** What judging a pull request takes: its commits as git objects, and GitHub. */
export interface Desk extends Context {
  github: GitHub;
  /** Every path that differs between two commits. Unlike a comparison of trees, it sees modes, links and submodules. */
  changedPaths(first: string, second: string): string[];
}
