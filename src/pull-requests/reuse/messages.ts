import type { Bilingual } from '../../core/diagnostic.ts';
import { formatNumber, joinTexts, pluralize } from '../../core/wording.ts';
import { nextStep } from '../comment/messages.ts';

/** Why a run's results can't be reused. These are plain text, since they also go to logs. */
export const SOURCE_FAULTS = {
  unknown: (id: number): Bilingual => ({ en: `this repository has no run ${id}`, zh: `本仓库中没有运行 ${id}` }),
  foreign: (id: number): Bilingual => ({
    en: `run ${id} is not a run of this repository's own sweep workflows`,
    zh: `运行 ${id} 并非出自本仓库自己的扫描工作流`,
  }),
  running: (id: number): Bilingual => ({ en: `run ${id} has not ended`, zh: `运行 ${id} 尚未结束` }),
  empty: (id: number): Bilingual => ({ en: `run ${id} has no results of its own`, zh: `运行 ${id} 本身没有产生结果` }),
  expired: (id: number): Bilingual => ({
    en: `the artifacts of run ${id} have expired`,
    zh: `运行 ${id} 的产物已过期`,
  }),
  otherPull: (id: number): Bilingual => ({
    en: `run ${id} was not planned for this pull request`,
    zh: `运行 ${id} 不属于此 PR`,
  }),
  notReusable: (id: number, why: Bilingual): Bilingual => ({ en: `run ${id} ${why.en}`, zh: `运行 ${id} ${why.zh}` }),
  unreadable: (id: number, detail: string): Bilingual => ({
    en: `the artifacts of run ${id} can't be read: ${detail}`,
    zh: `无法读取运行 ${id} 的产物：${detail}`,
  }),
  lostCommit: (id: number): Bilingual => ({
    en: `the commit that run ${id} measured can no longer be fetched`,
    zh: `已无法获取运行 ${id} 所测的提交`,
  }),
  unrelated: (id: number): Bilingual => ({
    en: `run ${id} has a result for none of the present points`,
    zh: `运行 ${id} 没有当前任何一个测点的结果`,
  }),
  noSweep: {
    en: 'no full sweep of this pull request has passed and still has its results',
    zh: '此 PR 没有已通过且结果仍可用的完整扫描',
  },
  noPlan: { en: "the jobs can't be worked out until the check passes", zh: '检查通过之前无法确定需要运行的任务' },
  several: {
    en: 'several pull requests of this push ask for reuse, but a push publishes the results of one run',
    zh: '本次推送中有多个 PR 要求复用，但一次推送只能发布一次运行的结果',
  },
  gaps(id: number, points: number, files: number): Bilingual {
    const lacks = { en: `lacks ${pluralize(points, 'point')}`, zh: `缺少 ${formatNumber(points)} 个测点` };
    const predates = {
      en: `predates changes to ${pluralize(files, 'file')}`,
      zh: `之后又有 ${formatNumber(files)} 个文件发生了改动`,
    };
    const { en, zh } = joinTexts([points > 0 && lacks, files > 0 && predates], ' and ', '，');
    return { en: `run ${id} ${en}`, zh: `运行 ${id} ${zh}` };
  },
};

/** Arguments are Markdown. */
export const REUSE = {
  willReuse: (run: string): Bilingual => ({
    en: `### Reuse: results will be reused\n\nMerging publishes the results of run ${run}, and starts no sweep.`,
    zh: `### 复用：将复用已有结果\n\n合并后将直接发布运行 ${run} 的结果，不再启动扫描。`,
  }),
  reused: (run: string): Bilingual => ({
    en: `### Reuse: results were reused\n\nThe merge took the results of run ${run}.`,
    zh: `### 复用：已复用结果\n\n本次合并采用了运行 ${run} 的结果。`,
  }),
  willFail: (reason: Bilingual): Bilingual => ({
    en: `### Reuse: does not hold\n\nMerging now would publish nothing and start no sweep: ${reason.en}.`,
    zh: `### 复用：暂时无法复用\n\n此时合并既不会发布结果，也不会启动扫描：${reason.zh}。`,
  }),
  failed: (reason: Bilingual): Bilingual => ({
    en: `### Reuse: did not hold at the merge\n\nNothing was published and no sweep started: ${reason.en}.`,
    zh: `### 复用：合并时未能复用\n\n没有发布结果，也没有启动扫描：${reason.zh}。`,
  }),
  accepted: (gaps: Bilingual): Bilingual => ({
    en: `The last command accepted that ${gaps.en}, as listed below.`,
    zh: `最近一条命令已接受以下差异：${gaps.zh}，详见下表。`,
  }),
  rerun: (cost: Bilingual): Bilingual => ({ en: `A rerun would take ${cost.en}`, zh: `重新运行需要 ${cost.zh}` }),
  accept: (id: number): Bilingual =>
    nextStep({
      en: `sweep again, or comment \`/use ${id}\` to accept what is listed below.`,
      zh: `重新扫描，或评论 \`/use ${id}\` 以接受下表所列的差异。`,
    }),
  replace: nextStep({
    en: 'once a full sweep has passed, comment `/reuse-sweep-run`. To sweep at the merge instead, delete the reuse commands.',
    zh: '完整扫描通过后，评论 `/reuse-sweep-run`。如需改为在合并时扫描，请删除复用命令。',
  }),
  runAgain: {
    en: "Then re-run the merge's workflow run.",
    zh: '随后请重新运行合并所触发的工作流。',
  },
  missingHeadings: ['Job without results 缺少结果的任务', 'Concurrency 并发'],
  changedHeading: 'Changed since the run 运行之后改动的文件',
};
