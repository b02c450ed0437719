import { WORKFLOW_FILES } from '../../core/names.ts';
import { pluralize } from '../../core/wording.ts';
import type { PullRequest, WorkflowRun } from '../../ports/github.ts';
import { runWrite } from '../comment/announce.ts';
import { RUN_MESSAGES } from '../comment/messages.ts';
import { isOpen, recordedSweeps } from '../comment/run-sections.ts';
import type { RunRecord } from '../comment/runs.schema.ts';
import type { Thread } from '../comment/store.ts';
import type { GitHubContext } from '../context.ts';
import { endRun, hasNoJobs } from '../end-run.ts';

const RUNS_LISTED = 100;

/** The runs that labels and pushes have started. Only this listing has those that are still planning. */
async function labelledRuns({ github, run }: GitHubContext, pull: PullRequest): Promise<WorkflowRun[]> {
  const listed = await github.runs.list({ event: 'pull_request', branch: pull.head.ref, limit: RUNS_LISTED });
  // The workflow file may have been renamed, so take its name from this run where possible.
  const workflow = listed.find(({ id }) => id === run.runId)?.path.replace(/.*\//, '') ?? WORKFLOW_FILES.sweep;
  return listed.filter(
    ({ path, head, pullRequests }) =>
      path.endsWith(`/${workflow}`) &&
      head.repo === pull.head.repo &&
      (pullRequests.length === 0 || pullRequests.includes(pull.number)),
  );
}

/** Only the comment knows of dispatched sweeps. Of those that it lists as ended, the newest may have been re-run. */
async function olderRuns(context: GitHubContext, listed: WorkflowRun[], records: RunRecord[]): Promise<number[]> {
  const { github, run: own } = context;
  const earlier = records.filter(({ runId, trigger }) => runId < own.runId && trigger !== 'push');
  const runs: (WorkflowRun | undefined)[] = [...listed];
  for (const { runId } of earlier.filter((record, index) => index === 0 || isOpen(record)))
    if (!listed.some(({ id }) => id === runId)) runs.push(await github.runs.get(runId));
  const older: number[] = [];
  for (const run of runs)
    if (run && run.id < own.runId && run.status !== 'completed' && !(await hasNoJobs(github, run))) older.push(run.id);
  return older;
}

/**
 * Cancels the pull request's sweeps that began before this run, and waits for their end. A push's is never cancelled.
 * `recordedOnly` spares the runs that only dispatch, one of which has started this run.
 */
export async function supersede(
  context: GitHubContext,
  pull: PullRequest,
  thread: Thread,
  recordedOnly = false,
): Promise<void> {
  const { github, log } = context;
  const records = await recordedSweeps(thread);
  const older = await olderRuns(context, recordedOnly ? [] : await labelledRuns(context, pull), records);
  if (older.length === 0) return;
  log.info(`Cancelling ${pluralize(older.length, 'older run')}: ${older.join(', ')}.`);
  await Promise.all(older.map((id) => endRun(github, id, log)));
  // A run that was stopped before its report job would stay "running" in the comment for ever.
  thread.forget();
  const [record] = await recordedSweeps(thread);
  if (record && isOpen(record) && older.includes(record.runId))
    thread.stage(runWrite(github, { record: { ...record, state: 'cancelled' }, text: RUN_MESSAGES.cancelled }));
}
