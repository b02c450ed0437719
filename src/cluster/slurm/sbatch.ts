import path from 'node:path';
import { InputError } from '../../core/failures.ts';
import { additionalSettingsOf, isMultiNode } from '../../matrix/row.ts';
import type { Job } from '../../plan/plan.schema.ts';
import type { SlurmFacts } from '../../project/runners/cluster.schema.ts';
import type { Variables } from '../../project/variables.ts';
import type { SubmissionReader } from '../drivers/driver.ts';
import { notStarted } from '../launch/exits.ts';
import { logOf, slurmName, type Assignment, type Launch, type LaunchDir } from '../launch/launch.ts';
import type { LaunchTarget } from '../launch/target.ts';
import { allocationOption } from './allocation-options.ts';
import { batchScript } from './batch-script.ts';

export interface Allocation {
  subject: string;
  nodes: number;
  /** On each node; none for a job that only imports. */
  gpus: number;
  minutes: number;
}

export const partitionOf = ({ row }: Job, { facts, partition }: LaunchTarget): string | undefined =>
  additionalSettingsOf(row).SLURM_PARTITION || (partition ?? facts.slurm?.partition);

export const gpusPerNode = (job: Job, { facts }: LaunchTarget): number =>
  isMultiNode(job.row) ? (facts['gpus-per-node'] ?? Math.ceil(job.gpus / job.nodes)) : job.gpus;

/** The nodes that the cluster excludes in either way, and those that this launch avoids. */
export const excludedNodes = ({ target: { facts }, avoid = [] }: Assignment): string[] =>
  [facts.slurm?.exclude ?? [], allocationOption(facts, 'exclude') || [], avoid].flat();

export const option = (name: string, value: string | number | undefined): string[] =>
  value === undefined || value === '' ? [] : [`--${name}=${value}`];

function resourceOptions(slurm: SlurmFacts, { gpus }: Allocation): string[] {
  if (slurm['cpus-per-task'] && slurm['cpus-per-gpu'])
    throw new InputError('Slurm refuses `cpus-per-task` together with `cpus-per-gpu`; keep one in the runners file');
  if (gpus === 0) return option('cpus-per-task', slurm['cpus-per-task']);
  return [
    ...option('gres', slurm.gres?.replaceAll('{gpus}', String(gpus))),
    ...option('cpus-per-task', slurm['cpus-per-task']),
    ...option('cpus-per-gpu', slurm['cpus-per-gpu']),
    ...(slurm.exclusive ? ['--exclusive'] : []),
  ];
}

/** Submits commands that run in turn on the first node. `env` is all that sbatch sees, and so all that it exports. */
export function batchLaunch(
  assignment: Assignment,
  allocation: Allocation,
  dir: LaunchDir,
  { commands, cwd, env }: { commands: string[][]; cwd: string; env: Variables },
): Launch {
  const { slurm = {} } = assignment.target.facts;
  const script = path.join(dir.folder, 'job.sh');
  const argv = [
    'sbatch',
    `--nodes=${allocation.nodes}`,
    '--ntasks-per-node=1',
    `--time=${allocation.minutes}`,
    ...option('account', slurm.account),
    ...resourceOptions(slurm, allocation),
    ...(slurm['salloc-args'] ?? []),
    // These come last because a later option overrides an earlier one, and watching and clean-up depend on them.
    ...option('partition', partitionOf(assignment.job, assignment.target)),
    ...option('exclude', excludedNodes(assignment).join(',')),
    `--job-name=${slurmName(allocation.subject, dir)}`,
    `--output=${logOf(dir).replaceAll('%', '%%')}`,
    '--export=ALL',
    '--no-requeue',
    '--parsable',
    script,
  ];
  return { setup: [], files: { [script]: batchScript(dir, cwd, commands) }, argv, cwd, env };
}

/** The id in what `sbatch --parsable` printed: `id` or `id;cluster`, perhaps among a site's warnings. */
export const sbatchJobId = (output: string): string | undefined => [...output.matchAll(/^(\d+)(;\S+)?$/gm)].at(-1)?.[1];

export const sbatchSubmission =
  (dir: LaunchDir): SubmissionReader =>
  (output) => {
    const id = sbatchJobId(output);
    return id === undefined ? { error: notStarted('sbatch printed no job id') } : { value: { id, log: logOf(dir) } };
  };
