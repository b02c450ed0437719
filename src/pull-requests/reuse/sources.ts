import type { Bilingual } from '../../core/diagnostic.ts';
import { awaitResult, InputError, type Result } from '../../core/failures.ts';
import { ROW_ARTIFACTS, WORKFLOW_FILES, WORKFLOW_FOLDER } from '../../core/names.ts';
import type { Plan } from '../../plan/plan.schema.ts';
import { GitHubRefusal, type GitHub, type PullRequest, type WorkflowRun } from '../../ports/github.ts';
import { isOpen, MOST_RUNS } from '../comment/run-sections.ts';
import type { RunRecord } from '../comment/runs.schema.ts';
import { sweptPull } from '../workflows.ts';
import { whyNotReusable, type JobPoints } from './coverage.ts';
import { SOURCE_FAULTS } from './messages.ts';
import { newestArtifact, readReport } from './run-report.ts';

/** Every label and push makes a run, most of which sweep nothing. */
const RUNS_SEARCHED = 100;

/** A run whose results could replace a pull request's sweep. */
export interface ReuseSource {
  runId: number;
  plan: Plan;
  /** The points that have a result. */
  measured: JobPoints[];
}

/** A source, or why the run can't be one. */
type SourceResult = Result<ReuseSource, Bilingual>;

/** Whether the viewer would find rows in a run. */
export async function hasResults(github: GitHub, runId: number): Promise<boolean> {
  for (const { name } of ROW_ARTIFACTS) if ((await newestArtifact(github, runId, name))?.expired === false) return true;
  return false;
}

/** A fork's own run executes the fork's workflows, which can upload anything under any name. */
export const isOwnSweepRun = (github: GitHub, { path, head }: WorkflowRun): boolean =>
  [WORKFLOW_FILES.sweep, WORKFLOW_FILES.targeted].some((file) => path === `${WORKFLOW_FOLDER}/${file}`) &&
  head.repo?.toLowerCase() === github.repo.toLowerCase();

async function sourceIn(github: GitHub, pull: PullRequest, runId: number): Promise<SourceResult> {
  const { value: found, error } = await awaitResult(readReport(github, pull.number, runId));
  // A missing permission says nothing about the run.
  if (error && (!(error instanceof InputError) || error instanceof GitHubRefusal)) throw error;
  if (error) return { error: SOURCE_FAULTS.unreadable(runId, error.message) };
  if (found.error) return found;
  const { plan, summary } = found.value;
  const difference = whyNotReusable(plan.policy);
  if (difference) return { error: SOURCE_FAULTS.notReusable(runId, difference) };
  const results = new Map(summary.jobs.map((job) => [job.id, job.points]));
  return { value: { runId, plan, measured: plan.jobs.map((job) => ({ job, points: results.get(job.id) ?? [] })) } };
}

/** The run may have failed or been cancelled. */
export async function namedSource(github: GitHub, pull: PullRequest, runId: number): Promise<SourceResult> {
  const run = await github.runs.get(runId);
  if (!run) return { error: SOURCE_FAULTS.unknown(runId) };
  if (!isOwnSweepRun(github, run)) return { error: SOURCE_FAULTS.foreign(runId) };
  if (run.status !== 'completed') return { error: SOURCE_FAULTS.running(runId) };
  return sourceIn(github, pull, runId);
}

/** The ids of a pull request's runs that passed, newest first. Many of them swept nothing. */
async function searchPassed(github: GitHub, pull: PullRequest): Promise<number[]> {
  const passed = { status: 'success', createdSince: pull.createdAt } as const;
  const labelled = await github.runs.list({ ...passed, event: 'pull_request', branch: pull.head.ref });
  const dispatched = await github.runs.list({ ...passed, event: 'workflow_dispatch' });
  return [...labelled, ...dispatched.filter(({ title }) => sweptPull(title) === pull.number)]
    .filter((run) => isOwnSweepRun(github, run))
    .map(({ id }) => id)
    .sort((a, b) => b - a)
    .slice(0, RUNS_SEARCHED);
}

/** The comment lists the sweeps, unless it was deleted or its list is full. Only then is GitHub searched. */
async function* passedRuns(github: GitHub, pull: PullRequest, records: RunRecord[]): AsyncGenerator<number> {
  for (const record of records.filter(({ trigger }) => trigger !== 'push')) {
    // A sweep whose last edit of the comment failed is still listed as running.
    const isOutdated = isOpen(record) && (await github.runs.get(record.runId))?.conclusion === 'success';
    if (record.state === 'passed' || isOutdated) yield record.runId;
  }
  const isComplete = records.some(({ state }) => state !== 'reused') && records.length < MOST_RUNS;
  if (!isComplete) yield* (await searchPassed(github, pull)).filter((id) => !records.some(({ runId }) => runId === id));
}

/** The first sweep of a pull request that passed, has results, and is `wanted`: among `records`, then among older ones. */
export async function firstPassed(
  github: GitHub,
  pull: PullRequest,
  records: RunRecord[],
  wanted: (source: ReuseSource) => boolean,
): Promise<ReuseSource | undefined> {
  for await (const runId of passedRuns(github, pull, records)) {
    const { value: source } = await sourceIn(github, pull, runId);
    if (source && wanted(source)) return source;
  }
  return undefined;
}
