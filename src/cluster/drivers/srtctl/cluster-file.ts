import path from 'node:path';
import { InputError } from '../../../core/failures.ts';
import { ownValue, setKey, valueAt, type ValueMap } from '../../../core/values.ts';
import { isAtOrBelow } from '../../../project/configs/own-files.ts';
import { isImageAlias } from '../../../project/image.ts';
import type { SlurmFacts } from '../../../project/runners/cluster.schema.ts';
import type { Variables } from '../../../project/variables.ts';
import { allocationOption } from '../../slurm/allocation-options.ts';
import { containersOf } from '../../launch/images.ts';
import {
  CONTAINER_WORKSPACE,
  homeOf,
  hostPath,
  workspaceOf,
  type Assignment,
  type LaunchDir,
} from '../../launch/launch.ts';
import { enroot } from '../../runtimes/enroot.ts';
import { isPerNode } from '../../runtimes/stage-script.ts';
import { partitionOf } from '../../slurm/sbatch.ts';
import { cloneOf } from './paths.ts';

const clockTime = (minutes: number): string =>
  `${Math.floor(minutes / 60)}:${String(minutes % 60).padStart(2, '0')}:00`;

/** srt-slurm matches names as text, and recipes write a registry with `/` or with `#`. */
function containerPaths({ job, target, recipe, host }: Assignment): Variables {
  const squash = target.facts.slurm?.squash;
  const pairs = [...containersOf(job, target, recipe)].flatMap(([name, image]) => {
    // srtctl writes the batch script, so nothing of ours runs on the job's nodes to import there.
    const location =
      squash && !isPerNode(squash) ? enroot.stagedFile(image, squash, homeOf(host)) : enroot.pulledName(image);
    const slashed = image.replace('#', '/');
    const hashed = slashed.replace(/^([^/]*[.:][^/]*)\//, '$1#');
    return [name, slashed, hashed].map((spelling): [string, string] => [spelling, location]);
  });
  return Object.fromEntries(pairs);
}

const onHost = ({ host }: Assignment, written: string): string => hostPath(written, homeOf(host));

function modelPaths(assignment: Assignment): Variables {
  const { models, slurm } = assignment.target.facts;
  const inVolumes = Object.entries(models?.entries ?? {}).flatMap(([name, { root = '', dir = name }]) => {
    const volume = ownValue(slurm?.volumes, root);
    return volume ? [[name, path.join(onHost(assignment, volume.path), dir)] as const] : [];
  });
  return { ...Object.fromEntries(inVolumes), ...slurm?.['srt-slurm']?.['model-paths'] };
}

/** Undefined for a model that is downloaded, and for an unknown alias. */
function modelFolder(assignment: Assignment): string | undefined {
  const written = assignment.recipe?.text('model', 'path') ?? '';
  const folder = ownValue(modelPaths(assignment), written) ?? written;
  return path.isAbsolute(folder) ? path.resolve(folder) : undefined;
}

/** The innermost volume that a path is in. */
function volumeAt(assignment: Assignment, file: string): NonNullable<SlurmFacts['volumes']>[string] | undefined {
  const volumes = Object.values(assignment.target.facts.slurm?.volumes ?? {});
  return volumes
    .map((volume) => ({ ...volume, path: path.resolve(onHost(assignment, volume.path)) }))
    .sort((a, b) => b.path.length - a.path.length)
    .find((volume) => isAtOrBelow(file, volume.path));
}

/** srtctl keeps one mount for each host path, and gives its target to pyxis as it is, so a target may end in `:ro`. */
function mountsOf(assignment: Assignment, dir: LaunchDir): Variables {
  const { volumes = {}, 'srt-slurm': own = {} } = assignment.target.facts.slurm ?? {};
  const mounts: Variables = { [workspaceOf(dir, assignment.plan)]: CONTAINER_WORKSPACE };
  const mount = (from: string, to: string): void => {
    const source = onHost(assignment, from).replace(/(?<=.)\/+$/, '');
    const isReadOnly = volumeAt(assignment, source)?.['read-only'] && !to.includes(':');
    setKey(mounts, source, onHost(assignment, to) + (isReadOnly ? ':ro' : ''));
  };
  for (const [name, volume] of Object.entries(volumes))
    mount(volume.path, ownValue(own['volume-mounts'], name) ?? volume.mount ?? volume.path);
  for (const [from, to] of Object.entries(own.mounts ?? {})) mount(from, to);
  // srtctl's own mount of the model is writable, and one of ours with the same host path would replace it.
  const model = modelFolder(assignment);
  if (model !== undefined && (Object.hasOwn(mounts, model) || volumeAt(assignment, model)?.['read-only']))
    mount(model, '/model');
  return mounts;
}

/** srtctl's preflight wants the model's folder, and a file behind a container alias, on the machine that submits. */
export function suitsPreflight(assignment: Assignment): boolean {
  const { recipe, target } = assignment;
  const container = recipe?.text('model', 'container') ?? '';
  const isFile = path.isAbsolute(ownValue(containerPaths(assignment), container) ?? container);
  if (isImageAlias(container) && (!isFile || target.facts.slurm?.squash?.import === 'unchecked')) return false;
  const model = modelFolder(assignment);
  if (model === undefined) return true;
  const volume = volumeAt(assignment, model);
  return volume !== undefined && volume.visibility !== 'node-local';
}

/** Where none is set, srtctl asks for a partition named `default`, and not for Slurm's default one. */
function partitionFor({ job, target, recipe }: Assignment, extra: ValueMap, env: Variables): string {
  const partition =
    partitionOf(job, target) ??
    allocationOption(target.facts, 'partition') ??
    valueAt(extra, 'default_partition') ??
    recipe?.text('slurm', 'partition') ??
    (env.SBATCH_PARTITION || env.SLURM_PARTITION);
  if (typeof partition === 'string' && partition !== '') return partition;
  throw new InputError(
    `the \`srtctl\` driver can't use Slurm's default partition for ${job.config}; ` +
      "set its cluster's `slurm.partition` in the runners file",
  );
}

/** srtslurm.yaml. Our own keys are ones that old revisions know too, since one unknown key discards the whole file. */
export function clusterFile(assignment: Assignment, dir: LaunchDir, env: Variables, hasSegments = false): object {
  const { job, target } = assignment;
  const { account, 'srt-slurm': own = {} } = target.facts.slurm ?? {};
  const extra = (own.extra ?? {}) as ValueMap;
  return {
    use_segment_sbatch_directive: hasSegments,
    ...extra,
    default_account: account ?? extra.default_account,
    default_partition: partitionFor(assignment, extra, env),
    default_time_limit: clockTime(job.timeLimitMinutes),
    gpus_per_node: target.facts['gpus-per-node'] ?? extra.gpus_per_node,
    network_interface: own['network-interface'] ?? extra.network_interface,
    srtctl_root: cloneOf(dir),
    model_paths: modelPaths(assignment),
    default_mounts: mountsOf(assignment, dir),
    containers: containerPaths(assignment),
  };
}
