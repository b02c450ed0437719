import type { Bilingual } from '../../core/diagnostic.ts';
import { awaitResult, InputError, type Result } from '../../core/failures.ts';
import { ARTIFACTS, ROW_ARTIFACTS, WORKFLOW_FILES, WORKFLOW_FOLDER } from '../../core/names.ts';
import type { Plan } from '../../plan/plan.schema.ts';
import { readPlan } from '../../plan/read.ts';
import {
  artifactFile,
  GitHubRefusal,
  type Artifact,
  type GitHub,
  type PullRequest,
  type WorkflowRun,
} from '../../ports/github.ts';
import { readSummary } from '../../results/report/summary.ts';
import { sweptPull } from '../workflows.ts';
import { whyNotReusable, type JobPoints } from './coverage.ts';
import { SOURCE_FAULTS } from './messages.ts';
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

export async function newestArtifact(github: GitHub, runId: number, name: string): Promise<Artifact | undefined> {
  return (await github.artifacts.list(runId, name))[0];
}

/** A missing file reads as an empty one, which its parser then reports. */
async function fileOf(github: GitHub, artifact: Artifact, file: string): Promise<Uint8Array> {
  return (await artifactFile(github, artifact, file)) ?? new Uint8Array();
}

/** Whether the viewer would find rows in a run. */
export async function hasResults(github: GitHub, runId: number): Promise<boolean> {
  for (const { name } of ROW_ARTIFACTS) if ((await newestArtifact(github, runId, name))?.expired === false) return true;
  return false;
}

async function readSource(github: GitHub, pull: PullRequest, run: WorkflowRun): Promise<SourceResult> {
  const { id } = run;
  // A fork's own run executes the fork's workflows, which can upload anything under any name.
  const ourPaths = [WORKFLOW_FILES.sweep, WORKFLOW_FILES.targeted].map((file) => `${WORKFLOW_FOLDER}/${file}`);
  if (!ourPaths.includes(run.path) || run.head.repo?.toLowerCase() !== github.repo.toLowerCase())
    return { error: SOURCE_FAULTS.foreign(id) };
  if (run.status !== 'completed') return { error: SOURCE_FAULTS.running(id) };
  const planned = await newestArtifact(github, id, ARTIFACTS.plan.name);
  if (!planned) return { error: SOURCE_FAULTS.empty(id) };
  if (planned.expired) return { error: SOURCE_FAULTS.expired(id) };
  const plan = readPlan(`the plan of run ${id}`, await fileOf(github, planned, ARTIFACTS.plan.file));
  if (plan.pullRequest !== pull.number) return { error: SOURCE_FAULTS.otherPull(id) };
  const difference = whyNotReusable(plan.policy);
  if (difference) return { error: SOURCE_FAULTS.notReusable(id, difference) };
  const report = await newestArtifact(github, id, ARTIFACTS.report.name);
  if (report?.expired) return { error: SOURCE_FAULTS.expired(id) };
  if (!report || plan.reusedRun !== undefined || !(await hasResults(github, id)))
    return { error: SOURCE_FAULTS.empty(id) };
  const summary = readSummary(`the report of run ${id}`, await fileOf(github, report, ARTIFACTS.report.file));
  const results = new Map(summary.jobs.map((job) => [job.id, job.points]));
  return { value: { runId: id, plan, measured: plan.jobs.map((job) => ({ job, points: results.get(job.id) ?? [] })) } };
}

async function sourceOf(github: GitHub, pull: PullRequest, run: WorkflowRun): Promise<SourceResult> {
  const { value, error } = await awaitResult(readSource(github, pull, run));
  // A missing permission says nothing about the run.
  if (error && (!(error instanceof InputError) || error instanceof GitHubRefusal)) throw error;
  return error ? { error: SOURCE_FAULTS.unreadable(run.id, error.message) } : value;
}

/** The run may have failed or been cancelled. */
export async function namedSource(github: GitHub, pull: PullRequest, runId: number): Promise<SourceResult> {
  const run = await github.runs.get(runId);
  return run ? sourceOf(github, pull, run) : { error: SOURCE_FAULTS.unknown(runId) };
}

/** The newest sweep of a pull request that passed, has results, and is `wanted`. */
export async function newestPassed(
  github: GitHub,
  pull: PullRequest,
  wanted: (source: ReuseSource) => boolean,
): Promise<ReuseSource | undefined> {
  const passed = { status: 'success', createdSince: pull.createdAt } as const;
  const labelled = await github.runs.list({ ...passed, event: 'pull_request', branch: pull.head.ref });
  const dispatched = await github.runs.list({ ...passed, event: 'workflow_dispatch' });
  const runs = [
    ...labelled.filter(({ path }) => path.endsWith(`/${WORKFLOW_FILES.sweep}`)),
    ...dispatched.filter(({ title }) => sweptPull(title) === pull.number),
  ];
  for (const run of runs.sort((a, b) => b.id - a.id).slice(0, RUNS_SEARCHED)) {
    const { value: source } = await sourceOf(github, pull, run);
    if (source && wanted(source)) return source;
  }
  return undefined;
}
