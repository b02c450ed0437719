import type { CheckOptions } from '../../check/command.ts';
import { openSettings } from '../../plan/open.ts';
import { policyOf } from '../../plan/policy.ts';
import type { PullRequest } from '../../ports/github.ts';
import type { Settings } from '../../project/settings/settings.schema.ts';
import type { GitHubContext } from '../context.ts';
import { baseTip } from '../pull-head.ts';
import { type SkipFacts } from './decision.ts';
import { clearedPlan, type Preflight } from './preflight.ts';

/** A pull request at one commit, with the settings of its base branch. */
export interface PullRequestRevision {
  pull: PullRequest;
  head: string;
  settings: Settings;
  options: CheckOptions & { base: string; labels: string[] };
}

export async function revisionOf(
  context: GitHubContext,
  pull: PullRequest,
  head: string,
): Promise<PullRequestRevision> {
  const { github } = context;
  const base = await baseTip(context, pull);
  const home = { pr: pull.number, repo: github.repo, server: github.server };
  const options = { base, head, settingsFrom: base, labels: pull.labels, ...home };
  return { pull, head, settings: openSettings(context, base), options };
}

export function skipFacts({ git }: GitHubContext, revision: PullRequestRevision, checked: Preflight): SkipFacts {
  const { pull, head, settings, options } = revision;
  return {
    checkPassed: clearedPlan(checked) !== undefined,
    hasPrimaryLabel: policyOf(options.labels, settings).label !== undefined,
    skippedAsDraft: pull.draft && !settings['pull-requests']['drafts-sweep'],
    skipAsked: git.messageOf(git.commitOf(head)).includes('[skip-sweep]'),
    fork: pull.fork,
  };
}
