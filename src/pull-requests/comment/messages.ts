import type { Bilingual } from '../../core/diagnostic.ts';
import { code, markdownMessage } from '../../core/markdown.ts';
import { joinTexts } from '../../core/wording.ts';
import type { RunRecord, RunState } from './runs.schema.ts';

const STATES: Record<RunState, Bilingual & { sign: string }> = {
  dispatched: { sign: '⏳', en: 'dispatched', zh: '已发起' },
  waiting: { sign: '⏳', en: 'waiting for capacity', zh: '等待集群空闲' },
  running: { sign: '⏳', en: 'running', zh: '运行中' },
  passed: { sign: '✅', en: 'passed', zh: '已通过' },
  failed: { sign: '❌', en: 'failed', zh: '失败' },
  cancelled: { sign: '⏹️', en: 'cancelled', zh: '已取消' },
  reused: { sign: '♻️', en: 'reused', zh: '已复用' },
  deferred: { sign: '⏸️', en: 'deferred', zh: '未启动（集群繁忙）' },
};

const MARKED = { sign: '⚠️', en: 'passed with marked points', zh: '已通过，但有测点被标记' };
const ACCEPTED = { sign: '⚠️', en: 'passed with accepted regressions', zh: '已通过，性能退化已确认接受' };

export const stateOf = ({ state, marked, accepted }: RunRecord): Bilingual & { sign: string } =>
  state === 'passed' && marked ? (accepted ? ACCEPTED : MARKED) : STATES[state];

export const nextStep = ({ en, zh }: Bilingual): Bilingual => ({
  en: `**Next step:** ${en}`,
  zh: `**下一步：** ${zh}`,
});

export const asMarkdown = ({ en, zh }: Bilingual): Bilingual => ({ en: markdownMessage(en), zh: markdownMessage(zh) });

/** Paragraphs in both languages. */
export const together = (...parts: (Bilingual | false | undefined)[]): Bilingual => joinTexts(parts, '\n\n', '\n\n');

export const listed = (names: string[]): Bilingual => ({
  en: names.map(code).join(', '),
  zh: names.map(code).join('、'),
});

const COMES_LATER = nextStep({ en: 'none; the results will appear here.', zh: '无需操作，结果会显示在这里。' });
const RE_RUN = nextStep({
  en: 'read the run’s log, fix the cause, and choose “Re-run failed jobs”.',
  zh: '查看本次运行的日志，解决问题后选择“Re-run failed jobs”。',
});

export interface ClosedGate {
  id: string;
  reason: Bilingual;
}

const GATE_FAILED = {
  en: 'The capacity gate failed with an error, so no job started.',
  zh: '容量门禁执行出错，因此没有启动任何任务。',
};

const STAGE_FAILURES = {
  plan: { en: 'The plan could not be saved, so no job started.', zh: '计划未能保存，因此没有启动任何任务。' },
  gate: GATE_FAILED,
  telemetry: GATE_FAILED,
  stage: { en: 'An image could not be staged, so no job started.', zh: '有镜像未能预置到集群，因此没有启动任何任务。' },
  report: { en: 'The jobs’ results could not be collected.', zh: '未能收集任务的结果。' },
  save: { en: 'The results could not be uploaded as artifacts.', zh: '结果未能作为产物上传。' },
  unknown: { en: 'The run ended without a report.', zh: '本次运行已结束，但没有留下报告。' },
} satisfies Record<string, Bilingual>;

const CAPACITY_GATE = { en: 'The capacity gate', zh: '容量门禁' };
const STAGE_NAMES = {
  plan: { en: 'Planning', zh: '生成计划' },
  gate: CAPACITY_GATE,
  telemetry: CAPACITY_GATE,
  stage: { en: 'Staging the images', zh: '镜像预置' },
};

/** What the comment says under a run's heading, where there is no report to show. */
export const RUN_MESSAGES = {
  dispatched: COMES_LATER,
  waiting(clusters: string[], size: Bilingual): Bilingual {
    const { en, zh } = listed(clusters);
    const gate = { en: `The capacity gate is waiting for room on ${en}.`, zh: `容量门禁正在等待 ${zh} 空闲。` };
    return together(size, gate, COMES_LATER);
  },
  running(canary: string | undefined, size: Bilingual): Bilingual {
    const first = canary !== undefined && {
      en: `The other jobs start once the canary, ${code(canary)}, has passed.`,
      zh: `canary 任务 ${code(canary)} 通过后，其余任务才会启动。`,
    };
    return together(size, first, COMES_LATER);
  },
  empty: { en: 'The change asks for no job, so there was nothing to run.', zh: '本次变更不涉及任何任务，无需运行。' },
  deferred(gates: ClosedGate[]): Bilingual {
    const each = (language: keyof Bilingual, colon: string): string =>
      gates.map(({ id, reason }) => `- ${code(id)}${colon}${markdownMessage(reason[language])}`).join('\n');
    return together(
      { en: 'The capacity gate stayed closed, so no job started.', zh: '容量门禁未放行，因此没有启动任何任务。' },
      { en: each('en', ': '), zh: each('zh', '：') },
      nextStep({ en: 'choose "Re-run failed jobs" to try again.', zh: '选择“Re-run failed jobs”即可重试。' }),
    );
  },
  stageFailed: (where: keyof typeof STAGE_FAILURES): Bilingual => together(STAGE_FAILURES[where], RE_RUN),
  timedOut(where: keyof typeof STAGE_NAMES): Bilingual {
    const { en, zh } = STAGE_NAMES[where];
    const why = {
      en: `${en} timed out or lost its runner, so no job started.`,
      zh: `${zh}超时或 runner 中途离线，因此没有启动任何任务。`,
    };
    return together(why, RE_RUN);
  },
  refused: (reason: Bilingual): Bilingual =>
    together({ en: 'No job started.', zh: '没有启动任何任务。' }, asMarkdown(reason)),
  cancelled: together(
    { en: 'The run was cancelled before it could report results.', zh: '本次运行在报告结果之前已被取消。' },
    nextStep({ en: 'start it again if its results are still wanted.', zh: '如果仍需要这些结果，请重新发起运行。' }),
  ),
  outdated: together(
    {
      en: 'Before the run began, the pull request was closed, got new commits or lost the label.',
      zh: '运行开始之前，PR 已关闭、有了新的提交或标签已被移除。',
    },
    nextStep({
      en: 'if no newer sweep has started, approve the current head with `/sweep SHA`.',
      zh: '如果没有更新的扫描，请用 `/sweep SHA` 批准当前的最新提交。',
    }),
  ),
  reused: (run: string): Bilingual => ({
    en: `The results of run ${run} cover these jobs, so they are not run again.`,
    zh: `运行 ${run} 的结果已覆盖这些任务，因此不再重复运行。`,
  }),
};
