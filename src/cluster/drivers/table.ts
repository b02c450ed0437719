import path from 'node:path';
import type { Plan } from '../../plan/plan.schema.ts';
import { Runners } from '../../project/runners/runners.ts';
import { commandOf, scriptOf } from '../launch/command.ts';
import { targetOf, type DriverName, type LaunchTarget } from '../launch/target.ts';
import type { Driver } from './driver.ts';
import { processDriver } from './process.ts';
import { slurmDriver } from './slurm.ts';
import { srtctlDriver } from './srtctl.ts';
const DRIVERS: Record<DriverName, Driver> = { process: processDriver, slurm: slurmDriver, srtctl: srtctlDriver };

export const driverOf = ({ driver }: LaunchTarget): Driver => DRIVERS[driver];

/** The scripts, from the repository root, that some runner would start for a plan's jobs. */
export function scriptsOf(plan: Plan): string[] {
  const runners = new Runners(plan.runners);
  const kinds = new Map(plan.jobs.map((job) => [`${job.row.runner} ${job.row.framework}`, job]));
  const scripts = [...kinds.values()].flatMap((job) =>
    (runners.names(job.row.runner) ?? [job.row.runner]).flatMap((runner) => {
      const target = targetOf(plan, job, { runner });
      return driverOf(target).runs === 'command' ? (scriptOf(commandOf(plan, job, target, runner)) ?? []) : [];
    }),
  );
  return [...new Set(scripts)].map((script) => path.posix.join(plan.root, script));
}
