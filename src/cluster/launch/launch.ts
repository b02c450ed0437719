import path from 'node:path';
import type { Job, Plan } from '../../plan/plan.schema.ts';
import type { Recipe } from '../../project/recipes/recipe.ts';
import type { Variables } from '../../project/variables.ts';
import type { HostEnvironment } from './host-environment.ts';
import type { LaunchTarget } from './target.ts';

/** A job, with all that decides how it starts. */
export interface Assignment {
  plan: Plan;
  job: Job;
  target: LaunchTarget;
  /** As it runs there: filled in from the row and the cluster. */
  recipe: Recipe | undefined;
  runner: string | undefined;
  /** Nodes on which this job, or others of the run, have failed. */
  avoid?: string[];
  host: HostEnvironment;
  /** The path of a program on this machine's PATH. */
  locate(program: string): string | undefined;
}

/** The unique tag of one launch, and its private folder. */
export interface LaunchDir {
  tag: string;
  folder: string;
}

/** Exactly what is run. Building it changes nothing, so a dry run prints the same thing that a real one starts. */
export interface Launch {
  /** Commands that run first, in the same folder. */
  setup: string[][];
  /** Written before anything runs, by path. */
  files: Record<string, string>;
  argv: string[];
  cwd: string;
  env: Variables;
}

/** The job's own copy of the repository. */
export const treeOf = ({ folder }: LaunchDir): string => path.join(folder, 'tree');
export const workspaceOf = (dir: LaunchDir, { root }: Plan): string => path.join(treeOf(dir), root);
export const logOf = ({ folder }: LaunchDir): string => path.join(folder, 'job.log');

export const homeOf = (host: HostEnvironment): string => host.HOME ?? '/';

/** The tag comes last, because the clean-up looks for it there. */
export const slurmName = (subject: string, { tag }: LaunchDir): string => `${subject}.${tag}`;

const quoted = (word: string): string =>
  /^[\w%+,./:@-][\w%+,./:=@-]*$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;

/** Quotes words for a POSIX shell. shell-quote is not used, because it leaves a backslash before each `!`. */
export const shellLine = (words: readonly string[]): string => words.map(quoted).join(' ');

export const CONTAINER_WORKSPACE = '/workspace';

export const hostPath = (written: string, home: string): string =>
  written.startsWith('~/') ? path.join(home, written.slice(2)) : written;
