import { paragraphs } from '../core/markdown.ts';
import { columns } from '../core/terminal.ts';
import { costBasis, costColumns, costSummary } from './cost-text.ts';
import type { Plan } from './plan.schema.ts';

export function planText(plan: Plan): string {
  if (plan.jobs.length === 0) {
    const addsNoEntry = plan.base !== null && plan.entries.length === 0;
    return addsNoEntry ? 'No jobs: the change adds no changelog entry.' : 'No jobs are selected.';
  }
  const jobs = plan.jobs.map(({ id, name, row, nodes, gpus }) => [
    id === plan.canary ? `${name} (canary)` : name,
    row.runner,
    String(nodes),
    String(gpus),
  ]);
  return paragraphs(
    columns([['Job', 'Runner', 'Nodes', 'GPUs'], ...jobs], 'llrr'),
    ...costColumns(plan.cost),
    `${costSummary(plan.cost).en}\n${costBasis(plan, 'en')}`,
  );
}
