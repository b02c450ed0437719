import { checkMarkdown, type Checked } from '../../check/output/summary.ts';
import type { Text } from '../../core/diagnostic.ts';
import { code } from '../../core/markdown.ts';
import { queueWarnings } from '../../plan/limits.ts';
import { asMarkdown, nextStep, together } from '../comment/messages.ts';
import type { Content } from '../comment/sections.schema.ts';
import type { Hold } from './decision.ts';
import { HOLDS, NO_SWEEP_NEEDED } from './messages.ts';

/** The summary of the check-changelog job has the whole lists. */
const MOST_ITEMS = 15;

export interface CheckNews extends Checked {
  head: string;
  /** What keeps a sweep from starting, though no rule is broken. */
  obstacle?: Text;
  hold?: Hold;
}

const signed = (sign: string, text: Text): Text => {
  const { en, zh } = asMarkdown(text);
  return { en: `${sign} ${en}`, zh: `${sign} ${zh}` };
};

function wayForward({ hold, plan, head }: CheckNews): Text | undefined {
  if (hold === undefined) return undefined;
  if (hold !== 'check-failed' && plan?.jobs.length === 0) return nextStep(NO_SWEEP_NEEDED);
  return nextStep(HOLDS[hold]({ head, primaryLabels: Object.keys(plan?.settings.labels.primary ?? {}) }));
}

export function checkContent(news: CheckNews): Content {
  const { head, obstacle, plan } = news;
  const { tables, ...findings } = checkMarkdown(news, MOST_ITEMS);
  const commit = code(head.slice(0, 7));
  return {
    ...together(
      { en: `### Checked ${commit}`, zh: `### 已检查 ${commit}` },
      findings,
      obstacle && signed('❌', { en: `No sweep can start: ${obstacle.en}`, zh: `无法启动扫描：${obstacle.zh}` }),
      ...(plan && !obstacle ? queueWarnings(plan) : []).map((warning) => signed('⚠️', warning)),
      wayForward(news),
    ),
    tables: tables === '' ? [] : tables.split('\n\n'),
  };
}
