import type { Bilingual } from '../../core/diagnostic.ts';
import { formatNumber, joinTexts } from '../../core/wording.ts';
import type { SlurmJob } from '../slurm/states.ts';

/** How a launch ended, before its results are looked at. */
export type LaunchExit =
  | { verdict: 'passed' }
  | {
      verdict: 'failed' | 'cancelled';
      reason: Bilingual;
      slurmState?: string;
      exitCode?: number;
      /** Set if the cause is already known, so that the log need not be searched for it. */
      blocker?: 'slurm-refused' | 'workspace-unseen' | 'node-failure';
    };

export const PASSED: LaunchExit = { verdict: 'passed' };

const failed = (en: string, zh: string): LaunchExit & { verdict: 'failed' } => ({
  verdict: 'failed',
  reason: { en, zh },
});

export const STOPS = {
  interrupted: { en: 'the run was interrupted', zh: '运行被中断' },
  unfinished: { en: 'the run has not recorded a result for this job', zh: '该任务尚无结果' },
  killed: { en: 'its run was killed', zh: '所属的运行被强制终止' },
  failFast: { en: 'another job failed, and the sweep is fail-fast', zh: '其他任务失败，且本次扫描启用了 fail-fast' },
  canary: { en: 'the canary did not pass', zh: 'canary 任务未通过' },
} satisfies Record<string, Bilingual>;

export function exited(program: string, code: number | null, signal: string | null): LaunchExit {
  if (code === 0) return PASSED;
  if (code === null) return failed(`${program} was killed by ${signal}`, `${program} 被信号 ${signal} 终止`);
  return { ...failed(`${program} exited with code ${code}`, `${program} 退出，退出码为 ${code}`), exitCode: code };
}

export const timedOut = (minutes: number): LaunchExit => ({
  ...failed(`it did not end within ${formatNumber(minutes)} min`, `未在 ${formatNumber(minutes)} 分钟内结束`),
  slurmState: 'TIMEOUT',
});

export const wentSilent = (minutes: number): LaunchExit => ({
  ...failed(
    `its logs did not grow for ${formatNumber(minutes)} min`,
    `日志已有 ${formatNumber(minutes)} 分钟没有新内容`,
  ),
  slurmState: 'SILENT',
});

export const notStarted = (en: string, zh = en): LaunchExit & { verdict: 'failed' } =>
  failed(`it could not start: ${en}`, `无法启动：${zh}`);

export function endedInSlurm({ id, state, exit = '0:0' }: SlurmJob): LaunchExit {
  if (state === 'COMPLETED') return PASSED;
  if (state === 'CANCELLED') {
    const reason = { en: `Slurm job ${id} was cancelled from outside`, zh: `Slurm 作业 ${id} 被外部取消` };
    return { verdict: 'cancelled', reason, slurmState: state };
  }
  const [code = 0, signal = 0] = state === 'FAILED' ? exit.split(':').map(Number) : [];
  const ended = { en: `Slurm job ${id} ended as ${state}`, zh: `Slurm 作业 ${id} 以 ${state} 状态结束` };
  const onSignal = signal ? { en: ` on signal ${signal}`, zh: `，信号为 ${signal}` } : undefined;
  const how = code ? { en: ` with exit code ${code}`, zh: `，退出码为 ${code}` } : onSignal;
  return { verdict: 'failed', reason: joinTexts([ended, how], '', ''), slurmState: state, exitCode: code };
}

export const neverStarts = ({ id, reason }: SlurmJob): LaunchExit => ({
  ...failed(`Slurm job ${id} can never start: ${reason}`, `Slurm 作业 ${id} 始终无法启动：${reason}`),
  blocker: 'slurm-refused',
});

export const queuedTooLong = ({ id, state, reason }: SlurmJob, minutes: number): LaunchExit =>
  failed(
    `Slurm job ${id} was still ${state.toLowerCase()} (${reason}) after ${formatNumber(minutes)} min`,
    `Slurm 作业 ${id} 等待 ${formatNumber(minutes)} 分钟后仍处于 ${state} 状态（${reason}）`,
  );

export const prologFailed = (id: string): LaunchExit => ({
  ...failed(`the Prolog of Slurm job ${id} failed`, `Slurm 作业 ${id} 的 Prolog 执行失败`),
  blocker: 'node-failure',
});

export const unknownToSlurm = (id: string): LaunchExit =>
  failed(
    `Slurm has no record of how job ${id} ended, so it does not count as passed`,
    `Slurm 没有作业 ${id} 的结束记录，因此不计为通过`,
  );

export const workspaceUnseen = (id: string, folder: string): LaunchExit => ({
  ...failed(
    `Slurm job ${id} failed without a log: its node can't see or write ${folder}`,
    `Slurm 作业 ${id} 失败且没有日志：所在节点无法访问或写入 ${folder}`,
  ),
  blocker: 'workspace-unseen',
});
