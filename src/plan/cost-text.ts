import type { Bilingual, Language } from '../core/diagnostic.ts';
import { code, table } from '../core/markdown.ts';
import { columns } from '../core/terminal.ts';
import { formatNumber, joinTexts, pluralize } from '../core/wording.ts';
import { ASSUMED_GPUS_PER_NODE } from './jobs.ts';
import type { Amount, Cost, Plan } from './plan.schema.ts';

function rangeOf({ gpuHours }: Amount): Bilingual {
  const [floor, ceiling] = [formatNumber(gpuHours.floor), formatNumber(gpuHours.ceiling)];
  return { en: `${floor} to ${ceiling} GPU-hours`, zh: `${floor} 至 ${ceiling} GPU 小时` };
}

export const savingText = (carried: Amount): Bilingual => ({
  en: `${pluralize(carried.jobs, 'unchanged job is', 'unchanged jobs are')} carried over, which saves ${rangeOf(carried).en}.`,
  zh: `${formatNumber(carried.jobs)} 个任务没有变化，沿用此前的结果，节省 ${rangeOf(carried).zh}。`,
});

export function costSummary({ total, carried }: Pick<Cost, 'total' | 'carried'>): Bilingual {
  const own = {
    en: `${formatNumber(total.benchmarkJobs)} benchmark + ${pluralize(total.evalJobs, 'eval job')}, ${rangeOf(total).en}.`,
    zh: `${formatNumber(total.benchmarkJobs)} 个基准测试任务和 ${formatNumber(total.evalJobs)} 个评测任务，${rangeOf(total).zh}。`,
  };
  return joinTexts([own, carried && savingText(carried)], ' ', '');
}

/** How the range was worked out, and which of its inputs no file states. */
export function costBasis({ cost: { assumed }, settings }: Plan, language: Language): string {
  const limit = settings.jobs['time-limit-minutes'];
  const perPoint = settings.cost['fixed-point-minutes'];
  const sentences: (Bilingual | false)[] = [
    {
      en: 'The floor counts the planned measuring time. The ceiling counts time limits, on all the GPUs that jobs hold.',
      zh: '下限按测量时长计算，上限按任务时限及任务占用的全部 GPU 计算。',
    },
    assumed.duration > 0 && {
      en: `No duration is set for ${pluralize(assumed.duration, 'job')}: the floor assumes ${perPoint} min a fixed point and 0 an eval.`,
      zh: `${assumed.duration} 个任务没有设定时长：下限假定每个固定序列测点 ${perPoint} 分钟，评测为 0。`,
    },
    assumed.timeLimit > 0 && {
      en: `No recipe sets a time limit for ${pluralize(assumed.timeLimit, 'job')}: the ceiling assumes ${limit} min.`,
      zh: `${assumed.timeLimit} 个任务没有配方规定的时限：上限假定为 ${limit} 分钟。`,
    },
    assumed.nodes > 0 && {
      en: `The node size of ${pluralize(assumed.nodes, 'job')} is unknown: ${ASSUMED_GPUS_PER_NODE} GPUs are assumed.`,
      zh: `${assumed.nodes} 个任务的节点规格未知：假定每节点 ${ASSUMED_GPUS_PER_NODE} 张 GPU。`,
    },
  ];
  return joinTexts(sentences, ' ', '')[language];
}

const HEADINGS: Bilingual[] = [
  { en: 'Benchmarks', zh: '基准测试' },
  { en: 'Evals', zh: '评测' },
  { en: 'Most nodes', zh: '最多节点' },
  { en: 'Most GPUs', zh: '最多 GPU' },
  { en: 'GPU-hours', zh: 'GPU 小时' },
];

function cells({ benchmarkJobs, evalJobs, nodes, gpus, gpuHours }: Amount, rangeSign: string): string[] {
  const range = [gpuHours.floor, gpuHours.ceiling].map(formatNumber).join(rangeSign);
  return [...[benchmarkJobs, evalJobs, nodes, gpus].map(formatNumber), range];
}

/** The tables per cluster and per label, each with the heading of its first column. An empty one is left out. */
function groups({ clusters, labels }: Cost): { first: Bilingual; rows: (Amount & { name: string })[] }[] {
  return [
    { first: { en: 'Cluster', zh: '集群' }, rows: clusters.map((row) => ({ ...row, name: row.cluster })) },
    { first: { en: 'Label', zh: '标签' }, rows: labels.map((row) => ({ ...row, name: row.label })) },
  ].filter(({ rows }) => rows.length > 0);
}

export function costColumns(cost: Cost, language: Language): string[] {
  return groups(cost).map(({ first, rows }) => {
    const body = rows.map((row) => [row.name, ...cells(row, { en: ' to ', zh: ' 至 ' }[language])]);
    return columns([[first, ...HEADINGS].map((heading) => heading[language]), ...body], 'lrrrrr');
  });
}

/** Markdown tables per cluster and per label. Their headings have both languages, so each table is shown only once. */
export function costTables(cost: Cost): string[] {
  return groups(cost).map(({ first, rows }) => {
    const body = rows.map((row) => [code(row.name), ...cells(row, '–')]);
    return table([[first, ...HEADINGS].map(({ en, zh }) => `${en} ${zh}`), ...body], 'lrrrrr');
  });
}
