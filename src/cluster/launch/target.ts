import { canonical } from '../../core/digest.ts';
import { InputError } from '../../core/failures.ts';
import { suggestionTail } from '../../core/suggest.ts';
import type { Job, Plan } from '../../plan/plan.schema.ts';
import { launcherOf, type ChosenLauncher } from '../../project/launchers.ts';
import type { Cluster } from '../../project/runners/cluster.schema.ts';
import { strayMessage, strayRunners } from '../../project/runners/partitions.ts';
import { clusterLabel, Runners } from '../../project/runners/runners.ts';
import type { Settings } from '../../project/settings/settings.schema.ts';
import { SERVE_SCRIPT } from '../serve/script.ts';

/** How one job starts on one cluster. */
export interface LaunchTarget extends ChosenLauncher {
  /** Undefined for a runner that belongs to no cluster, or to one of several that are set up alike. */
  cluster: string | undefined;
  facts: Cluster;
  /** Where the cluster has `partitions`, the one that the job's runner is in. */
  partition: string | undefined;
}

/** What is known of the machine that a job is started from. */
export interface HostHint {
  cluster?: string;
  runner?: string;
}

export type PlanJobs = Pick<Plan, 'jobs' | 'runners' | 'settings'>;

/** Without a runner of the cluster, a job goes to a partition that its label reaches, by preference the usual one. */
function partitionOn(runners: Runners, job: Job, { cluster, runner }: HostHint): string | undefined {
  if (cluster === undefined) return undefined;
  const stray = strayRunners(runners, cluster).find(([name]) => name === runner);
  if (stray) throw new InputError(strayMessage(cluster, stray).en);
  const [own] = runner === undefined ? [] : runners.partitionsOf(cluster, runner);
  const reached = runners.partitionsOf(cluster, job.row.runner);
  return own ?? reached.find((name) => name === runners.facts(clusterLabel(cluster)).slurm?.partition) ?? reached[0];
}

/** A config with `serve` has a launcher of ours, which runs as a batch job where the cluster's driver takes recipes. */
function launcherFor({ row }: Job, cluster: string | undefined, settings: Settings): ChosenLauncher {
  const chosen = launcherOf(settings, cluster, row.framework);
  if (!row.serve) return chosen;
  const inContainer = chosen.runs === 'recipe' && ({ driver: 'slurm', container: 'always' } as const);
  return { ...chosen, ...inContainer, runs: 'command', command: ['bash', SERVE_SCRIPT] };
}

export function targetOn(sweep: PlanJobs, job: Job, cluster: string | undefined, runner?: string): LaunchTarget {
  const runners = new Runners(sweep.runners);
  return {
    cluster,
    facts: runners.facts(cluster === undefined ? job.row.runner : clusterLabel(cluster)),
    partition: partitionOn(runners, job, { cluster, runner }),
    ...launcherFor(job, cluster, sweep.settings),
  };
}

/** Where a job runs. A label may reach several clusters, and then the runner's name or the user says which. */
export function targetOf(sweep: PlanJobs, job: Job, { cluster, runner }: HostHint): LaunchTarget {
  const runnerClusters = runner === undefined ? [] : new Runners(sweep.runners).clustersOf(runner);
  const known = cluster ?? job.clusters.find((id) => runnerClusters.includes(id));
  if (known !== undefined) return targetOn(sweep, job, known, runner);
  if (
    runner !== undefined &&
    runnerClusters.length === 0 &&
    new Runners(sweep.runners).names(job.row.runner)?.includes(runner)
  )
    return targetOn(sweep, job, undefined);

  const [first = targetOn(sweep, job, undefined), ...others] = job.clusters.map((id) => targetOn(sweep, job, id));
  if (others.length === 0) return first;
  const setUp = ({ facts, ...target }: LaunchTarget): string =>
    canonical([{ ...target, cluster: null }, facts.env, facts.slurm]);
  if (others.every((other) => setUp(other) === setUp(first))) return { ...first, cluster: undefined };
  throw new InputError(
    `the label \`${job.row.runner}\` reaches ${job.clusters.join(' and ')}, which start jobs differently; ` +
      'name the cluster with --cluster, or list this runner under its `cluster:` label',
  );
}

/** A misspelt id would silently leave a cluster without its gate or its driver. */
export function checkClusterIds({ runners, settings }: PlanJobs, asked: readonly string[] = []): void {
  const known = new Runners(runners).clusterIds;
  const refuse = (ids: readonly string[], where: string): void => {
    const id = ids.find((candidate) => !known.includes(candidate));
    if (id === undefined) return;
    throw new InputError(`${settings.paths.runners} has no cluster \`${id}\`${where}${suggestionTail(id, known)}`);
  };
  refuse(Object.keys(settings.clusters), ', which the setting `clusters` names');
  refuse(asked, '');
}

/** The longest that a job can take: every try may wait in the queue, run to its time limit and be cancelled. */
export function longestMinutes(job: Job, { launch }: Settings): number {
  return Math.ceil((launch.retries + 1) * (launch['queue-minutes'] + job.timeLimitMinutes + 5));
}
