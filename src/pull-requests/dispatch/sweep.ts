import { dispatchWrite } from '../comment/announce.ts';
import { isOpen, recordedSweeps } from '../comment/run-sections.ts';
import type { Thread } from '../comment/store.ts';
import type { GitHubContext } from '../context.ts';
import type { SweepOrder } from '../sweep/preflight.ts';
import { LABEL_DISPATCH_PREFIX, sweepName } from '../workflows.ts';
import { startRun } from './start.ts';

/** Starts a pull request's sweep with the default branch's workflows, and stages the section that says so. */
export async function dispatchSweep(
  { github, log }: GitHubContext,
  thread: Thread,
  { head, label, carryOver }: SweepOrder,
  dispatchId: string,
): Promise<void> {
  const pr = thread.pullRequest;
  const inputs = { 'test-name': sweepName(pr), ref: head, pr, 'sweep-label': label, 'carry-over': carryOver };
  const runId = await startRun(github, { inputs, dispatchId }, log);
  log.info(`Dispatched run ${runId} for ${head}.`);
  // A commit that /sweep names is not checked yet, so its run may fail and cancel nothing. A running sweep therefore
  // keeps its section. A label's run has passed the check already.
  const [latest] = await recordedSweeps(thread);
  if (latest && isOpen(latest) && !dispatchId.startsWith(LABEL_DISPATCH_PREFIX)) return;
  thread.stage(dispatchWrite(github, { runId, trigger: 'approval', head, name: label }));
}
