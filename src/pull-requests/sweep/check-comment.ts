import type { CheckOptions } from '../../check/command.ts';
import { openSettings } from '../../plan/open.ts';
import { policyOf } from '../../plan/policy.ts';
import type { Context } from '../../ports/context.ts';
import type { GitHub, PullRequest } from '../../ports/github.ts';
import type { Settings } from '../../project/settings/settings.schema.ts';
import type { Step } from '../comment/announce.ts';
import type { Writer } from '../comment/sections.schema.ts';
import { writeSection } from '../comment/store.ts';
import { checkContent } from './check-section.ts';
import { holdOf, type Hold, type PullRequestFacts } from './decision.ts';
import { clearedPlan, vetChange, type Vetted } from './preflight.ts';

/** A pull request at one commit, with the settings of its base branch. */
export interface Subject {
  pull: PullRequest;
  head: string;
  settings: Settings;
  options: CheckOptions & { base: string; labels: string[] };
}

export async function subjectOf({ context, github }: Step, pull: PullRequest, head: string): Promise<Subject> {
  const base = (await github.branches.tip(pull.base.ref)) ?? pull.base.sha;
  const home = { pr: pull.number, repo: github.repo, server: github.server };
  const options = { base, head, settingsFrom: base, labels: pull.labels, ...home };
  return { pull, head, settings: openSettings(context, base), options };
}

export async function holdFacts(
  github: GitHub,
  { pull, head, settings, options }: Subject,
  vetted: Vetted,
): Promise<Pick<PullRequestFacts, keyof Parameters<typeof holdOf>[0]>> {
  return {
    checkPassed: clearedPlan(vetted) !== undefined,
    hasPrimaryLabel: policyOf(options.labels, settings).label !== undefined,
    heldAsDraft: pull.draft && !settings['pull-requests']['drafts-sweep'],
    skipAsked: (await github.commits.get(head))?.message.includes('[skip-sweep]') ?? false,
    fork: pull.fork,
  };
}

export async function writeCheck(
  { github, run }: Step,
  { pull, head }: Subject,
  vetted: Vetted,
  hold?: Hold,
): Promise<void> {
  const content = checkContent({ ...vetted, head, hold });
  await writeSection(github, { pullRequest: pull.number, section: 'check', writer: run, content });
}

/** Checks a pull request's present head as git objects, and writes the comment's check section. It starts nothing. */
export async function commentOnCheck(
  context: Context,
  github: GitHub,
  { pr, run }: { pr: number; run: Writer },
): Promise<void> {
  const step = { context, github, run };
  const pull = await github.pulls.get(pr);
  const subject = await subjectOf(step, pull, pull.head.sha);
  const vetted = vetChange(context, subject.options);
  await writeCheck(step, subject, vetted, holdOf(await holdFacts(github, subject, vetted)));
}
