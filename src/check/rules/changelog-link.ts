import { linkedRepository, linkOf } from '../../changelog/change.ts';
import { itemsOf } from '../../changelog/compare.ts';
import { linkTarget, pullRequestLink } from '../../changelog/links.ts';
import { finding, type Bilingual, type Diagnostic } from '../../core/diagnostic.ts';
import { replaceScalar } from '../../yaml/edit.ts';
import type { ChangelogSubject } from './rule.ts';

function wrongLink(link: string, target: number | undefined, numbers: number[]): Bilingual {
  if (target === undefined) {
    return {
      en: `\`${link}\` is not a pull request of this repository, so published results could not be traced to their change`,
      zh: `\`${link}\` 不是本仓库的 PR 链接，发布的结果将无法追溯到对应的变更`,
    };
  }
  return {
    en: `this links to pull request ${target}, not ${numbers.join(' or ')}, so results would be credited to another change`,
    zh: `此链接指向 PR ${target}，而不是 ${numbers.join(' 或 ')}，结果会被记到别的变更上`,
  };
}

export function* checkLinks({ changelog, links: context }: ChangelogSubject): Generator<Diagnostic> {
  const { base, head, added } = changelog;
  const numbers = [context.pr ?? []].flat();
  const [pr] = numbers.length === 1 ? numbers : [];
  const repo = context.repo ?? linkedRepository(base);
  const proper = pullRequestLink({ ...context, repo }, pr ?? '<number>');
  for (const index of added) {
    const link = linkOf(head, index);
    if (!head || link === undefined) continue;
    const target = linkTarget(link, context);
    const place = head.place([index, 'pr-link']);
    const edit = pr === undefined || repo === undefined ? undefined : replaceScalar(head, [index, 'pr-link'], proper);
    const fix = edit && { description: `Link to ${proper}`, edits: [edit] };

    if (target === 'placeholder') {
      if (numbers.length === 0) continue;
      const message = {
        en: `this link is still a placeholder; it should be ${proper}`,
        zh: `此链接仍是占位符；应为 ${proper}`,
      };
      const command = `\`sweepgate changelog link --pr ${pr ?? '<number>'}\``;
      const hint = { en: `run ${command}`, zh: `请运行 ${command}` };
      yield finding('changelog/placeholder', place, message, { hint, fix });
    } else if (target === undefined || (numbers.length > 0 && !numbers.includes(target))) {
      // Among several entries, one with a valid link may be from another pull request, if the base is out of date.
      const mayBeOthers = target !== undefined && added.length > 1;
      const placeholder = pullRequestLink({ ...context, repo }, 'XXX');
      const hint = {
        en: `write \`${proper}\`, or until the pull request exists, \`XXX\` or \`${placeholder}\``,
        zh: `请写 \`${proper}\`；PR 尚未创建时可写 \`XXX\` 或 \`${placeholder}\``,
      };
      const message = wrongLink(link, target, numbers);
      yield finding('changelog/link', place, message, { hint, fix: mayBeOthers ? undefined : fix });
    } else if (context.repo === undefined) {
      const message = {
        en: "the link's repository was not checked; `--repo` names it",
        zh: '未检查链接所属的仓库；可用 `--repo` 指定',
      };
      yield finding('changelog/link', place, message, { severity: 'notice' });
    }
  }
}

/** With `--all`: old entries whose link leads to no pull request of any repository, and is no placeholder. */
export function* checkOldLinks({ changelog: { head, added }, all }: ChangelogSubject): Generator<Diagnostic> {
  if (!all || !head) return;
  for (const index of itemsOf(head).keys()) {
    const link = added.includes(index) ? undefined : linkOf(head, index);
    if (link === undefined || /^XXX$|\/pull\/(\d+|XXX)\b/.test(link)) continue;
    const hint = { en: 'correct it in a change that adds no entry', zh: '请在不新增条目的变更中更正它' };
    yield finding('changelog/link', head.place([index, 'pr-link']), wrongLink(link, undefined, []), { hint });
  }
}
