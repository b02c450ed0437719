import { max, min } from 'd3-array';
import { additionalSettingsOf, scopeOf } from '../../matrix/row.ts';
import type { Job } from '../../plan/plan.schema.ts';
import { variablesFor } from '../../project/settings/environment.ts';
import type { Settings } from '../../project/settings/settings.schema.ts';
import { driverOf } from '../drivers/table.ts';
import type { LaunchTarget } from '../launch/target.ts';
import { gpusPerNode, partitionOf } from '../slurm/sbatch.ts';
import { allocationOption } from '../slurm/allocation-options.ts';
import { gpusIn, type GpuRequest } from './gres.ts';

/** What one job asks of Slurm, or the most that any of several jobs asks. */
export interface SlurmRequest {
  nodes: number;
  /** Of the smallest job. By default `nodes`. */
  fewestNodes?: number;
  /** The time limit. Undefined where a launcher or the site's options choose it. */
  minutes?: number;
  /** Set only where jobs share nodes. */
  gpus?: GpuRequest;
  partition?: string;
  /** Without `partition`: the jobs go to Slurm's default one. Otherwise they may go to any. */
  usesDefaultPartition?: boolean;
  reservation?: string;
  hasQos?: boolean;
}

export function requestOf(job: Job, target: LaunchTarget, settings: Settings): SlurmRequest {
  const { facts } = target;
  const driver = driverOf(target);
  const env = {
    ...variablesFor(settings, scopeOf(job.row), {}),
    ...facts.env,
    ...driver.variables?.(target),
    ...additionalSettingsOf(job.row),
  };
  const option = (name: string): string | undefined =>
    allocationOption(facts, name) ?? (env[`SBATCH_${name.toUpperCase()}`] || undefined);
  // srt-slurm writes its own batch script, which asks for whole nodes and has its own time limit.
  const isOurScript = driver.usesSlurm && target.runs === 'command';
  const choosesTime = isOurScript && (option('time') ?? option('time-min')) !== undefined;
  const sharesNodes = isOurScript && !facts.slurm?.exclusive && option('exclusive') === undefined;
  const perNode = gpusPerNode(job, target);
  const gres = allocationOption(facts, 'gres') ?? facts.slurm?.gres?.replaceAll('{gpus}', String(perNode)) ?? '';
  return {
    nodes: job.nodes,
    minutes: driver.usesSlurm && !choosesTime ? job.timeLimitMinutes : undefined,
    gpus: sharesNodes ? gpusIn(gres)[0] : undefined,
    partition: partitionOf(job, target) ?? option('partition'),
    usesDefaultPartition: isOurScript,
    reservation: option('reservation'),
    hasQos: option('qos') !== undefined,
  };
}

/** For jobs that go to the same nodes. If one of them takes whole nodes, nodes are counted for all. */
export function largestOf(requests: [SlurmRequest, ...SlurmRequest[]]): SlurmRequest {
  const [first] = requests;
  const count = max(requests, ({ gpus }) => gpus?.count) ?? 0;
  return {
    ...first,
    nodes: max(requests, ({ nodes }) => nodes) ?? 1,
    fewestNodes: min(requests, ({ nodes }) => nodes),
    minutes: max(requests, ({ minutes }) => minutes),
    gpus: requests.every(({ gpus }) => gpus) ? { ...first.gpus, count } : undefined,
    usesDefaultPartition: requests.some(({ usesDefaultPartition }) => usesDefaultPartition),
  };
}
