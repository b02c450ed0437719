import type { Bilingual } from '../../core/diagnostic.ts';
import { nextStep } from '../comment/messages.ts';
import { SIGN_OFF_PHRASE } from '../comment/parse.ts';

/** Arguments are Markdown. */
export const SIGN_OFF = {
  complete: { en: '### Sign-off: complete', zh: '### 签核：已完成' },
  pending: { en: '### Sign-off: pending', zh: '### 签核：待完成' },
  unowned: { en: 'No changed path has an owner of its own.', zh: '改动的路径均未指定专门的负责人。' },
  signed: (logins: string[], head: string): Bilingual => ({
    en: `Signed for ${head} by ${logins.join(', ')}.`,
    zh: `${logins.join('、')} 已对 ${head} 签核。`,
  }),
  needsOwner: (owners: string[], first: string, more: number): Bilingual => ({
    en: `${owners.join(' or ')} must sign for ${first}${more > 0 ? ` and ${more} more` : ''}.`,
    zh: `${first}${more > 0 ? ` 等 ${more + 1} 个路径` : ' '}需要 ${owners.join(' 或 ')} 签核。`,
  }),
  unknownOwner: (owner: string): Bilingual => ({
    en: `The people behind ${owner} are unknown. List them in the setting \`sign-off.teams\`; for a team, you can set the secret \`SWEEPGATE_TEAM_TOKEN\` instead.`,
    zh: `无法确定 ${owner} 包含哪些成员。请在设置项 \`sign-off.teams\` 中列出；如果是团队，也可以配置 secret \`SWEEPGATE_TEAM_TOKEN\`。`,
  }),
  voided: (logins: string[]): Bilingual => ({
    en: `A later push, edit or change of the base voided the sign-off of ${logins.join(', ')}.`,
    zh: `${logins.join('、')} 的签核已因之后的推送、编辑或更换目标分支而失效。`,
  }),
  twin: (number: number): Bilingual => ({
    en: `#${number} has the same head and another base, and one status serves both. Sign it off too, or close it.`,
    zh: `#${number} 的最新提交与此相同但目标分支不同，两者共用一个状态。请一并签核，或将其关闭。`,
  }),
  sweep: {
    passed: { en: 'A sweep of the present points has passed.', zh: '当前测点的扫描已通过。' },
    needless: { en: 'No sweep is needed.', zh: '无需扫描。' },
    missing: { en: 'A sweep of all the present points must pass.', zh: '还需要通过一次覆盖当前全部测点的扫描。' },
    unplanned: { en: 'The check must pass first.', zh: '需要先通过检查。' },
  },
  how: nextStep({
    en: `an owner approves the pull request, or comments \`${SIGN_OFF_PHRASE}\`, with a checklist in which every box is ticked (\`- [x]\`).`,
    zh: `请负责人 Approve 此 PR，或发表评论，写明 \`${SIGN_OFF_PHRASE}\`，并附上全部勾选（\`- [x]\`）的检查清单。`,
  }),
};
