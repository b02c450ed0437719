import { FindingsError } from '../core/failures.ts';
import { planAddedEntries } from '../plan/command.ts';
import { openSettings } from '../plan/open.ts';
import type { Plan } from '../plan/plan.schema.ts';
import { policyOf } from '../plan/policy.ts';
import type { PullRequest } from '../ports/github.ts';
import type { Settings } from '../project/settings/settings.schema.ts';
import type { GitHubContext } from './context.ts';

/** A pull request's head beside its base branch, whose tip alone is trusted with settings and owners. */
export interface PullHead {
  head: string;
  tip: string;
  mergeBase: string;
  settings: Settings;
  /** The sweep that merging it would start. Undefined where findings keep it from being worked out. */
  mergePlan(): Plan | undefined;
}

export async function baseTip({ github, git }: GitHubContext, { base }: PullRequest): Promise<string> {
  return git.commitOf((await github.branches.tip(base.ref)) ?? base.sha);
}

export async function openPullHead(context: GitHubContext, pull: PullRequest): Promise<PullHead> {
  const [tip, head] = [await baseTip(context, pull), context.git.commitOf(pull.head.sha)];
  const settings = openSettings(context, tip);
  const mergePlan = (): Plan | undefined => {
    const policy = { allEvals: policyOf(pull.labels, settings).allEvals };
    try {
      return planAddedEntries(context, { base: tip, head, settingsFrom: tip, policy });
    } catch (error) {
      if (error instanceof FindingsError) return undefined;
      throw error;
    }
  };
  let planned: { plan: Plan | undefined } | undefined;
  const mergeBase = context.git.mergeBase(tip, head);
  return { head, tip, mergeBase, settings, mergePlan: () => (planned ??= { plan: mergePlan() }).plan };
}
