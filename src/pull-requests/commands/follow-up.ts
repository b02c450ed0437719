import { InputError } from '../../core/failures.ts';
import type { GitHub, PullRequest, WorkflowRun } from '../../ports/github.ts';
import { Thread } from '../comment/store.ts';
import type { GitHubContext } from '../context.ts';
import { awaitEnd } from '../end-run.ts';
import { queuedPull } from '../event-change.ts';
import { reuseOnPullRequest } from '../reuse/status.ts';
import { signOffStatus, verifySignOff } from '../sign-off/verify.ts';
import { stageCheck } from '../sweep/check-comment.ts';
import { stageConflict } from '../sweep/conflict.ts';
import { mendSweep } from '../sweep/mend.ts';
import { reviewedPull, sweptPull } from '../workflows.ts';

/** Only GitHub's own record of the run counts. */
async function pullsOf(github: GitHub, { event, title, head, conclusion }: WorkflowRun): Promise<PullRequest[]> {
  const named =
    event === 'workflow_dispatch' ? sweptPull(title) : event === 'pull_request_review' && reviewedPull(title);
  if (named) return [await github.pulls.get(named)].filter(({ state }) => state === 'open');
  if (event !== 'pull_request' || head.repo === undefined || head.ref === undefined) return [];
  // A fork's run names no pull request.
  const found = await github.pulls.list({ state: 'open', head: `${head.repo.split('/')[0]}:${head.ref}` });
  // A newer run follows one for an old head. But a sweep that nothing cancelled may end long after that newer run.
  const outlasts = head.repo === github.repo && conclusion !== 'cancelled';
  return found.filter((pull) => pull.head.repo === head.repo && (pull.head.sha === head.sha || outlasts));
}

/** A required status is also required of the merge queue's commit, which no one can sign. */
async function carryIntoQueue(github: GitHub, { head }: WorkflowRun): Promise<void> {
  const number = queuedPull(head.ref ?? '');
  const pull = number === undefined ? undefined : await github.pulls.get(number);
  const status = pull && (await signOffStatus(github, pull.head.sha));
  if (status) await github.commits.setStatus(head.sha, status);
}

/** A dispatched sweep asks for its follow-up in its last step, so it may not have ended yet. */
export async function endedRun({ github, log }: GitHubContext, runId: number): Promise<WorkflowRun> {
  const run = await github.runs.get(runId);
  if (!run) throw new InputError(`${github.repo} has no run ${runId}`);
  if (run.event !== 'workflow_dispatch' || run.status === 'completed') return run;
  if (!(await awaitEnd(github, runId))) log.warning(`run ${runId} has not ended`);
  return (await github.runs.get(runId)) ?? run;
}

/** Does the work on a run's pull request that needs write permission, or that must wait until the run has ended. */
export async function followUp(context: GitHubContext, run: WorkflowRun): Promise<void> {
  const { github, log } = context;
  if (run.event === 'merge_group') return carryIntoQueue(github, run);
  const pulls = await pullsOf(github, run);
  if (pulls.length === 0) log.info(`Run ${run.id} is not for the head of an open pull request.`);
  for (const pull of pulls) {
    const thread = new Thread(github, pull.number);
    if (pull.fork && run.event === 'pull_request') await stageCheck(context, pull, thread);
    await stageConflict(context, pull, thread);
    await mendSweep(thread, run);
    const { status } = await reuseOnPullRequest(context, pull, thread);
    const signOff = await verifySignOff(context, pull, thread);
    await thread.save();
    log.info(`#${pull.number}: sign-off ${signOff?.state ?? 'not needed'}, reuse ${status}.`);
  }
}
