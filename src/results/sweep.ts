import { sum } from 'd3-array';
import { distinctBy, groupBy } from '../core/collections.ts';
import type { Bilingual } from '../core/diagnostic.ts';
import { roundedHours } from '../core/wording.ts';
import type { Plan } from '../plan/plan.schema.ts';
import { policyOf } from '../plan/policy.ts';
import { absentReferences } from '../plan/references.ts';
import type { Baseline, Origin } from './baseline/baseline.ts';
import { comparePoints, type ComparedPoint } from './baseline/compare.ts';
import { limitOf, metricsOf } from './baseline/metrics.ts';
import { rankedSeries, type Series } from './baseline/series.ts';
import type { Collection, JobResult } from './collection.ts';
import { ranHere } from './collection.ts';
import type { Cause } from './outcome.schema.ts';
import type { ResultWords } from './report/messages.ts';
import type { Summary } from './report/summary.schema.ts';
import { pairWithReferences, type Pairings } from './side-by-side.ts';

export type BaselineOrigins = { reference: string; origins: Origin[] };

export interface CauseGroup {
  /** The cause of the group's first job. */
  cause: Cause;
  jobs: JobResult[];
}

/** All that is known about a sweep that has ended. Every form of the report is a view of it. */
export interface SweepResult extends Collection {
  plan: Plan;
  runId?: string;
  verdict: Summary['verdict'];
  counts: Required<Summary['counts']>;
  /** A label lets the points that are marked as failing pass. */
  accepted: boolean;
  gpuHours: NonNullable<Summary['gpuHours']>;
  /** The one with most jobs first. */
  causes: CauseGroup[];
  points: ComparedPoint[];
  /** The worst first. */
  series: Series[];
  pairings: Pairings;
  baseline?: BaselineOrigins;
  /** Why the baseline that was asked for could not be read. */
  baselineFault?: string;
}

export interface SweepDetails {
  runId?: string;
  baseline?: Baseline;
  baselineFault?: string;
  /** Those that the pull request has got since it was planned. */
  labels?: string[];
}

function causeGroups(jobs: JobResult[]): CauseGroup[] {
  return [...groupBy(jobs, ({ cause }) => cause?.id).values()]
    .flatMap((group) => (group[0].cause ? { cause: group[0].cause, jobs: group } : []))
    .sort((a, b) => b.jobs.length - a.jobs.length);
}

export function originsOf(points: ComparedPoint[]): Origin[] {
  const origins = points.flatMap(({ baseline }) =>
    baseline
      ? { date: baseline.date?.slice(0, 10), image: baseline.image, runUrl: baseline.runUrl, commit: baseline.commit }
      : [],
  );
  return distinctBy(origins, (origin) => JSON.stringify(origin));
}

/** If failing thresholds are set, a sweep must not pass when its baseline can't be read. */
export const isUnchecked = ({ plan, baselineFault }: Pick<SweepResult, 'plan' | 'baselineFault'>): boolean =>
  baselineFault !== undefined &&
  metricsOf(plan.settings).some((metric) =>
    plan.jobs.some((job) => job.kind === metric.jobs && limitOf(metric, 'fail', job) < Infinity),
  );

export const isMarked = ({ warned, regressed, unchecked = 0 }: Summary['counts']): boolean =>
  warned + regressed + unchecked > 0;

function countsOf(jobs: JobResult[], points: ComparedPoint[]): SweepResult['counts'] {
  const withVerdict = (verdict: JobResult['verdict']): number => jobs.filter((job) => job.verdict === verdict).length;
  const measured = points.filter(({ row }) => row);
  const regressed = points.filter(({ deltas }) => [...deltas.values()].some(({ level }) => level === 'fail')).length;
  return {
    jobs: jobs.length,
    passed: withVerdict('passed'),
    failed: withVerdict('failed'),
    cancelled: withVerdict('cancelled'),
    skipped: withVerdict('skipped'),
    points: points.length,
    measured: measured.length,
    compared: measured.filter(({ baseline }) => baseline).length,
    warned: points.filter(({ level }) => level === 'warn').length,
    regressed,
    unchecked: points.filter(({ level }) => level === 'fail').length - regressed,
    uncompared: measured.filter(({ unmatched }) => unmatched).length,
  };
}

/** The sweep with its verdict, which depends on whether a label accepts its regressions. */
export function withAcceptance(sweep: Omit<SweepResult, 'verdict' | 'accepted'>, accepts: boolean): SweepResult {
  const { counts } = sweep;
  const [isComplete, isWorse] = [counts.passed === counts.jobs, counts.regressed + counts.unchecked > 0];
  const hasFailed = counts.failed > 0 || (isWorse && !accepts) || (isComplete && isUnchecked(sweep));
  const otherwise = isComplete ? 'passed' : 'cancelled';
  return { ...sweep, verdict: hasFailed ? 'failed' : otherwise, accepted: isWorse && accepts };
}

export function sweepFrom(plan: Plan, collection: Collection, details: SweepDetails): SweepResult {
  const { runId, baseline, baselineFault, labels = [] } = details;
  const { jobs } = collection;
  const { points, series } = comparePoints(jobs, baseline, plan.settings);
  const notes: Bilingual[] = [
    ...collection.notes,
    ...(baseline?.notes ?? []),
    ...absentReferences(plan.jobs).map(({ message }) => message),
  ];
  const sweep = {
    plan,
    runId,
    counts: countsOf(jobs, points),
    gpuHours: {
      used: roundedHours(sum(ranHere(jobs), ({ outcome }) => outcome?.gpuHours)),
      ...plan.cost.total.gpuHours,
    },
    jobs,
    notes,
    causes: causeGroups(jobs),
    points,
    series: rankedSeries(series, plan.settings),
    pairings: pairWithReferences(points),
    baseline: baseline && { reference: baseline.reference, origins: originsOf(points) },
    baselineFault,
  };
  return withAcceptance(
    sweep,
    [plan.policy, policyOf(labels, plan.settings)].some(({ acceptsRegression }) => acceptsRegression),
  );
}

const VIEWER_PAGES = [
  ['performance', 'benchmark', 'inference'],
  ['accuracy', 'eval', 'evaluation'],
] as const;

/** The viewer's pages that have something to show for this run. */
export function viewerLinks({
  plan,
  runId,
  points,
}: SweepResult): [page: keyof ResultWords['view'], address: string][] {
  const viewer = plan.settings.viewer?.replace(/\/+$/, '');
  if (viewer === undefined || runId === undefined) return [];
  return VIEWER_PAGES.filter(([, kind]) => points.some(({ row, result }) => row && result.job.kind === kind)).map(
    ([page, , path]) => [page, `${viewer}/${path}?unofficialRun=${encodeURIComponent(runId)}`],
  );
}
