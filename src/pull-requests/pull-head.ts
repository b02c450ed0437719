import { FindingsError, toResult, type Result } from '../core/failures.ts';
import { planAddedEntries } from '../plan/command.ts';
import { openSettings } from '../plan/open.ts';
import type { Plan } from '../plan/plan.schema.ts';
import { policyOf } from '../plan/policy.ts';
import type { PullRequest } from '../ports/github.ts';
import type { Settings } from '../project/settings/settings.schema.ts';
import type { GitHubContext } from './context.ts';

/** A pull request's head and its base branch. Settings and owners are read only from the base branch's tip. */
export interface PullHead {
  head: string;
  tip: string;
  mergeBase: string;
  settings: Settings;
  /** The sweep that merging it would start. Undefined when errors prevent planning. */
  mergePlan(): Plan | undefined;
}

/** The current tip of a pull request's base branch, or its last known commit if the branch was deleted. */
export async function baseTip(
  { git, github }: Pick<GitHubContext, 'git' | 'github'>,
  { base }: PullRequest,
): Promise<string> {
  // Asking git does not count against the API's rate limit.
  return git.remote.tip(base.ref) ?? (await github.branches.tip(base.ref)) ?? base.sha;
}

export async function openPullHead(context: GitHubContext, pull: PullRequest): Promise<PullHead> {
  const tip = context.git.commitOf(await baseTip(context, pull));
  const head = context.git.commitOf(pull.head.sha);
  const settings = openSettings(context, tip);
  const { allEvals } = policyOf(pull.labels, settings);
  const options = { base: tip, head, settingsFrom: tip, policy: { allEvals } };
  let planned: Result<Plan, FindingsError> | undefined;
  const mergePlan = (): Plan | undefined =>
    (planned ??= toResult(FindingsError, () => planAddedEntries(context, options))).value;
  return { head, tip, mergeBase: context.git.mergeBase(tip, head), settings, mergePlan };
}
