import type { Result } from '../../core/failures.ts';
import type { Patch } from '../../project/configs/master.schema.ts';
import type { Variables } from '../../project/variables.ts';
import type { LaunchExit } from '../launch/exits.ts';
import type { Assignment, Launch, LaunchDir } from '../launch/launch.ts';
import type { LaunchTarget } from '../launch/target.ts';
import type { Execution } from '../run/execution.ts';
import type { OutputFolder } from '../run/job-outputs.ts';

/** A job that Slurm has accepted. */
export interface Submission {
  id: string;
  log: string;
  outputFolder?: OutputFolder;
}

/** Finds the job in what the submitting command printed. */
export type SubmissionReader = (output: string) => Result<Submission, LaunchExit>;

/** A way to start jobs. */
export interface Driver {
  /** If true, the gate asks `sinfo` by default, many jobs run at once, and a job's files may appear late. */
  usesSlurm: boolean;
  /** What the runners file adds to a job's variables under this driver. */
  variables?(target: LaunchTarget): Variables | undefined;
  /** The job is told of the patches that the driver does not apply. */
  appliesPatch?(patch: Patch): boolean;
  /** Changes nothing. Throws for a job that can't start as it is configured. */
  launch(assignment: Assignment, dir: LaunchDir, env: Variables): Launch;
  /** Lets a later run take over the Slurm job of a run that was killed. */
  submission?(dir: LaunchDir, assignment: Assignment): SubmissionReader;
  execute(execution: Execution, launch: Launch, assignment: Assignment): Promise<LaunchExit>;
}
