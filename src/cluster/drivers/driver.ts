import type { Patch } from '../../project/configs/master.schema.ts';
import type { Variables } from '../../project/variables.ts';
import type { LaunchExit } from '../launch/exits.ts';
import type { Assignment, Launch, LaunchDir } from '../launch/launch.ts';
import type { LaunchTarget } from '../launch/target.ts';
import type { Execution } from '../run/execution.ts';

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
  execute(execution: Execution, launch: Launch, assignment: Assignment): Promise<LaunchExit>;
}
