import { groupBy } from '../core/collections.ts';
import type { Language } from '../core/diagnostic.ts';
import { columns } from '../core/terminal.ts';
import { pluralize } from '../core/wording.ts';
import type { Bump } from './bump/plan.ts';

const STATUSES = {
  outdated: { en: 'A newer release of the same flavour exists', zh: '同一系列有更新的版本' },
  missing: {
    en: 'The registry no longer has the tag, and has no newer one',
    zh: '镜像仓库中已没有该 tag，也没有更新的版本',
  },
  mutable: {
    en: 'The tag may be moved or deleted; `sweepgate bump KEY --pin` pins it to a digest',
    zh: '该 tag 可能被改指或删除；可用 `sweepgate bump KEY --pin` 固定到 digest',
  },
  unordered: {
    en: 'The tag is not a release that can be ordered, so nothing is guessed',
    zh: '该 tag 不是可排序的版本号，无法判断新旧',
  },
  invalid: { en: 'The config or its image reference is malformed', zh: '配置或其镜像引用的格式有误' },
  unchecked: { en: 'Could not check', zh: '未能检查' },
  current: { en: 'No newer release of the same flavour', zh: '已是同一系列的最新版本' },
};

export interface ImageStatus {
  config: string;
  image?: string;
  status: keyof typeof STATUSES;
  /** For `outdated`: the reference of the newest release. */
  latest?: string;
  reason?: string;
}

function line({ config, image = '', latest, reason = '' }: ImageStatus): string[] {
  return [`  ${config}`, image, latest === undefined ? reason : `-> ${latest.replace(/.*:/, '')}`];
}

/** A block for each status that needs attention, then the totals. */
export function outdatedText(statuses: ImageStatus[], language: Language): string {
  const groups = groupBy(statuses, ({ status }): string => status);
  const present = Object.entries(STATUSES).flatMap(([status, meaning]) => {
    const members = groups.get(status);
    return members ? [{ status, meaning, members }] : [];
  });
  const blocks = present
    .filter(({ status }) => status !== 'current')
    .map(({ status, meaning, members }) => `${status}: ${meaning[language]}\n${columns(members.map(line))}`);
  const totals = present.map(({ status, members }) => `${members.length} ${status}`);
  const count = { en: `${pluralize(statuses.length, 'config')}: `, zh: `${statuses.length} 个配置：` };
  return [...blocks, count[language] + totals.join(', ')].join('\n\n');
}

export function bumpText({ configs, edits, after }: Bump, dryRun: boolean): string {
  const places = edits.map(({ file, line, field }) => [`  ${file}:${line}`, field]);
  return [
    ...configs.map(
      ({ config, from, to, points }) =>
        `${config}: ${from} -> ${to} (${pluralize(points, 'point')}, only the image changes)`,
    ),
    columns([...places, [`  ${after.changelogFile}`, 'a new entry']]),
    dryRun ? 'Nothing was written.' : 'Next: commit, open a pull request, and run `sweepgate changelog link --pr N`.',
  ].join('\n');
}
