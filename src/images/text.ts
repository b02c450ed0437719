import { groupBy } from '../core/collections.ts';
import { columns } from '../core/terminal.ts';
import { pluralize } from '../core/wording.ts';
import type { Bump } from './bump/plan.ts';

const STATUSES = {
  outdated: 'A newer release of the same flavour exists',
  missing: 'The registry no longer has the tag, and has no newer one',
  mutable: 'The tag may be moved or deleted; `sweepgate bump KEY --pin` pins it to a digest',
  unordered: 'The tag is not a release that can be ordered, so nothing is guessed',
  invalid: 'The config or its image reference is malformed',
  unchecked: 'Could not check',
  current: 'No newer release of the same flavour',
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
export function outdatedText(statuses: ImageStatus[]): string {
  const groups = groupBy(statuses, ({ status }): string => status);
  const present = Object.entries(STATUSES).flatMap(([status, meaning]) => {
    const members = groups.get(status);
    return members ? [{ status, meaning, members }] : [];
  });
  const blocks = present
    .filter(({ status }) => status !== 'current')
    .map(({ status, meaning, members }) => `${status}: ${meaning}\n${columns(members.map(line))}`);
  const totals = present.map(({ status, members }) => `${members.length} ${status}`);
  return [...blocks, `${pluralize(statuses.length, 'config')}: ${totals.join(', ')}`].join('\n\n');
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
