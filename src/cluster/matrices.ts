import { InputError } from '../core/failures.ts';
import { GATE_ARTIFACT_PREFIX } from '../core/names.ts';
import { formatNumber } from '../core/wording.ts';
import { LONGEST_OUTPUTS } from '../plan/limits.ts';
import type { Job, Plan } from '../plan/plan.schema.ts';
import { LARGEST_MATRIX } from '../plan/shards.ts';
import { Runners } from '../project/runners/runners.ts';
import { controlsOf } from './controls.ts';
import { longestMinutes } from './launch/target.ts';
const HOSTED_RUNNER = ['ubuntu-latest'];
/** With `deployment: true`, every job adds a line to the pull request. It is set here as act rejects it in YAML. */
const ENVIRONMENT = { name: 'sweep', deployment: false };
/** GitHub ends a job on a self-hosted runner after five days. */
const LONGEST_JOB_MINUTES = 5 * 24 * 60;

/** What the plan job tells the later jobs of sweep-stages.yml. Outputs are text, so most of these are JSON. */
export type Matrices = Record<
  'gates' | 'stages' | 'canary' | 'shard-numbers' | 'last-shard-numbers' | 'shards' | 'fail-fast',
  string
>;

export const NO_MATRICES: Matrices = {
  gates: '[]',
  stages: '[]',
  canary: '',
  'shard-numbers': '[]',
  'last-shard-numbers': '[]',
  shards: '{}',
  'fail-fast': 'false',
};

export interface MatrixChoices {
  /** Adds a prefix to the job names, by which a site's scheduler or staff recognise background work. */
  background: boolean;
  /** The workflow has a job for `last-shard-numbers`. One without it starts the evals with the other jobs. */
  runsLastShards: boolean;
}

export function matricesOf(plan: Plan, { background, runsLastShards }: MatrixChoices): Matrices {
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
    submodules: settings.checkout.submodules ? 'recursive' : 'false',
    lfs: String(settings.checkout.lfs),
    environment: ENVIRONMENT,
    'fail-fast': policy.failFast,
    'max-parallel': (runner !== undefined && runners.names(runner)?.length) || LARGEST_MATRIX,
    jobs: ids.flatMap((id) => jobs.get(id) ?? []).map(item),
  });
  const controls = controlsOf(plan);
  const gates = controls
    .filter(({ capacity }) => capacity !== 'none')
    .map(({ cluster, capacity, runsOn }, index) => ({
      cluster,
      'runs-on': capacity === 'telemetry' ? HOSTED_RUNNER : runsOn,
      environment: ENVIRONMENT,
      artifact: GATE_ARTIFACT_PREFIX + (index + 1),
    }));
  const stages = controls
    .filter(({ stage }) => stage)
    .map(({ cluster, runsOn }) => ({ cluster, 'runs-on': runsOn, commit }));
  const shards = Object.fromEntries(plan.shards.map(({ jobs: ids, runner }, index) => [index + 1, shard(ids, runner)]));

  const isLast = (number: string): boolean =>
    runsLastShards &&
    policy.evalsLast === true &&
    jobs.get(plan.shards[Number(number) - 1]?.jobs[0] ?? '')?.kind === 'eval';
  const matrices = {
    gates: JSON.stringify(gates),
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
