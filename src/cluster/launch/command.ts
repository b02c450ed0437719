import path from 'node:path';
import { InputError } from '../../core/failures.ts';
import type { Job } from '../../plan/plan.schema.ts';
import { clusterLabel, partitionLabel, Runners } from '../../project/runners/runners.ts';
import type { Assignment, LaunchDir } from './launch.ts';
import type { LaunchTarget, PlanJobs } from './target.ts';

/** The runner's name up to its first `_`. Without a runner, uses the first one that could run the job. */
export function runnerFamily(sweep: PlanJobs, job: Job, target: LaunchTarget, runner: string | undefined): string {
  const runners = new Runners(sweep.runners);
  const names = runners.names(job.row.runner) ?? [job.row.runner];
  const label = target.partition === undefined ? clusterLabel(target.cluster ?? '') : partitionLabel(target.partition);
  const ofCluster = runners.names(label);
  const name = runner ?? names.find((candidate) => ofCluster?.includes(candidate)) ?? names[0] ?? job.row.runner;
  return name.replace(/_.*/s, '');
}

export function commandOf(sweep: PlanJobs, job: Job, target: LaunchTarget, runner: string | undefined): string[] {
  if (!target.command) {
    throw new InputError(
      `no command is set for ${job.name}: set \`launch.command\` in configs/sweepgate.yaml, such as [bash, launch.sh]`,
    );
  }
  const family = runnerFamily(sweep, job, target, runner);
  return target.command.map((word) => word.replaceAll('{runner}', () => family));
}

/** The project's file that a command runs: `./launch.sh`, or the script in `bash runners/launch.sh`. */
export function scriptOf([program = '', argument = '']: string[]): string | undefined {
  const script = program.includes('/') && !path.isAbsolute(program) ? program : argument;
  const isFile = script === program || /^[\w.][\w./-]*\.(sh|bash|py|[cm]?js|slurm|sbatch)$/.test(script);
  return isFile ? path.posix.normalize(script) : undefined;
}

/** Outside a runner, a name is generated: using a real runner's name would cancel that runner's Slurm jobs. */
export const runnerNameOf = ({ plan, job, target, runner }: Assignment, { tag }: LaunchDir): string =>
  runner ?? `${runnerFamily(plan, job, target, undefined)}_${tag}`;
