import type { Bilingual } from '../../core/diagnostic.ts';

/** Why a comment's command was not carried out. Backticks mark code, as in findings. */
export const REFUSALS = {
  closed: { en: 'this pull request is closed', zh: '此 PR 已关闭' },
  edited: { en: 'an edit approves no commit; write a new comment', zh: '编辑评论不能批准提交；请发表一条新评论' },
  notHead: (sha: string, head: string): Bilingual => ({
    en: `\`${sha.slice(0, 12)}\` is not the head. Review \`${head}\`, and approve that`,
    zh: `\`${sha.slice(0, 12)}\` 不是最新提交。请先审阅 \`${head}\`，再批准该提交`,
  }),
  noLabel: {
    en: 'the settings have no label for a full sweep behind a canary, so add a primary label first',
    zh: '设置中没有带 canary 任务的完整扫描标签，请先为此 PR 添加一个主标签',
  },
  notStarted: (detail: string): Bilingual => ({ en: `the dispatch failed: ${detail}`, zh: `发起失败：${detail}` }),
  unfinished: {
    en: 'a sign-off needs at least one ticked box, and no empty one',
    zh: '签核至少需要一个已勾选的选项，且不能有未勾选的选项',
  },
  otherEditor: {
    en: "only a sign-off's author can complete or change it",
    zh: '只有签核评论的作者本人才能补全或修改它',
  },
  pushedSince: (head: string): Bilingual => ({
    en: `\`${head.slice(0, 12)}\` was pushed after this sign-off, or has started no workflow run that would date its push. Review it, and sign again or approve the pull request`,
    zh: `\`${head.slice(0, 12)}\` 是在此次签核之后推送的，或因没有触发工作流而无法确认推送时间。请审阅后重新签核，或直接 Approve 此 PR`,
  }),
};

/** Arguments are Markdown. */
export const refused = (author: string, link: string, reason: Bilingual): Bilingual => ({
  en: `### Command refused\n\n[A comment](${link}) by ${author} had no effect: ${reason.en}.`,
  zh: `### 命令未执行\n\n${author} 的[评论](${link})未生效：${reason.zh}。`,
});
