import { RUNS_VERSION, runsValidator, type RunRecord } from '#schemas/pull-requests/comment/runs.schema.ts';
import type { Bilingual } from '../../core/diagnostic.ts';
import { code, table } from '../../core/markdown.ts';
import { joinTexts } from '../../core/wording.ts';
import { STATES, together } from './messages.ts';
import type { Content, Section } from './sections.schema.ts';

const MOST_RUNS = 10;
const COLUMNS = ['Name 名称', 'Commit 提交', 'State 状态', 'Results 结果'];

/** A run's state, and what there is to say about it. */
export interface Update {
  record: RunRecord;
  text: Bilingual;
  tables?: string[];
}

/** A run's id as a Markdown link. */
export type RunLinker = (runId: number) => string;

export const isOpen = ({ state }: RunRecord): boolean => ['dispatched', 'waiting', 'running'].includes(state);

/** Newest first. Data that this version can't read counts as no runs. */
export function runsIn(section: Section | undefined): RunRecord[] {
  const data = section?.data;
  return runsValidator.errorsOf(data).length === 0 ? (data as { runs: RunRecord[] }).runs : [];
}

function runsWith(previous: Section | undefined, record: RunRecord): RunRecord[] {
  const others = runsIn(previous).filter(({ runId }) => runId !== record.runId);
  return [record, ...others].sort((a, b) => b.runId - a.runId).slice(0, MOST_RUNS);
}

function opening(
  title: Bilingual,
  { runId, attempt, state, trigger, head, name }: RunRecord,
  link: RunLinker,
): Bilingual {
  const words = STATES[state];
  const facts: (Bilingual | false)[] = [
    { en: `Run ${link(runId)}`, zh: `运行 ${link(runId)}` },
    attempt > 1 && { en: `attempt ${attempt}`, zh: `第 ${attempt} 次尝试` },
    head !== undefined && { en: `commit ${code(head.slice(0, 7))}`, zh: `提交 ${code(head.slice(0, 7))}` },
    name !== undefined && { en: code(name), zh: code(name) },
    trigger === 'push' && { en: 'after the merge', zh: '合并之后' },
  ];
  const heading = {
    en: `### ${words.sign} ${title.en}: ${words.en}`,
    zh: `### ${words.sign} ${title.zh}：${words.zh}`,
  };
  return together(heading, joinTexts(facts, ' · ', ' · '));
}

function runTable(heading: string, runs: RunRecord[], link: RunLinker): string[] {
  const rows = runs.map(({ runId, name, head, state, links }) => [
    link(runId),
    name === undefined ? '' : code(name),
    head === undefined ? '' : code(head.slice(0, 7)),
    `${STATES[state].sign} ${STATES[state].en} ${STATES[state].zh}`,
    [
      links?.performance && `[performance 性能](${links.performance})`,
      links?.accuracy && `[accuracy 准确率](${links.accuracy})`,
    ]
      .filter(Boolean)
      .join(' · '),
  ]);
  return rows.length > 0 ? [table([[heading, ...COLUMNS], ...rows])] : [];
}

export function sweepContent(
  previous: Section | undefined,
  { record, text, tables = [] }: Update,
  link: RunLinker,
): Content {
  const runs = runsWith(previous, record);
  // A sweep that was replaced may no longer write here, so it never gets to say that it ended.
  const earlier = runs
    .filter((run) => run !== record)
    .map((run) => (isOpen(run) ? { ...run, state: 'cancelled' as const } : run));
  return {
    ...together(opening({ en: 'Sweep', zh: '扫描' }, record, link), text),
    tables: [...tables, ...runTable('Earlier sweep 此前的扫描', earlier, link)],
    data: { version: RUNS_VERSION, runs },
  };
}

/** Targeted runs go on side by side: the one with the latest news is shown in full, and the others as a row each. */
export function targetedContent(
  previous: Section | undefined,
  { record, text, tables = [] }: Update,
  link: RunLinker,
): Content | undefined {
  if (runsIn(previous).some(({ runId, attempt }) => runId === record.runId && attempt > record.attempt))
    return undefined;
  const runs = runsWith(previous, record);
  const others = runs.filter((run) => run !== record);
  return {
    ...together(opening({ en: 'Targeted run', zh: '定向运行' }, record, link), text),
    tables: [...tables, ...runTable('Other targeted run 其他定向运行', others, link)],
    data: { version: RUNS_VERSION, runs },
  };
}
