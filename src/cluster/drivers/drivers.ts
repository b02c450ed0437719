import { commandOf, runnerFamily } from '../launch/command.ts';
import { jobEnvironment } from '../launch/environment.ts';
import { workspaceOf, type Assignment, type LaunchDir, type Launch } from '../launch/launch.ts';
import { slurmLaunch } from '../slurm/sbatch.ts';
import { srtctlLaunch } from './srtctl.ts';

/** Outside a runner the name is made up: borrowing a real one would get that runner's Slurm jobs cancelled. */
export const runnerNameOf = ({ plan, job, target, runner }: Assignment, { tag }: LaunchDir): string =>
  runner ?? `${runnerFamily(plan, job, target, undefined)}_${tag}`;

/** Throws for a job that can't start as it is configured. */
export function launchOf(assignment: Assignment, dir: LaunchDir): Launch {
  const { plan, job, target, runner, host } = assignment;
  const workspace = workspaceOf(dir, plan);
  const env = jobEnvironment(plan, job, target, { host, workspace, runnerName: runnerNameOf(assignment, dir) });
  if (target.driver === 'srtctl') return srtctlLaunch(assignment, dir, env);
  const bare = { setup: [], files: {}, argv: commandOf(plan, job, target, runner), cwd: workspace, env };
  return target.driver === 'slurm' ? slurmLaunch(assignment, dir, bare) : bare;
}
