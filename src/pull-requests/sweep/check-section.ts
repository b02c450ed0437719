import type { CheckReport } from '../../check/command.ts';
import { checkMarkdown } from '../../check/output/summary.ts';
import type { Bilingual } from '../../core/diagnostic.ts';
import { code } from '../../core/markdown.ts';
import { joinTexts } from '../../core/wording.ts';
import { queueWarnings } from '../../plan/limits.ts';
import { asMarkdown, nextStep, together } from '../comment/messages.ts';
import type { Content } from '../comment/sections.schema.ts';
import type { SkipReason } from './decision.ts';
import { NO_SWEEP_NEEDED, SKIP_MESSAGES } from './messages.ts';

/** The summary of the check-changelog job has the whole lists. */
const MOST_ITEMS = 15;

export interface CheckSectionFacts extends CheckReport {
  head: string;
  /** What keeps a sweep from starting, though no rule is broken. */
  blocker?: Bilingual;
  skipReason?: SkipReason;
}

const signed = (sign: string, text: Bilingual): Bilingual =>
  joinTexts([{ en: sign, zh: sign }, asMarkdown(text)], ' ', ' ');

function nextStepOf({ skipReason, plan, head }: CheckSectionFacts): Bilingual | undefined {
  if (skipReason === undefined) return undefined;
  if (skipReason !== 'check-failed' && plan?.jobs.length === 0) return nextStep(NO_SWEEP_NEEDED);
  return nextStep(SKIP_MESSAGES[skipReason]({ head, primaryLabels: Object.keys(plan?.settings.labels.primary ?? {}) }));
}

export function checkContent(news: CheckSectionFacts): Content {
  const { head, blocker, plan } = news;
  const { tables, ...findings } = checkMarkdown(news, MOST_ITEMS);
  const commit = code(head.slice(0, 7));
  return {
    ...together(
      { en: `### Checked ${commit}`, zh: `### 已检查 ${commit}` },
      findings,
      blocker && signed('❌', { en: `No sweep can start: ${blocker.en}`, zh: `无法启动扫描：${blocker.zh}` }),
      ...(plan && !blocker ? queueWarnings(plan) : []).map((warning) => signed('⚠️', warning)),
      nextStepOf(news),
    ),
    tables: tables === '' ? [] : tables.split('\n\n'),
  };
}
