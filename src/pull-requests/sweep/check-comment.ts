import type { CheckOptions } from '../../check/command.ts';
import { checkMarkdown } from '../../check/output/summary.ts';
import type { Bilingual } from '../../core/diagnostic.ts';
import { code } from '../../core/markdown.ts';
import { joinTexts } from '../../core/wording.ts';
import { queueWarnings } from '../../plan/limits.ts';
import { openSettings } from '../../plan/open.ts';
import { policyOf } from '../../plan/policy.ts';
import type { GitHub, PullRequest } from '../../ports/github.ts';
import type { Settings } from '../../project/settings/settings.schema.ts';
import { asMarkdown, nextStep, together } from '../comment/messages.ts';
import type { Content } from '../comment/sections.schema.ts';
import { writeSection } from '../comment/store.ts';
import type { GitHubContext } from '../context.ts';
import { baseTip } from '../pull-head.ts';
import { skipReasonOf, type SkipFacts, type SkipReason } from './decision.ts';
import { NO_SWEEP_NEEDED, SKIP_MESSAGES } from './messages.ts';
import { clearedPlan, preflightChange, type Preflight } from './preflight.ts';

/** The summary of the check-changelog job has the whole lists. */
const MOST_ITEMS = 15;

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
  const base = await baseTip(github, pull);
  const home = { pr: pull.number, repo: github.repo, server: github.server };
  const options = { base, head, settingsFrom: base, labels: pull.labels, ...home };
  return { pull, head, settings: openSettings(context, base), options };
}

export async function skipFacts(github: GitHub, revision: PullRequestRevision, checked: Preflight): Promise<SkipFacts> {
  const { pull, head, settings, options } = revision;
  return {
    checkPassed: clearedPlan(checked) !== undefined,
    hasPrimaryLabel: policyOf(options.labels, settings).label !== undefined,
    skippedAsDraft: pull.draft && !settings['pull-requests']['drafts-sweep'],
    skipAsked: (await github.commits.get(head))?.message.includes('[skip-sweep]') ?? false,
    fork: pull.fork,
  };
}

const withIcon = (sign: string, text: Bilingual): Bilingual =>
  joinTexts([{ en: sign, zh: sign }, asMarkdown(text)], ' ', ' ');

function nextStepOf({ plan }: Preflight, head: string, skipReason?: SkipReason): Bilingual | undefined {
  if (skipReason === undefined) return undefined;
  if (skipReason !== 'check-failed' && plan?.jobs.length === 0) return nextStep(NO_SWEEP_NEEDED);
  return nextStep(SKIP_MESSAGES[skipReason]({ head, primaryLabels: Object.keys(plan?.settings.labels.primary ?? {}) }));
}

function checkContent(checked: Preflight, head: string, skipReason?: SkipReason): Content {
  const { blocker, plan } = checked;
  const { tables, ...findings } = checkMarkdown(checked, MOST_ITEMS);
  const commit = code(head.slice(0, 7));
  return {
    ...together(
      { en: `### Checked ${commit}`, zh: `### 已检查 ${commit}` },
      findings,
      blocker && withIcon('❌', { en: `No sweep can start: ${blocker.en}`, zh: `无法启动扫描：${blocker.zh}` }),
      ...(plan && !blocker ? queueWarnings(plan) : []).map((warning) => withIcon('⚠️', warning)),
      nextStepOf(checked, head, skipReason),
    ),
    tables: tables === '' ? [] : tables.split('\n\n'),
  };
}

export async function writeCheck(
  { github, run }: GitHubContext,
  { pull, head }: PullRequestRevision,
  checked: Preflight,
  skipReason?: SkipReason,
): Promise<void> {
  const content = checkContent(checked, head, skipReason);
  await writeSection(github, { pullRequest: pull.number, section: 'check', writer: run, content });
}

/** Checks a pull request's present head as git objects, and writes the comment's check section. It starts nothing. */
export async function commentOnCheck(context: GitHubContext, pr: number): Promise<void> {
  const { github } = context;
  const pull = await github.pulls.get(pr);
  const revision = await revisionOf(context, pull, pull.head.sha);
  const checked = await preflightChange(context, revision.options);
  await writeCheck(context, revision, checked, skipReasonOf(await skipFacts(github, revision, checked)));
}
