import type { Bilingual } from '../../core/diagnostic.ts';
import { Failure } from '../../core/failures.ts';
import { openSettings } from '../../plan/open.ts';
import { policyOf } from '../../plan/policy.ts';
import type { Comment, PullRequest } from '../../ports/github.ts';
import { announceDispatch } from '../comment/announce.ts';
import { REFUSALS } from '../comment/refusals.ts';
import type { GitHubContext } from '../context.ts';
import { findRun, startRun } from '../dispatch/start.ts';
import { baseTip } from '../pull-head.ts';
import { sweepName } from '../workflows.ts';

/**
 * Dispatches the sweep of an approved commit, or gives the reason why not. Nothing of the commit is read here: the run
 * checks it, with the default branch's workflows and the base branch's settings.
 */
export async function approve(
  context: GitHubContext,
  pull: PullRequest,
  comment: Comment,
  sha: string,
): Promise<Bilingual | undefined> {
  const { github, log } = context;
  if (sha !== pull.head.sha) return REFUSALS.notHead(sha, pull.head.sha);
  const settings = openSettings(context, await baseTip(context, pull));
  const [usual] = Object.entries(settings.labels.primary).find(([, { canary, trim }]) => canary && !trim) ?? [];
  const label = policyOf(pull.labels, settings).label ?? usual;
  if (label === undefined) return REFUSALS.noLabel;

  // Named after the comment, so that a re-run of this workflow starts no second sweep.
  const dispatchId = `comment-${comment.id}`;
  if (await findRun(github, dispatchId, comment.createdAt)) return undefined;
  const inputs = { 'test-name': sweepName(pull.number), ref: sha, pr: pull.number, 'sweep-label': label };
  let runId;
  try {
    runId = await startRun(github, { inputs, dispatchId }, log);
  } catch (error) {
    if (error instanceof Failure) return REFUSALS.notStarted(error.message);
    throw error;
  }
  log.info(`Dispatched run ${runId} for ${sha}.`);
  await announceDispatch(github, { pullRequest: pull.number, runId, trigger: 'approval', head: sha, name: label });
  return undefined;
}
