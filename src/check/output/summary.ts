import { isError, type Bilingual, type Diagnostic, type Language } from '../../core/diagnostic.ts';
import { bilingualMarkdown, code, markdownMessage, paragraphs } from '../../core/markdown.ts';
import { STATUS_NAMES } from '../../core/names.ts';
import { inBothLanguages, joinTexts, pluralize } from '../../core/wording.ts';
import { costBasis, costSummary, costTables } from '../../plan/cost-text.ts';
import type { ConfigDiff } from '../../plan/diff/diff.ts';
import { diffPhrase } from '../../plan/diff/text.ts';
import { PATCHED, patchLines } from '../../plan/patched.ts';
import type { CheckReport } from '../command.ts';

const SEVERITY = {
  error: { en: 'Error', zh: '错误' },
  warning: { en: 'Warning', zh: '警告' },
  notice: { en: 'Notice', zh: '提醒' },
};
const WORDS = {
  en: {
    colon: ': ',
    see: 'See',
    hint: 'Hint',
    changes: 'What changed',
    cost: 'Cost',
    more: (count: number): string => `… and ${count} more`,
  },
  zh: {
    colon: '：',
    see: '参见',
    hint: '提示',
    changes: '变更内容',
    cost: '成本',
    more: (count: number): string => `……另有 ${count} 项`,
  },
} satisfies Record<Language, object>;

export function checkVerdict(diagnostics: Diagnostic[]): Bilingual {
  const counts = Object.entries({ error: '个错误', warning: '个警告', notice: '条提醒' }).map(([name, zh]) => {
    const { length } = diagnostics.filter(({ severity }) => severity === name);
    return length > 0 && { en: pluralize(length, name), zh: `${length} ${zh}` };
  });
  const { en, zh } = joinTexts(counts, ', ', '，');
  const [verdict, verdictZh] = diagnostics.some(isError) ? ['failed', '未通过'] : ['passed', '已通过'];
  return { en: `The check ${verdict}${en && `: ${en}`}.`, zh: `检查${verdictZh}${zh && `：${zh}`}。` };
}

function findingItem(diagnostic: Diagnostic, language: Language): string {
  const { severity, rule, place, message: text, related = [], hint } = diagnostic;
  const words = WORDS[language];
  return [
    `**${SEVERITY[severity][language]}** ${code(rule)} ${code(`${place.file}:${place.line}`)}${words.colon}${markdownMessage(text[language])}`,
    ...related.map(({ file, line }) => `${words.see} ${code(`${file}:${line}`)}`),
    ...(hint ? [`${words.hint}${words.colon}${markdownMessage(hint[language])}`] : []),
  ].join('\n  - ');
}

const diffItem = (diff: ConfigDiff, language: Language): string =>
  code(diff.config) + WORDS[language].colon + markdownMessage(diffPhrase(diff)[language]);

/** The findings, the changes and the patches as Markdown. Lists stop after `most` items. */
export function checkFindings({ diagnostics, diff, plan }: CheckReport, most: number): Bilingual {
  const patches = plan ? patchLines(plan) : [];
  return inBothLanguages((language) => {
    const words = WORDS[language];
    const list = <T>(items: T[], write: (item: T, language: Language) => string): string => {
      const shown = items.slice(0, most).map((item) => write(item, language));
      if (items.length > most) shown.push(words.more(items.length - most));
      return shown.map((item) => `- ${item}`).join('\n');
    };
    return paragraphs(
      list(diagnostics, findingItem),
      diff.configs.length > 0 && `**${words.changes}**`,
      list(diff.configs, diffItem),
      patches.length > 0 && `**${PATCHED[language]}**`,
      list(patches, (line) => markdownMessage(line[language])),
    );
  });
}

/** GitHub refuses a step summary above 1 MiB. */
const LARGEST_SUMMARY = 1_000_000;

export function checkSummary(checked: CheckReport, most = 2048): string {
  const { diagnostics, plan } = checked;
  const costed = plan?.jobs.length ? plan : undefined;
  const findings = checkFindings(checked, most);
  const text = inBothLanguages((language) => {
    const words = WORDS[language];
    return paragraphs(
      `${diagnostics.some(isError) ? '❌' : '✅'} ${checkVerdict(diagnostics)[language]}`,
      findings[language],
      costed && `**${words.cost}**${words.colon}${costSummary(costed.cost)[language]} ${costBasis(costed, language)}`,
    );
  });
  const tables = costed ? costTables(costed.cost) : [];
  const summary = `${paragraphs(`## ${STATUS_NAMES.check}`, bilingualMarkdown(text), ...tables)}\n`;
  if (Buffer.byteLength(summary) <= LARGEST_SUMMARY || most === 0) return summary;
  return checkSummary(checked, Math.floor(most / 2));
}
