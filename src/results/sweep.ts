import { groupBy } from '../core/collections.ts';
import type { Bilingual } from '../core/diagnostic.ts';
import type { Plan } from '../plan/plan.schema.ts';
import { absentReferences } from '../plan/references.ts';
import type { Baseline, Origin } from './baseline/baseline.ts';
import { comparePoints, type ComparedPoint } from './baseline/compare.ts';
import type { Collection, JobResult } from './collection.ts';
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
  counts: Summary['counts'];
  /** The one with most jobs first. */
  causes: CauseGroup[];
  points: ComparedPoint[];
  pairings: Pairings;
  baseline?: BaselineOrigins;
  /** Why the baseline that was asked for could not be read. */
  baselineFault?: string;
}

export interface SweepDetails {
  runId?: string;
  baseline?: Baseline;
  baselineFault?: string;
}

function causeGroups(jobs: JobResult[]): CauseGroup[] {
  return [...groupBy(jobs, ({ cause }) => cause?.id).values()]
    .flatMap((group) => (group[0].cause ? { cause: group[0].cause, jobs: group } : []))
    .sort((a, b) => b.jobs.length - a.jobs.length);
}

export function originsOf(points: ComparedPoint[]): Origin[] {
  const origins = points.flatMap(({ baseline }) =>
    baseline ? { date: baseline.date?.slice(0, 10), image: baseline.image, runUrl: baseline.runUrl } : [],
  );
  return [...groupBy(origins, (origin) => JSON.stringify(origin)).values()].map(([first]) => first);
}

/** If failing thresholds are set, a sweep must not pass when its baseline can't be read. */
export const isUnchecked = ({ plan, baselineFault }: Pick<SweepResult, 'plan' | 'baselineFault'>): boolean =>
  baselineFault !== undefined && Object.keys(plan.settings.baseline.fail).length > 0;

export function sweepFrom(
  plan: Plan,
  collection: Collection,
  { runId, baseline, baselineFault }: SweepDetails,
): SweepResult {
  const { jobs } = collection;
  const points = comparePoints(jobs, baseline, plan.settings);
  const withVerdict = (verdict: JobResult['verdict']): number => jobs.filter((job) => job.verdict === verdict).length;
  const counts = {
    jobs: jobs.length,
    passed: withVerdict('passed'),
    failed: withVerdict('failed'),
    cancelled: withVerdict('cancelled'),
    skipped: withVerdict('skipped'),
    points: points.length,
    measured: points.filter(({ row }) => row).length,
    compared: points.filter(({ row, baseline: before }) => row && before).length,
    warned: points.filter(({ level }) => level === 'warn').length,
    regressed: points.filter(({ level }) => level === 'fail').length,
  };
  const isComplete = counts.passed === counts.jobs;
  const hasFailed = counts.failed > 0 || counts.regressed > 0 || (isComplete && isUnchecked({ plan, baselineFault }));
  const otherwise = isComplete ? 'passed' : 'cancelled';
  const notes: Bilingual[] = [
    ...collection.notes,
    ...(baseline?.notes ?? []),
    ...absentReferences(plan.jobs).map(({ message }) => message),
  ];
  return {
    plan,
    runId,
    verdict: hasFailed ? 'failed' : otherwise,
    counts,
    jobs,
    notes,
    causes: causeGroups(jobs),
    points,
    pairings: pairWithReferences(points),
    baseline: baseline && { reference: baseline.reference, origins: originsOf(points) },
    baselineFault,
  };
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
