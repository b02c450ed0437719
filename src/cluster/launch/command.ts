import path from 'node:path';
import { InputError } from '../../core/failures.ts';
import type { Job, Plan } from '../../plan/plan.schema.ts';
import { withRunnerFamily, scriptOf } from '../../project/launchers.ts';
import { clusterLabel, familyOfRunner, partitionLabel, Runners } from '../../project/runners/runners.ts';
import type { Assignment, LaunchDir } from './launch.ts';
import { targetOf, type LaunchTarget, type PlanJobs } from './target.ts';

/** The runner's name up to its first `_`. Without a runner, uses the first one that could run the job. */
export function runnerFamily(sweep: PlanJobs, job: Job, target: LaunchTarget, runner: string | undefined): string {
  const runners = new Runners(sweep.runners);
  const names = runners.names(job.row.runner) ?? [job.row.runner];
  const label = target.partition === undefined ? clusterLabel(target.cluster ?? '') : partitionLabel(target.partition);
  const ofCluster = runners.names(label);
  const name = runner ?? names.find((candidate) => ofCluster?.includes(candidate)) ?? names[0] ?? job.row.runner;
  return familyOfRunner(name);
}

export function commandOf(sweep: PlanJobs, job: Job, target: LaunchTarget, runner: string | undefined): string[] {
  if (!target.command) {
    throw new InputError(
      `no command is set for ${job.name}: give its config \`serve\`, or set \`launch.command\` in configs/sweepgate.yaml, such as [bash, launch.sh]`,
    );
  }
  return withRunnerFamily(target.command, runnerFamily(sweep, job, target, runner));
}

/** Outside a runner, a name is generated: using a real runner's name would cancel that runner's Slurm jobs. */
export const runnerNameOf = ({ plan, job, target, runner }: Assignment, { tag }: LaunchDir): string =>
  runner ?? `${runnerFamily(plan, job, target, undefined)}_${tag}`;

/** The scripts, from the repository root, that some runner would start for a plan's jobs. */
export function scriptsOf(plan: Plan): string[] {
  const runners = new Runners(plan.runners);
  const launched = plan.jobs.filter(({ row }) => !row.serve);
  const kinds = new Map(launched.map((job) => [`${job.row.runner} ${job.row.framework}`, job]));
  const scripts = [...kinds.values()].flatMap((job) =>
    (runners.names(job.row.runner) ?? [job.row.runner]).flatMap((runner) => {
      const target = targetOf(plan, job, { runner });
      return target.runs === 'command' ? (scriptOf(commandOf(plan, job, target, runner)) ?? []) : [];
    }),
  );
  return [...new Set(scripts)].map((script) => path.posix.join(plan.root, script));
}
