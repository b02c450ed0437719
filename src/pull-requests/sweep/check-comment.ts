import { checkFindings, checkVerdict } from '../../check/output/summary.ts';
import type { Bilingual } from '../../core/diagnostic.ts';
import { shortCommit } from '../../core/markdown.ts';
import { inBothLanguages, joinTexts } from '../../core/wording.ts';
import { costBasis, costSummary, costTables } from '../../plan/cost-text.ts';
import { queueWarnings } from '../../plan/limits.ts';
import type { PullRequest } from '../../ports/github.ts';
import { asMarkdown, nextStep, together } from '../comment/messages.ts';
import { recordedSweeps } from '../comment/run-sections.ts';
import type { SectionWrite, Thread } from '../comment/store.ts';
import type { GitHubContext } from '../context.ts';
import { skipReasonOf, type SkipReason } from './decision.ts';
import { NO_SWEEP_NEEDED, SKIP_MESSAGES } from './messages.ts';
import { clearedPlan, preflightChange, type Preflight } from './preflight.ts';
import { revisionOf, skipFacts } from './revision.ts';

/** The summary of the check-changelog job has the whole lists. */
const MOST_ITEMS = 15;

const withIcon = (sign: string, text: Bilingual): Bilingual =>
  joinTexts([{ en: sign, zh: sign }, asMarkdown(text)], ' ', ' ');

function nextStepOf({ plan }: Preflight, head: string, skipReason?: SkipReason): Bilingual | undefined {
  if (skipReason === undefined) return undefined;
  if (skipReason !== 'check-failed' && plan?.jobs.length === 0) return nextStep(NO_SWEEP_NEEDED);
  return nextStep(SKIP_MESSAGES[skipReason]({ head, primaryLabels: Object.keys(plan?.settings.labels.primary ?? {}) }));
}

export interface CheckState {
  /** Why no sweep starts. */
  skipReason?: SkipReason;
  /** The pull request has a sweep, so its label is chosen. */
  hasSweep: boolean;
}

/** A check that only lets a sweep start is no news, and leaves the cost to the sweep's section. */
export function checkWrite({ run }: GitHubContext, head: string, checked: Preflight, state: CheckState): SectionWrite {
  const { diagnostics, blocker, plan } = checked;
  const { skipReason, hasSweep } = state;
  const costed = plan?.jobs.length ? plan : undefined;
  const cost = costed && skipReason !== undefined && costSummary(costed.cost);
  const verdict = checkVerdict(diagnostics);
  const commit = shortCommit(head);
  const text = together(
    inBothLanguages((language) => `### ${clearedPlan(checked) ? '✅' : '❌'} ${verdict[language].slice(0, -1)}`),
    { en: `Commit ${commit}`, zh: `提交 ${commit}` },
    blocker && withIcon('❌', { en: `No sweep can start: ${blocker.en}`, zh: `无法启动扫描：${blocker.zh}` }),
    checkFindings(checked, MOST_ITEMS),
    cost && { en: `**Cost**: ${cost.en}`, zh: `**成本**：${cost.zh}` },
    ...(plan && !blocker ? queueWarnings(plan) : []).map((warning) => withIcon('⚠️', warning)),
    nextStepOf(checked, head, skipReason),
  );
  const tables = costed
    ? [
        ...costTables(hasSweep ? { ...costed.cost, labels: [] } : costed.cost),
        costBasis(costed, 'en'),
        costBasis(costed, 'zh'),
      ]
    : [];
  return { section: 'check', writer: run, content: { ...text, tables, isNews: skipReason !== undefined } };
}

/** Checks a fork's present head as git objects, and stages the comment's check section. It starts nothing. */
export async function stageCheck(context: GitHubContext, pull: PullRequest, thread: Thread): Promise<void> {
  const revision = await revisionOf(context, pull, pull.head.sha);
  const checked = await preflightChange(context, revision.options);
  const sweeps = await recordedSweeps(thread);
  // After `/sweep`, keep that run's check of this commit.
  if (sweeps.some(({ head, jobs }) => head === revision.head && jobs) && clearedPlan(checked)) return;
  const skipReason = skipReasonOf(skipFacts(context, revision, checked));
  thread.stage(checkWrite(context, revision.head, checked, { skipReason, hasSweep: sweeps.length > 0 }));
}
