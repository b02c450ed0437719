import { quote } from 'shell-quote';
import type { Bilingual } from '../../core/diagnostic.ts';
import { code, codeBlock } from '../../core/markdown.ts';
import { joinTexts } from '../../core/wording.ts';
import { costSummary } from '../../plan/cost-text.ts';
import type { Plan } from '../../plan/plan.schema.ts';
import { listed, nextStep, together } from '../comment/messages.ts';
import { whyNotReusable } from '../reuse/coverage.ts';
import type { SkipReason } from './decision.ts';

/** For each reason to skip a sweep, the next step that starts one. */
export const SKIP_MESSAGES: Record<SkipReason, (facts: { head: string; primaryLabels: string[] }) => Bilingual> = {
  'check-failed': () => ({
    en: 'fix the errors above. No sweep starts until then.',
    zh: '请先解决上面列出的问题，在此之前不会启动扫描。',
  }),
  'no-label': ({ primaryLabels }) => ({
    en: `to start a sweep, add one of the labels ${listed(primaryLabels).en}.`,
    zh: `添加以下任一标签即可启动扫描：${listed(primaryLabels).zh}。`,
  }),
  draft: () => ({
    en: 'drafts are not swept here; mark the pull request as ready for review.',
    zh: '本仓库不扫描草稿，请将 PR 标记为“Ready for review”。',
  }),
  'skip-sweep': () => ({
    en: 'the newest commit says `[skip-sweep]`; push one without it to start the sweep.',
    zh: '最新提交带有 `[skip-sweep]`，推送一个不带该标记的提交即可启动扫描。',
  }),
  fork: ({ head }) => ({
    en: `this comes from a fork, so a maintainer reads the commit and then starts its sweep by commenting ${code(`/sweep ${head}`)}.`,
    zh: `此 PR 来自 fork 仓库，需由维护者审阅该提交后评论 ${code(`/sweep ${head}`)} 来启动扫描。`,
  }),
};

export const NO_SWEEP_NEEDED: Bilingual = {
  en: 'none; the change adds no changelog entry with jobs, so it needs no sweep.',
  zh: '无需操作；本次变更没有新增需要运行任务的变更日志条目，不需要扫描。',
};

export function conflictText(file: string, branch: string): Bilingual {
  const [changelog, base] = [code(file), code(branch)];
  const commands = codeBlock(
    `git pull --no-rebase origin ${quote([branch])}\nsweepgate changelog resolve\ngit commit --no-edit`,
    'sh',
  );
  return together(
    { en: '### ⚠️ The changelog has a conflict', zh: '### ⚠️ 变更日志有冲突' },
    {
      en: `This pull request and ${base} have both added entries at the end of ${changelog}. Until that is resolved, GitHub starts no check and no sweep for a push or a label. Resolving it changes no point, so results stay reusable.`,
      zh: `此 PR 和 ${base} 都在 ${changelog} 末尾新增了条目。冲突解决之前，推送或添加标签都不会触发检查和扫描。解决冲突不会改变测点，已有结果仍可复用。`,
    },
    nextStep({
      en: `put the entries of ${base} first and yours after them, and push. These commands do that:`,
      zh: `将 ${base} 的条目放在前面、你的条目放在后面，然后推送。可以使用以下命令：`,
    }),
    { en: commands, zh: commands },
  );
}

/** What merging will do with a pull request whose sweep has passed. Undefined for any other run. */
export function mergingText({ cost: { atMerge }, policy, settings }: Plan): Bilingual | undefined {
  if (!atMerge) return undefined;
  const cost = costSummary({ total: atMerge });
  const isReusable = !policy.trim && !whyNotReusable(policy);
  const sweeps = isReusable
    ? { en: `Merging runs this sweep again: ${cost.en}`, zh: `合并后会重新运行本次扫描：${cost.zh}` }
    : { en: `Merging runs the full sweep: ${cost.en}`, zh: `合并后会运行完整扫描：${cost.zh}` };
  const idles = { en: 'Merging starts no sweep, and publishes nothing.', zh: '合并后不会启动扫描，也不会发布结果。' };
  const reuse = isReusable
    ? {
        en: 'To publish these results instead, comment `/reuse-sweep-run` before the merge.',
        zh: '如需直接发布本次结果，请在合并前评论 `/reuse-sweep-run`。',
      }
    : {
        en: 'Only the results of a full sweep can be reused, with `/reuse-sweep-run`.',
        zh: '只有完整扫描的结果才能通过 `/reuse-sweep-run` 复用。',
      };
  return joinTexts([settings['pull-requests']['sweep-on-merge'] ? sweeps : idles, reuse], ' ', '');
}
