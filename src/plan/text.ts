import type { Language } from '../core/diagnostic.ts';
import { paragraphs } from '../core/markdown.ts';
import { columns } from '../core/terminal.ts';
import { costBasis, costColumns, costSummary } from './cost-text.ts';
import type { Plan } from './plan.schema.ts';

const WORDS = {
  en: {
    noEntry: 'No jobs: the change adds no changelog entry.',
    noJobs: 'No jobs are selected.',
    headings: ['Job', 'Runner', 'Nodes', 'GPUs'],
  },
  zh: {
    noEntry: '没有任务：本次变更没有新增变更日志条目。',
    noJobs: '没有选中任何任务。',
    headings: ['任务', 'Runner', '节点', 'GPU'],
  },
};

export function planText(plan: Plan, language: Language): string {
  const words = WORDS[language];
  if (plan.jobs.length === 0) {
    const addsNoEntry = plan.base !== null && plan.entries.length === 0;
    return addsNoEntry ? words.noEntry : words.noJobs;
  }
  const jobs = plan.jobs.map(({ id, name, row, nodes, gpus }) => [
    id === plan.canary ? `${name} (canary)` : name,
    row.runner,
    String(nodes),
    String(gpus),
  ]);
  return paragraphs(
    columns([words.headings, ...jobs], 'llrr'),
    ...costColumns(plan.cost, language),
    `${costSummary(plan.cost)[language]}\n${costBasis(plan, language)}`,
  );
}
