import { InputError } from '../../core/failures.ts';
import type { GitHub, PullRequest, WorkflowRun } from '../../ports/github.ts';
import type { GitHubContext } from '../context.ts';
import { awaitEnd } from '../end-run.ts';
import { queuedPull } from '../event-change.ts';
import { reuseOnPullRequest } from '../reuse/status.ts';
import { signOffStatus, verifySignOff } from '../sign-off/verify.ts';
import { commentOnCheck } from '../sweep/check-comment.ts';
import { sweptPull } from '../workflows.ts';

/** Only GitHub's own record of the run counts. A run for an old head is ignored, since a newer run follows. */
async function pullsOf(github: GitHub, { event, title, head }: WorkflowRun): Promise<PullRequest[]> {
  const swept = event === 'workflow_dispatch' ? sweptPull(title) : undefined;
  if (swept !== undefined) return [await github.pulls.get(swept)].filter(({ state }) => state === 'open');
  if (event !== 'pull_request' || head.repo === undefined || head.ref === undefined) return [];
  // A fork's run names no pull request.
  const found = await github.pulls.list({ state: 'open', head: `${head.repo.split('/')[0]}:${head.ref}` });
  return found.filter((pull) => pull.head.repo === head.repo && pull.head.sha === head.sha);
}

/** A required status is also required of the merge queue's commit, which no one can sign. */
async function carryIntoQueue(github: GitHub, { head }: WorkflowRun): Promise<void> {
  const number = queuedPull(head.ref ?? '');
  const pull = number === undefined ? undefined : await github.pulls.get(number);
  const status = pull && (await signOffStatus(github, pull.head.sha));
  if (status) await github.commits.setStatus(head.sha, status);
}

/** Does the work on a run's pull request that needs write permission, or that must wait until the run has ended. */
export async function followUp(context: GitHubContext, runId: number): Promise<void> {
  const { github, log } = context;
  const run = await github.runs.get(runId);
  if (!run) throw new InputError(`${github.repo} has no run ${runId}`);
  if (run.event === 'merge_group') return carryIntoQueue(github, run);
  if (run.event === 'workflow_dispatch' && !(await awaitEnd(github, runId))) log.warning(`run ${runId} has not ended`);
  const pulls = await pullsOf(github, run);
  if (pulls.length === 0) log.info(`Run ${runId} is not for the head of an open pull request.`);
  for (const pull of pulls) {
    if (pull.fork && run.event === 'pull_request') await commentOnCheck(context, pull.number);
    const signOff = await verifySignOff(context, pull);
    const { status } = await reuseOnPullRequest(context, pull);
    log.info(`#${pull.number}: sign-off ${signOff?.state ?? 'not needed'}, reuse ${status}.`);
  }
}
