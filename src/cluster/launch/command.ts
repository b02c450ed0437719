import path from 'node:path';
import { InputError } from '../../core/failures.ts';
import type { Job, Plan } from '../../plan/plan.schema.ts';
import { clusterLabel, Runners } from '../../project/runners/runners.ts';
import { siteOf, type Site, type Sweep } from './target.ts';

/** The runner's name up to its first `_`. Without a runner, the first that could have taken the job stands in. */
export function runnerFamily(sweep: Sweep, job: Job, site: Site, runner: string | undefined): string {
  const runners = new Runners(sweep.runners);
  const names = runners.names(job.row.runner) ?? [job.row.runner];
  const ofCluster = site.cluster === undefined ? undefined : runners.names(clusterLabel(site.cluster));
  const name = runner ?? names.find((candidate) => ofCluster?.includes(candidate)) ?? names[0] ?? job.row.runner;
  return name.replace(/_.*/s, '');
}

export function commandOf(sweep: Sweep, job: Job, site: Site, runner: string | undefined): string[] {
  if (!site.command) {
    throw new InputError(
      `nothing says what ${job.name} runs: set \`launch.command\` in configs/sweepgate.yaml, such as [bash, launch.sh]`,
    );
  }
  const family = runnerFamily(sweep, job, site, runner);
  return site.command.map((word) => word.replaceAll('{runner}', () => family));
}

/** The project's file that a command runs: `./launch.sh`, or the script in `bash runners/launch.sh`. */
export function scriptOf([program = '', argument = '']: string[]): string | undefined {
  const script = program.includes('/') && !path.isAbsolute(program) ? program : argument;
  const isFile = script === program || /^[\w.][\w./-]*\.(sh|bash|py|[cm]?js|slurm|sbatch)$/.test(script);
  return isFile ? path.posix.normalize(script) : undefined;
}

/** The scripts, from the repository root, that some runner would start for a plan's jobs. */
export function scriptsOf(plan: Plan): string[] {
  const runners = new Runners(plan.runners);
  const kinds = new Map(plan.jobs.map((job) => [`${job.row.runner} ${job.row.framework}`, job]));
  const scripts = [...kinds.values()].flatMap((job) =>
    (runners.names(job.row.runner) ?? [job.row.runner]).flatMap((runner) => {
      const site = siteOf(plan, job, { runner });
      return site.driver === 'srtctl' ? [] : (scriptOf(commandOf(plan, job, site, runner)) ?? []);
    }),
  );
  return [...new Set(scripts)].map((script) => path.posix.join(plan.root, script));
}
