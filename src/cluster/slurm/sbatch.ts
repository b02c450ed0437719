import path from 'node:path';
import { InputError } from '../../core/failures.ts';
import { isMultiNode } from '../../matrix/row.ts';
import type { Job } from '../../plan/plan.schema.ts';
import type { SlurmFacts } from '../../project/runners/cluster.schema.ts';
import type { Variables } from '../../project/variables.ts';
import { additionalSettingsOf } from '../launch/contract.ts';
import { imagesOf } from '../launch/images.ts';
import { homeOf, logOf, shellLine, slurmName, type Assignment, type LaunchDir, type Launch } from '../launch/launch.ts';
import type { LaunchTarget } from '../launch/target.ts';
import { enrootName, hostPath, isPerNode, squashFile } from '../runtimes/squash.ts';
import { STAGE_SCRIPT, STAGE_SCRIPT_FILE, stageWords } from '../runtimes/stage-script.ts';

export const CONTAINER_WORKSPACE = '/workspace';
const EVERY_NODE = ['srun', '--ntasks-per-node=1', '--kill-on-bad-exit=1', '--export=ALL'];

export interface Allocation {
  subject: string;
  partition: string | undefined;
  nodes: number;
  /** On each node; none for a job that only imports. */
  gpus: number;
  minutes: number;
}

export const partitionOf = ({ row }: Job, { facts }: LaunchTarget): string | undefined =>
  additionalSettingsOf(row).SLURM_PARTITION || facts.slurm?.partition;

const option = (name: string, value: string | number | undefined): string[] =>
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
  slurm: SlurmFacts,
  allocation: Allocation,
  dir: LaunchDir,
  { commands, cwd, env }: { commands: string[][]; cwd: string; env: Variables },
): Launch {
  const script = path.join(dir.folder, 'job.sh');
  const lines = commands.map((words, index) => (index === commands.length - 1 ? 'exec ' : '') + shellLine(words));
  const argv = [
    'sbatch',
    `--nodes=${allocation.nodes}`,
    '--ntasks-per-node=1',
    `--time=${allocation.minutes}`,
    ...option('account', slurm.account),
    ...option('exclude', slurm.exclude?.join(',')),
    ...resourceOptions(slurm, allocation),
    ...(slurm['salloc-args'] ?? []),
    // Of two options the later wins, and watching and cleaning up depend on these.
    ...option('partition', allocation.partition),
    `--job-name=${slurmName(allocation.subject, dir)}`,
    `--output=${logOf(dir).replaceAll('%', '%%')}`,
    '--export=ALL',
    '--no-requeue',
    '--parsable',
    script,
  ];
  const text = ['#!/bin/sh', 'set -e', shellLine(['cd', cwd]), ...lines, ''].join('\n');
  return { setup: [], files: { [script]: text }, argv, cwd, env };
}

export function isContained({ row }: Job, { container, facts }: LaunchTarget): boolean {
  const which = container ?? (facts.slurm?.squash ? 'single-node' : 'never');
  return which === 'always' || (which === 'single-node' && !isMultiNode(row));
}

function containerOf({ job: { row }, target, host }: Assignment, workspace: string): { image: string; mounts: string } {
  const { squash, volumes = {} } = target.facts.slurm ?? {};
  const home = homeOf(host);
  const mounts = Object.values(volumes).map((volume) => {
    const source = hostPath(volume.path, home);
    return `${source}:${hostPath(volume.mount ?? source, home)}${volume['read-only'] ? ':ro' : ''}`;
  });
  let { image } = row;
  if (!image.startsWith('/')) image = squash ? squashFile(image, squash, home) : enrootName(image);
  return { image, mounts: [`${workspace}:${CONTAINER_WORKSPACE}`, ...mounts].join(',') };
}

/** The `slurm` driver: the command once on the first node, or in a container on every node. */
export function slurmLaunch(assignment: Assignment, dir: LaunchDir, bare: Launch): Launch {
  const { job, target, recipe, host } = assignment;
  const { slurm = {} } = target.facts;
  const { image, mounts } = containerOf(assignment, bare.cwd);
  const contained = isContained(job, target);
  if (contained && /[,:]/.test(bare.cwd))
    throw new InputError(`pyxis can't mount ${bare.cwd}; move the repository to a path without \`,\` or \`:\``);
  const inContainer = [
    'env',
    `GITHUB_WORKSPACE=${CONTAINER_WORKSPACE}`,
    ...EVERY_NODE,
    // Since Slurm 22.05 a step does not inherit this from its job.
    ...option('cpus-per-task', slurm['cpus-per-task']),
    `--container-image=${image}`,
    `--container-mounts=${mounts}`,
    `--container-workdir=${CONTAINER_WORKSPACE}`,
    '--no-container-mount-home',
    '--no-container-entrypoint',
    '--container-remap-root',
    ...(slurm['srun-args'] ?? []),
  ];

  const { squash } = slurm;
  const stager = path.join(dir.folder, STAGE_SCRIPT_FILE);
  const imports =
    squash && isPerNode(squash)
      ? imagesOf(job, target, recipe).map((name) => [...EVERY_NODE, ...stageWords(stager, name, squash, homeOf(host))])
      : [];

  const gpus = isMultiNode(job.row) ? (target.facts['gpus-per-node'] ?? Math.ceil(job.gpus / job.nodes)) : job.gpus;
  const { id: subject, nodes, timeLimitMinutes: minutes } = job;
  const launch = batchLaunch(slurm, { subject, partition: partitionOf(job, target), nodes, gpus, minutes }, dir, {
    commands: [...imports, [...(contained ? inContainer : []), ...bare.argv]],
    cwd: bare.cwd,
    env: { ...bare.env, SWEEPGATE_CONTAINER_IMAGE: image, SWEEPGATE_CONTAINER_MOUNTS: mounts },
  });
  return imports.length > 0 ? { ...launch, files: { ...launch.files, [stager]: STAGE_SCRIPT } } : launch;
}

/** The id in what `sbatch --parsable` printed: `id` or `id;cluster`, perhaps among a site's warnings. */
export const sbatchJobId = (output: string): string | undefined => [...output.matchAll(/^(\d+)(;\S+)?$/gm)].at(-1)?.[1];
