import { InputError } from '../core/failures.ts';
import { formatNumber } from '../core/wording.ts';
import { partToRun } from '../plan/carried.ts';
import { LONGEST_OUTPUTS } from '../plan/limits.ts';
import type { Job, Plan } from '../plan/plan.schema.ts';
import { LARGEST_MATRIX } from '../plan/shards.ts';
import { Runners } from '../project/runners/runners.ts';
import { controlsOf, gatesOf } from './controls.ts';
import { longestMinutes } from './launch/target.ts';

const HOSTED_RUNNER = ['ubuntu-latest'];
/** Only for the workflows of earlier releases, which take their `environment` from these outputs. */
const ENVIRONMENT = { name: 'sweep', deployment: false };
/** GitHub ends a job on a self-hosted runner after five days. */
const LONGEST_JOB_MINUTES = 5 * 24 * 60;

/** What the plan job tells the later jobs of sweep-stages.yml. Outputs are text, so most of these are JSON. */
export const NO_MATRICES = {
  gates: '[]',
  'sinfo-gates': '[]',
  'telemetry-gates': '[]',
  stages: '[]',
  canary: '',
  'shard-numbers': '[]',
  'last-shard-numbers': '[]',
  shards: '{}',
  'fail-fast': 'false',
};

export type Matrices = typeof NO_MATRICES;

export interface MatrixChoices {
  planDigest: string;
  /** Adds a prefix to the job names, by which a site's scheduler or staff recognise background work. */
  background: boolean;
  /** The workflow has a job for `last-shard-numbers`. One without it starts the evals with the other jobs. */
  runsLastShards: boolean;
}

export function matricesOf(plan: Plan, { planDigest, background, runsLastShards }: MatrixChoices): Matrices {
  const { head: commit, policy, settings } = plan;
  const runners = new Runners(plan.runners);
  const jobs = new Map(plan.jobs.map((job) => [job.id, job]));
  const item = (job: Job): object => ({
    id: job.id,
    name: (background ? settings.jobs['background-prefix'] : '') + job.name,
    'runs-on': job.runsOn,
    'timeout-minutes': Math.min(Math.ceil(longestMinutes(job, settings)), LONGEST_JOB_MINUTES),
  });
  const shard = (ids: string[], runner?: string): object => ({
    commit,
    'plan-digest': planDigest,
    submodules: settings.checkout.submodules ? 'recursive' : 'false',
    lfs: String(settings.checkout.lfs),
    environment: ENVIRONMENT,
    'fail-fast': policy.failFast,
    'max-parallel': (runner !== undefined && runners.names(runner)?.length) || LARGEST_MATRIX,
    jobs: ids.flatMap((id) => jobs.get(id) ?? []).map(item),
  });
  const gates = gatesOf(plan).map(({ cluster, capacity, runsOn, artifact }) => ({
    cluster,
    capacity,
    'runs-on': capacity === 'telemetry' ? HOSTED_RUNNER : runsOn,
    environment: ENVIRONMENT,
    artifact,
  }));
  const stages = controlsOf(partToRun(plan))
    .filter(({ stage }) => stage)
    .map(({ cluster, runsOn }) => ({ cluster, 'runs-on': runsOn, commit }));
  const shards = Object.fromEntries(plan.shards.map(({ jobs: ids, runner }, index) => [index + 1, shard(ids, runner)]));

  const isLast = (number: string): boolean =>
    runsLastShards &&
    policy.evalsLast === true &&
    jobs.get(plan.shards[Number(number) - 1]?.jobs[0] ?? '')?.kind === 'eval';
  const matrices = {
    gates: JSON.stringify(gates),
    'sinfo-gates': JSON.stringify(gates.filter(({ capacity }) => capacity === 'sinfo')),
    'telemetry-gates': JSON.stringify(gates.filter(({ capacity }) => capacity === 'telemetry')),
    stages: JSON.stringify(stages),
    canary: plan.canary === null ? '' : JSON.stringify(shard([plan.canary])),
    'shard-numbers': JSON.stringify(Object.keys(shards).filter((number) => !isLast(number))),
    'last-shard-numbers': JSON.stringify(Object.keys(shards).filter(isLast)),
    shards: JSON.stringify(shards),
    'fail-fast': String(policy.failFast),
  };
  const length = Object.entries(matrices).flat().join('').length;
  if (length > LONGEST_OUTPUTS) {
    throw new InputError(
      `the names and labels of the sweep's jobs take ${formatNumber(length)} characters, and a job's outputs hold ${formatNumber(LONGEST_OUTPUTS)}; split the sweep`,
    );
  }
  return matrices;
}
