import { WORKFLOW_FILES } from '../../core/names.ts';
import { pluralize } from '../../core/wording.ts';
import type { PullRequest, WorkflowRun } from '../../ports/github.ts';
import { publish, withoutFailing } from '../comment/announce.ts';
import { RUN_MESSAGES } from '../comment/messages.ts';
import { isOpen, recordedSweeps } from '../comment/run-sections.ts';
import type { RunRecord } from '../comment/runs.schema.ts';
import type { GitHubContext } from '../context.ts';
import { endRun } from '../end-run.ts';
const RUNS_LISTED = 100;

const isLive = (run: WorkflowRun | undefined): run is WorkflowRun => run !== undefined && run.status !== 'completed';

/** Needs two sources: only GitHub's listing has the runs that are still planning, and only the comment has dispatched ones. */
async function olderRuns({ github, run }: GitHubContext, pull: PullRequest, records: RunRecord[]): Promise<number[]> {
  const own = await github.runs.get(run.runId);
  // The workflow file may have been renamed, so take its name from this run where possible.
  const workflow = own?.event === 'pull_request' ? own.path.replace(/.*\//, '') : WORKFLOW_FILES.sweep;
  const listed = await github.runs.list({ event: 'pull_request', branch: pull.head.ref, limit: RUNS_LISTED });
  const ofPull = listed.filter(
    ({ path, head, pullRequests }) =>
      path.endsWith(`/${workflow}`) &&
      head.repo === pull.head.repo &&
      (pullRequests.length === 0 || pullRequests.includes(pull.number)),
  );
  const recorded = [];
  for (const { runId, trigger } of records) {
    if (trigger !== 'push' && !listed.some(({ id }) => id === runId)) recorded.push(await github.runs.get(runId));
  }
  return [...ofPull, ...recorded].filter(isLive).flatMap(({ id }) => (id < run.runId ? id : []));
}

/** A run that was stopped before its report job would stay "running" in the comment for ever. */
async function closeRecord({ github }: GitHubContext, pullRequest: number, ended: number[]): Promise<void> {
  const [record] = await recordedSweeps(github, pullRequest);
  if (!record || !isOpen(record) || !ended.includes(record.runId)) return;
  await publish(github, pullRequest, { record: { ...record, state: 'cancelled' }, text: RUN_MESSAGES.cancelled });
}

/** Cancels the pull request's sweeps that began before this run, and waits for their end. A push's is never cancelled. */
export async function supersede(context: GitHubContext, pull: PullRequest, records: RunRecord[]): Promise<void> {
  const { github } = context;
  const older = await olderRuns(context, pull, records);
  if (older.length === 0) return;
  context.log.info(`Cancelling ${pluralize(older.length, 'older run')}: ${older.join(', ')}.`);
  await Promise.all(older.map((id) => endRun(github, id, context.log)));
  await withoutFailing(context, closeRecord(context, pull.number, older));
}
