import { commandOf, runnerFamily } from '../launch/command.ts';
import { jobEnvironment } from '../launch/environment.ts';
import { workspaceOf, type Assignment, type Berth, type Launch } from '../launch/launch.ts';
import { slurmLaunch } from '../slurm/sbatch.ts';
import { srtctlLaunch } from './srtctl.ts';

/** Outside a runner the name is made up: borrowing a real one would get that runner's Slurm jobs cancelled. */
export const runnerNameOf = ({ plan, job, site, runner }: Assignment, { tag }: Berth): string =>
  runner ?? `${runnerFamily(plan, job, site, undefined)}_${tag}`;

/** Throws for a job that can't start as it is configured. */
export function launchOf(assignment: Assignment, berth: Berth): Launch {
  const { plan, job, site, runner, host } = assignment;
  const workspace = workspaceOf(berth, plan);
  const env = jobEnvironment(plan, job, site, { host, workspace, runnerName: runnerNameOf(assignment, berth) });
  if (site.driver === 'srtctl') return srtctlLaunch(assignment, berth, env);
  const bare = { setup: [], files: {}, argv: commandOf(plan, job, site, runner), cwd: workspace, env };
  return site.driver === 'slurm' ? slurmLaunch(assignment, berth, bare) : bare;
}
