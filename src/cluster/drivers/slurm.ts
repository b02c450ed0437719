import { InputError } from '../../core/failures.ts';
import { isMultiNode } from '../../matrix/row.ts';
import type { Job } from '../../plan/plan.schema.ts';
import type { Variables } from '../../project/variables.ts';
import { commandOf } from '../launch/command.ts';
import { imagesOf } from '../launch/images.ts';
import {
  CONTAINER_WORKSPACE,
  homeOf,
  hostPath,
  workspaceOf,
  type Assignment,
  type Launch,
  type LaunchDir,
} from '../launch/launch.ts';
import type { LaunchTarget } from '../launch/target.ts';
import type { Container } from '../runtimes/runtime.ts';
import { isPerNode, stageCommand, stageFiles } from '../runtimes/stage-script.ts';
import { runtimeOf } from '../runtimes/table.ts';
import { batchLaunch, option, partitionOf } from '../slurm/sbatch.ts';
import type { Driver } from './driver.ts';

const EVERY_NODE = ['srun', '--ntasks-per-node=1', '--kill-on-bad-exit=1', '--export=ALL'];

function isContained({ row }: Job, { container, facts }: LaunchTarget): boolean {
  const which = container ?? (facts.slurm?.squash ? 'single-node' : 'never');
  return which === 'always' || (which === 'single-node' && !isMultiNode(row));
}

function containerOf({ job: { row }, target, host }: Assignment, workspace: string): Container {
  const { squash, volumes = {} } = target.facts.slurm ?? {};
  const [home, runtime] = [homeOf(host), runtimeOf(target)];
  const mounts = Object.values(volumes).map((volume) => {
    const source = hostPath(volume.path, home);
    return `${source}:${hostPath(volume.mount ?? source, home)}${volume['read-only'] ? ':ro' : ''}`;
  });
  let { image } = row;
  if (!image.startsWith('/')) image = squash ? runtime.stagedFile(image, squash, home) : runtime.pulledName(image);
  return { image, mounts: [`${workspace}:${CONTAINER_WORKSPACE}`, ...mounts] };
}

function launch(assignment: Assignment, dir: LaunchDir, env: Variables): Launch {
  const { plan, job, target, recipe, runner } = assignment;
  const { slurm = {} } = target.facts;
  const cwd = workspaceOf(dir, plan);
  const container = containerOf(assignment, cwd);
  const contained = isContained(job, target);
  if (contained && /[,:]/.test(cwd))
    throw new InputError(`a container can't mount ${cwd}; move the repository to a path without \`,\` or \`:\``);
  // Since Slurm 22.05 a step does not inherit `cpus-per-task` from its job.
  const step = [...EVERY_NODE, ...option('cpus-per-task', slurm['cpus-per-task'])];
  const start = runtimeOf(target).start(container, slurm['srun-args'] ?? []);
  const inContainer = ['env', `GITHUB_WORKSPACE=${CONTAINER_WORKSPACE}`, ...step, ...start];
  const { squash } = slurm;
  const imports =
    squash && isPerNode(squash)
      ? imagesOf(job, target, recipe).map((image) => [...EVERY_NODE, ...stageCommand(assignment, dir, image, squash)])
      : [];
  const gpus = isMultiNode(job.row) ? (target.facts['gpus-per-node'] ?? Math.ceil(job.gpus / job.nodes)) : job.gpus;
  const { id: subject, nodes, timeLimitMinutes: minutes } = job;
  const batch = batchLaunch(slurm, { subject, partition: partitionOf(job, target), nodes, gpus, minutes }, dir, {
    commands: [...imports, [...(contained ? inContainer : []), ...commandOf(plan, job, target, runner)]],
    cwd,
    env: { ...env, SWEEPGATE_CONTAINER_IMAGE: container.image, SWEEPGATE_CONTAINER_MOUNTS: container.mounts.join(',') },
  });
  return imports.length > 0 ? { ...batch, files: { ...batch.files, ...stageFiles(assignment, dir) } } : batch;
}

/** The command in a batch job: once on the first node, or in a container on every node. */
export const slurmDriver: Driver = {
  usesSlurm: true,
  launch,
  execute: (execution, built, { job }) => execution.sbatch(built, job.timeLimitMinutes),
};
