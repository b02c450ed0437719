import { RUNS_VERSION, runsValidator, type RunRecord } from '#schemas/pull-requests/comment/runs.schema.ts';
import type { Bilingual } from '../../core/diagnostic.ts';
import { code, shortCommit, table } from '../../core/markdown.ts';
import { joinTexts } from '../../core/wording.ts';
import { runLink, type GitHub } from '../../ports/github.ts';
import { dataOf } from './body.ts';
import { stateOf, together } from './messages.ts';
import type { Content, Section } from './sections.schema.ts';
import type { Thread } from './store.ts';

export const MOST_RUNS = 10;
const COLUMNS = ['Name 名称', 'Commit 提交', 'State 状态', 'Results 结果'];

/** A run's state, and what there is to say about it. */
export interface Update {
  record: RunRecord;
  text: Bilingual;
  tables?: string[];
  merging?: Bilingual;
}

/** A run's id as a Markdown link. */
export const linkedRun = (github: GitHub, runId: number): string => `[${runId}](${runLink(github, runId)})`;

export const isOpen = ({ state }: RunRecord): boolean => ['dispatched', 'waiting', 'running'].includes(state);

/** Newest first. Data that this version can't read counts as no runs. */
export const runsIn = (section: Section | undefined): RunRecord[] => dataOf(section, runsValidator)?.runs ?? [];

/** The sweeps that a pull request's comment lists, newest first. */
export const recordedSweeps = async (thread: Thread): Promise<RunRecord[]> => runsIn((await thread.sections()).sweep);

function runHeading(github: GitHub, record: RunRecord): Bilingual {
  const { runId, attempt, trigger, head, name } = record;
  const title = trigger === 'targeted' ? { en: 'Targeted run', zh: '定向运行' } : { en: 'Sweep', zh: '扫描' };
  const words = stateOf(record);
  const facts: (Bilingual | false)[] = [
    { en: `Run ${linkedRun(github, runId)}`, zh: `运行 ${linkedRun(github, runId)}` },
    attempt > 1 && { en: `attempt ${attempt}`, zh: `第 ${attempt} 次尝试` },
    head !== undefined && { en: `commit ${shortCommit(head)}`, zh: `提交 ${shortCommit(head)}` },
    name !== undefined && { en: code(name), zh: code(name) },
    trigger === 'push' && { en: 'after the merge', zh: '合并之后' },
  ];
  const heading = {
    en: `### ${words.sign} ${title.en}: ${words.en}`,
    zh: `### ${words.sign} ${title.zh}：${words.zh}`,
  };
  return together(heading, joinTexts(facts, ' · ', ' · '));
}

function runTable(github: GitHub, heading: string, runs: RunRecord[]): string[] {
  const rows = runs
    .map((run) => ({ ...run, words: stateOf(run) }))
    .map(({ runId, name, head, words, links }) => [
      linkedRun(github, runId),
      name === undefined ? '' : code(name),
      head === undefined ? '' : shortCommit(head),
      `${words.sign} ${words.en} ${words.zh}`,
      [
        links?.performance && `[performance 性能](${links.performance})`,
        links?.accuracy && `[accuracy 准确率](${links.accuracy})`,
      ]
        .filter(Boolean)
        .join(' · '),
    ]);
  return rows.length > 0 ? [table([[heading, ...COLUMNS], ...rows])] : [];
}

/** A superseded sweep may no longer write to the comment, so it never records its own end. */
const asSuperseded = (run: RunRecord): RunRecord => (isOpen(run) ? { ...run, state: 'cancelled' } : run);

/** The section of sweeps or of targeted runs. It shows the updated run in full, and each other run as a table row. */
export function runsContent(github: GitHub, previous: Section | undefined, update: Update): Content | undefined {
  const { record, text, tables = [], merging } = update;
  const isTargeted = record.trigger === 'targeted';
  const known = runsIn(previous);
  // Targeted runs go on side by side, so their section has no writer that would keep an old attempt out.
  if (isTargeted && known.some(({ runId, attempt }) => runId === record.runId && attempt > record.attempt))
    return undefined;
  const kept = known.filter(({ runId }) => runId !== record.runId);
  const runs = [record, ...kept].sort((a, b) => b.runId - a.runId).slice(0, MOST_RUNS);
  const others = runs.filter((run) => run !== record);
  const otherRuns = isTargeted
    ? runTable(github, 'Other targeted run 其他定向运行', others)
    : runTable(github, 'Earlier sweep 此前的扫描', others.map(asSuperseded));
  return {
    ...together(runHeading(github, record), text),
    merging,
    isNews: true,
    tables: [...tables, ...otherRuns],
    data: { version: RUNS_VERSION, runs },
  };
}
