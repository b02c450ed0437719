import { distinctBy, groupBy } from '../core/collections.ts';
import type { Bilingual } from '../core/diagnostic.ts';
import { canonical } from '../core/digest.ts';
import { OUTCOME_ARTIFACT_PREFIX } from '../core/names.ts';
import type { Job, Plan } from '../plan/plan.schema.ts';
import { badNodeNote, badNodesIn } from './bad-nodes.ts';
import { unusedFloorNotes } from './judging/floors.ts';
import { judgeJob } from './judging/job.ts';
import type { Measurement } from './judging/measurement.ts';
import type { Cause, Outcome } from './outcome.schema.ts';
import type { PassedJob } from './passed.schema.ts';
import { carriedResult } from './passed.ts';
import { ownFactsOf } from './rows/own-facts.ts';
import type { JobFile } from './rows/stream.ts';
import { causeOf } from './triage/causes.ts';

/** A job's folder in a results directory. It has `fault` instead of `outcome` if the outcome can't be read. */
export type JobFolder = { path: string } & (
  { outcome: Outcome; files: JobFile[]; fault?: undefined } | { outcome?: undefined; fault: Bilingual }
);

/** By job id. Folders whose outcome can't be read are under `undefined`. */
type FoldersByJob = ReadonlyMap<string | undefined, JobFolder[]>;

export interface JobResult {
  job: Job;
  verdict: Outcome['verdict'];
  outcome?: Outcome;
  files: JobFile[];
  measurements: Measurement[];
  /** Only a failed job has one. */
  cause?: Cause;
  /** What is wrong with the files that it left. */
  faults: Bilingual[];
}

/** Every job of a plan, with its result. */
export interface Collection {
  jobs: JobResult[];
  notes: Bilingual[];
}

function judged(job: Job, outcome: Outcome, files: JobFile[], plan: Plan, notes: Bilingual[]): JobResult {
  const { measurements: found, failure, notes: jobNotes } = judgeJob(job, files, plan.settings);
  const own = ownFactsOf({ job, outcome });
  const measurements = found.map((point) => (point.row ? { ...point, row: Object.assign({}, point.row, own) } : point));
  notes.push(...jobNotes);
  const verdict = outcome.verdict === 'passed' && failure ? 'failed' : outcome.verdict;
  if (verdict !== 'failed') return { job, verdict, outcome, files, measurements, faults: [] };
  const ended = outcome.verdict === 'failed' ? outcome.cause : failure?.cause;
  const cause = ended ?? causeOf('unknown', outcome.reason?.en ?? '');
  // Do not report missing files for a job that crashed.
  const isReported = ({ kind }: { kind: string }): boolean => kind !== 'missing' || cause.id === failure?.cause.id;
  const faults = measurements.flatMap(({ problem }) => (problem && isReported(problem) ? problem.text : []));
  return { job, verdict, outcome, files, measurements, cause, faults };
}

function empty(job: Job, plan: Plan, rest: Pick<JobResult, 'verdict' | 'cause'> & Partial<JobResult>): JobResult {
  return { job, files: [], measurements: judgeJob(job, [], plan.settings).measurements, faults: [], ...rest };
}

const withUnusableOutcome = (job: Job, plan: Plan, faults: Bilingual[]): JobResult =>
  empty(job, plan, { verdict: 'failed', cause: causeOf('bad-results', ''), faults });

/** `outcome_<id>_<attempt>` is how workflows name a job's artifact, and so its folder. */
function attemptOfFolder(path: string, id: string): number | undefined {
  const steps = path.split('/');
  const artifact = steps.find((step) => step.startsWith(`${OUTCOME_ARTIFACT_PREFIX}${id}_`));
  if (artifact !== undefined) return Number(artifact.slice(artifact.lastIndexOf('_') + 1)) || Infinity;
  return steps.includes(id) ? Infinity : undefined;
}

function resultOf(job: Job, byJob: FoldersByJob, plan: Plan, notes: Bilingual[]): JobResult | undefined {
  const [own = [], broken = []] = [byJob.get(job.id), byJob.get(undefined)];
  const attempt = Math.max(0, ...own.map(({ outcome }) => outcome?.attempt ?? 0));
  // If a later attempt can't be read, do not use an earlier one instead.
  const lost = broken.flatMap(({ path, fault }) =>
    fault && (attemptOfFolder(path, job.id) ?? 0) > attempt ? fault : [],
  );
  if (lost.length > 0) return withUnusableOutcome(job, plan, lost);
  const [first, ...duplicates] = own.filter(({ outcome }) => outcome?.attempt === attempt);
  if (!first?.outcome) return undefined;
  const conflicting = duplicates.find(({ outcome }) => canonical(outcome) !== canonical(first.outcome));
  if (!conflicting) return judged(job, first.outcome, first.files, plan, notes);
  const text = {
    en: `\`${first.path}\` and \`${conflicting.path}\` are different outcomes of attempt ${attempt}`,
    zh: `\`${first.path}\` 和 \`${conflicting.path}\` 是第 ${attempt} 次运行的重复记录，且内容不一致`,
  };
  return withUnusableOutcome(job, plan, [text]);
}

/** Without the jobs whose results were carried over. */
export const ranHere = (jobs: JobResult[]): JobResult[] => jobs.filter(({ job }) => job.carriedFrom === undefined);

/** Warnings about the published figures. They come before other notes, since a comment cuts long lists. */
function warningsOf(jobs: JobResult[], { settings }: Plan): Bilingual[] {
  const tasks = jobs.flatMap(({ job, measurements }) =>
    measurements.flatMap(({ task }) => (task === undefined ? [] : { prefix: job.row['model-prefix'], task })),
  );
  return [
    ...jobs.flatMap(({ measurements }) => measurements.flatMap(({ warnings = [] }) => warnings)),
    ...jobs.flatMap(({ outcome }) => outcome?.warnings ?? []),
    ...badNodesIn(ranHere(jobs).flatMap(({ outcome }) => outcome ?? [])).map(badNodeNote),
    ...unusedFloorNotes(tasks, settings),
  ];
}

const distinct = (texts: Bilingual[]): Bilingual[] => distinctBy(texts, ({ en }) => en);

/** Matches the folders, and the results that are carried over, to the plan's jobs. */
export function collectionOf(
  plan: Plan,
  folders: JobFolder[],
  cancelled?: boolean,
  carried: PassedJob[] = [],
): Collection {
  const notes: Bilingual[] = [];
  const byJob = groupBy(folders, ({ outcome }) => outcome?.id);
  const broken = byJob.get(undefined) ?? [];
  const earlier = new Map(carried.map((passed) => [passed.outcome.id, passed]));
  const carriedOf = (job: Job): JobResult | undefined => {
    const passed = job.carriedFrom === undefined ? undefined : earlier.get(job.id);
    return passed && carriedResult(job, passed);
  };
  const found = new Map(plan.jobs.map((job) => [job.id, resultOf(job, byJob, plan, notes) ?? carriedOf(job)]));

  const anyFailed = [...found.values()].some((result) => result?.verdict === 'failed');
  const canaryStopped = plan.canary !== null && found.get(plan.canary)?.verdict !== 'passed';
  const absent = (job: Job): JobResult => {
    if (cancelled) return empty(job, plan, { verdict: 'cancelled' });
    const stopped = job.id !== plan.canary && (canaryStopped || (plan.policy.failFast && anyFailed));
    return empty(job, plan, stopped ? { verdict: 'skipped' } : { verdict: 'failed', cause: causeOf('no-outcome', '') });
  };
  // GitHub reports a job that timed out as cancelled. Only fail-fast also cancels jobs of a run that goes on.
  const mayHaveTimedOut = cancelled === false && !(plan.policy.failFast && anyFailed);
  const jobs = plan.jobs
    .map((job) => found.get(job.id) ?? absent(job))
    .map((result): JobResult =>
      mayHaveTimedOut && result.verdict === 'cancelled' && !result.outcome?.cancelledInSlurm
        ? { ...result, verdict: 'failed', cause: causeOf('workflow-timeout', '') }
        : result,
    );

  const named = new Set(jobs.flatMap(({ faults }) => faults));
  notes.push(...broken.flatMap(({ fault }) => (fault && !named.has(fault) ? fault : [])));
  const unplannedIds = [...byJob.keys()].filter((id) => id !== undefined && !found.has(id));
  if (unplannedIds.length > 0) {
    notes.push({
      en: `Outcomes of jobs that are not in the plan are left out: ${unplannedIds.length}, such as \`${unplannedIds[0]}\``,
      zh: `有 ${unplannedIds.length} 个任务记录不在计划内，已忽略，例如 \`${unplannedIds[0]}\``,
    });
  }
  return { jobs, notes: distinct([...warningsOf(jobs, plan), ...notes]) };
}
