import type { Language } from '../../core/diagnostic.ts';
import { pluralize } from '../../core/wording.ts';

/** Arguments are Markdown already. */
const en = {
  heading: 'Image refresh',
  title: (config: string, tag: string) => `Update ${config} to ${tag}`,
  change: (config: string, from: string, to: string) =>
    `Moves ${config} from ${from} to ${to}. No other config changes.`,
  howItGoes: (label: string) =>
    `A smoke run comes first. If it passes, this draft is marked ready and gets ${label}. If the workload fails, push a repair to this branch.`,
  takeOver: (label: string) => `To take over, add the label ${label}.`,
  byHand: 'To be checked by hand:',
  noBaseline: (why: string) => `The baseline could not be read: ${why}`,
  dispatching: (commit: string) => `**Dispatching** a smoke run of ${commit}.`,
  dispatched: (commit: string, run: string) => `**Dispatched** a smoke run of ${commit}: ${run}.`,
  deferred: '**Deferred**: the cluster had no room. The smoke run is sent again when the capacity gate opens.',
  retrying: '**Failed** through no fault of the image. The smoke run is sent again, and no repair is counted.',
  needsRepair: (days: number) =>
    `**Failed**, and waiting for a repair commit on this branch. Without one it is closed in ${pluralize(days, 'day')}.`,
  passed: '**Passed** the smoke run. Next come the changelog link, review and the sweep label.',
  labelled: (label: string) => `**Passed** the smoke run, and is ready for review. ${label} starts the full sweep.`,
  conflict: 'The branch conflicts with its base, and GitHub starts no sweep until that is resolved.',
  ending: {
    blocked: '**Ended**: the infrastructure blocks this run, and no commit here can repair that.',
    exhausted: '**Ended**: the repair budget is used up.',
    repeated: '**Ended**: the same failure came twice.',
    stuck: '**Ended**: it has made no progress for too long.',
  },
  closing: 'Its runs are being cancelled. Once they have ended, it is closed and its branch deleted.',
  closed: (days: number) =>
    `Its runs have ended and its branch is deleted. The candidate may return after ${pluralize(days, 'day')}, or at once if the refresh workflow is started for this config.`,
  cause: (summary: string) => `Cause: ${summary}`,
  nextStep: (step: string) => `Next step: ${step}`,
  repairs: (used: number, most: number) => `Repairs: ${used} of ${most}.`,
  results: {
    passed: 'passed',
    deferred: 'deferred',
    transient: 'transient fault',
    blocking: 'blocked',
    workload: 'workload failed',
    unknown: 'failed',
  },
  columns: ['Smoke run', 'Commit', 'Result'],
  noResult: 'no result',
  overview: ['Pull request', 'Config', 'Image', 'Steps', 'State', 'Reason'],
};
export type RefreshWords = typeof en;

const zh: RefreshWords = {
  heading: '镜像更新',
  title: (config, tag) => `将 ${config} 更新至 ${tag}`,
  change: (config, from, to) => `将 ${config} 的镜像从 ${from} 更新为 ${to}，其他配置保持不变。`,
  howItGoes: (label) =>
    `先进行冒烟测试。通过后，此草稿会转为 Ready for review 并加上 ${label} 标签；若工作负载失败，请向此分支推送修复。`,
  takeOver: (label) => `如需人工接手，请添加 ${label} 标签。`,
  byHand: '需要人工确认：',
  noBaseline: (why) => `无法读取基线：${why}`,
  dispatching: (commit) => `**正在发起** ${commit} 的冒烟测试。`,
  dispatched: (commit, run) => `**已发起** ${commit} 的冒烟测试：${run}。`,
  deferred: '**未启动（集群繁忙）**。容量门禁放行后会重新发起冒烟测试。',
  retrying: '**失败**，但与镜像无关。冒烟测试会重新发起，不计入修复次数。',
  needsRepair: (days) => `**失败**，正在等待此分支上的修复提交；${days} 天内没有修复将自动关闭。`,
  passed: '冒烟测试**已通过**。接下来会填写变更日志链接、转为 Ready for review 并添加扫描标签。',
  labelled: (label) => `冒烟测试**已通过**，可以审阅。${label} 标签会启动完整扫描。`,
  conflict: '此分支与目标分支存在冲突，解决之前 GitHub 不会启动扫描。',
  ending: {
    blocked: '**已终止**：基础设施故障导致无法运行，向此分支提交修复也无法解决。',
    exhausted: '**已终止**：修复次数已用完。',
    repeated: '**已终止**：同一故障出现了两次。',
    stuck: '**已终止**：长时间没有进展。',
  },
  closing: '正在取消相关运行；确认全部结束后，将关闭此 PR 并删除分支。',
  closed: (days) =>
    `相关运行均已结束，分支已删除。本次更新可在 ${days} 天后重试，也可以针对此配置手动启动更新工作流立即重试。`,
  cause: (summary) => `原因：${summary}`,
  nextStep: (step) => `下一步：${step}`,
  repairs: (used, most) => `修复次数：${used}/${most}。`,
  results: {
    passed: '已通过',
    deferred: '未启动（集群繁忙）',
    transient: '暂时性故障',
    blocking: '受阻',
    workload: '工作负载失败',
    unknown: '失败',
  },
  columns: ['冒烟测试', '提交', '结果'],
  noResult: '暂无结果',
  overview: ['PR', '配置', '镜像', '步骤', '状态', '原因'],
};

export const REFRESH_WORDS: Record<Language, RefreshWords> = { en, zh };
