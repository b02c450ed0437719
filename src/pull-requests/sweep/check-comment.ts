import type { CheckOptions } from '../../check/command.ts';
import { openSettings } from '../../plan/open.ts';
import { policyOf } from '../../plan/policy.ts';
import type { GitHub, PullRequest } from '../../ports/github.ts';
import type { Settings } from '../../project/settings/settings.schema.ts';
import { writeSection } from '../comment/store.ts';
import type { GitHubContext } from '../context.ts';
import { checkContent } from './check-section.ts';
import { skipReasonOf, type PullRequestFacts, type SkipReason } from './decision.ts';
import { clearedPlan, preflightChange, type Preflight } from './preflight.ts';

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
  const base = (await github.branches.tip(pull.base.ref)) ?? pull.base.sha;
  const home = { pr: pull.number, repo: github.repo, server: github.server };
  const options = { base, head, settingsFrom: base, labels: pull.labels, ...home };
  return { pull, head, settings: openSettings(context, base), options };
}

export async function skipFacts(
  github: GitHub,
  { pull, head, settings, options }: PullRequestRevision,
  checked: Preflight,
): Promise<Pick<PullRequestFacts, keyof Parameters<typeof skipReasonOf>[0]>> {
  return {
    checkPassed: clearedPlan(checked) !== undefined,
    hasPrimaryLabel: policyOf(options.labels, settings).label !== undefined,
    heldAsDraft: pull.draft && !settings['pull-requests']['drafts-sweep'],
    skipAsked: (await github.commits.get(head))?.message.includes('[skip-sweep]') ?? false,
    fork: pull.fork,
  };
}

export async function writeCheck(
  { github, run }: GitHubContext,
  { pull, head }: PullRequestRevision,
  checked: Preflight,
  skipReason?: SkipReason,
): Promise<void> {
  const content = checkContent({ ...checked, head, skipReason });
  await writeSection(github, { pullRequest: pull.number, section: 'check', writer: run, content });
}

/** Checks a pull request's present head as git objects, and writes the comment's check section. It starts nothing. */
export async function commentOnCheck(context: GitHubContext, pr: number): Promise<void> {
  const { github } = context;
  const pull = await github.pulls.get(pr);
  const revision = await revisionOf(context, pull, pull.head.sha);
  const checked = preflightChange(context, revision.options);
  await writeCheck(context, revision, checked, skipReasonOf(await skipFacts(github, revision, checked)));
}
