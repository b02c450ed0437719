import path from 'node:path';
import { InputError } from '../../core/failures.ts';
import { isMultiNode } from '../../matrix/row.ts';
import type { Variables } from '../../project/variables.ts';
import { commandOf } from '../launch/command.ts';
import { containerVariables } from '../launch/host-environment.ts';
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
import type { Container } from '../runtimes/runtime.ts';
import { isPerNode, stageCommand, stageFiles } from '../runtimes/stage-script.ts';
import { runtimeOf } from '../runtimes/table.ts';
import { batchLaunch, gpusPerNode, option, sbatchSubmission } from '../slurm/sbatch.ts';
import type { Driver } from './driver.ts';
import { serveFiles } from '../serve/script.ts';

const EVERY_NODE = ['srun', '--ntasks-per-node=1', '--kill-on-bad-exit=1', '--export=ALL'];

export function isContained({ job, target }: Assignment): boolean {
  const isImplied = target.facts.slurm?.squash !== undefined || runtimeOf(target).impliesContainers;
  const which = target.container ?? (isImplied ? 'single-node' : 'never');
  return which === 'always' || (which === 'single-node' && !isMultiNode(job.row));
}

/** The cluster's volumes, with their paths on the nodes and in a container. */
export const volumesOf = ({
  target,
  host,
}: Assignment): { name: string; source: string; mount: string; isReadOnly: boolean }[] =>
  Object.entries(target.facts.slurm?.volumes ?? {}).map(([name, volume]) => {
    const source = hostPath(volume.path, homeOf(host));
    return {
      name,
      source,
      mount: hostPath(volume.mount ?? source, homeOf(host)),
      isReadOnly: volume['read-only'] === true,
    };
  });

function containerOf(assignment: Assignment, workspace: string, env: Variables): Container {
  const { job, target, host } = assignment;
  const [squash, runtime] = [target.facts.slurm?.squash, runtimeOf(target)];
  const mounts = volumesOf(assignment).map(
    ({ source, mount, isReadOnly }) => `${source}:${mount}${isReadOnly ? ':ro' : ''}`,
  );
  let { image } = job.row;
  if (!image.startsWith('/'))
    image = squash ? runtime.stagedFile(image, squash, homeOf(host)) : runtime.pulledName(image);
  return {
    image,
    mounts: [`${workspace}:${CONTAINER_WORKSPACE}`, ...mounts],
    variables: containerVariables(env, assignment),
  };
}

/** The batch job for a command. `before` are commands that run first, outside any container. */
export function batchOf(
  assignment: Assignment,
  dir: LaunchDir,
  env: Variables,
  command: string[],
  before: string[][] = [],
): Launch {
  const { plan, job, target, recipe } = assignment;
  const { slurm = {} } = target.facts;
  const cwd = workspaceOf(dir, plan);
  const container = containerOf(assignment, cwd, env);
  const contained = isContained(assignment);
  if (contained && /[,:]/.test(cwd))
    throw new InputError(`a container can't mount ${cwd}; move the repository to a path without \`,\` or \`:\``);
  // Since Slurm 22.05 a step does not inherit `cpus-per-task` from its job.
  const step = [...EVERY_NODE, ...option('cpus-per-task', slurm['cpus-per-task'])];
  const { srunOptions, script } = runtimeOf(target).start(container, target.facts, dir);
  const scriptFile = path.join(dir.folder, 'container.sh');
  const inContainer = [
    'env',
    `GITHUB_WORKSPACE=${CONTAINER_WORKSPACE}`,
    ...step,
    ...srunOptions,
    ...(script ? ['sh', scriptFile] : []),
  ];
  const { squash } = slurm;
  const imports =
    squash && isPerNode(squash)
      ? imagesOf(job, target, recipe).map((image) => [...EVERY_NODE, ...stageCommand(assignment, dir, image, squash)])
      : [];
  const gpus = gpusPerNode(job, target);
  const { id: subject, nodes, timeLimitMinutes: minutes } = job;
  const batch = batchLaunch(assignment, { subject, nodes, gpus, minutes }, dir, {
    commands: [...before, ...imports, [...(contained ? inContainer : []), ...command]],
    cwd,
    env: {
      ...env,
      SWEEPGATE_CONTAINER_IMAGE: container.image,
      SWEEPGATE_CONTAINER_MOUNTS: container.mounts.join(','),
      SWEEPGATE_CONTAINER_ENV: container.variables.join(','),
    },
  });
  const files = {
    ...serveFiles(assignment, dir),
    ...(imports.length > 0 && stageFiles(assignment, dir)),
    ...(contained && script && { [scriptFile]: script }),
  };
  return { ...batch, files: { ...batch.files, ...files } };
}

/** The command in a batch job: once on the first node, or in a container on every node. */
export const slurmDriver: Driver = {
  usesSlurm: true,
  launch(assignment, dir, env) {
    const { plan, job, target, runner } = assignment;
    return batchOf(assignment, dir, env, commandOf(plan, job, target, runner));
  },
  submission: sbatchSubmission,
  execute: (execution, built, { job }) => execution.sbatch(built, job.timeLimitMinutes),
};
