import type { Bilingual } from '../../core/diagnostic.ts';
import { code } from '../../core/markdown.ts';
import { listed } from '../comment/messages.ts';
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
    zh: '本仓库不扫描草稿，请将拉取请求标记为“Ready for review”。',
  }),
  'skip-sweep': () => ({
    en: 'the newest commit says `[skip-sweep]`; push one without it to start the sweep.',
    zh: '最新提交带有 `[skip-sweep]`，推送一个不带该标记的提交即可启动扫描。',
  }),
  fork: ({ head }) => ({
    en: `this comes from a fork, so a maintainer reads the commit and then starts its sweep by commenting ${code(`/sweep ${head}`)}.`,
    zh: `此拉取请求来自复刻仓库，需由维护者审阅该提交后评论 ${code(`/sweep ${head}`)} 来启动扫描。`,
  }),
};

export const NO_SWEEP_NEEDED: Bilingual = {
  en: 'none; the change adds no changelog entry, so it needs no sweep.',
  zh: '无需操作；本次变更没有新增变更日志条目，不需要扫描。',
};
