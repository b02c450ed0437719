import compare from 'semver/functions/compare.js';
import { MOVING_WORD, type ImageReference } from '../project/image.ts';

const STAGES = [['dev'], ['a', 'alpha'], ['b', 'beta'], ['rc']];
const FINAL = STAGES.length;

const RELEASE = new RegExp(
  '^(?<prefix>v?)(?<version>(?<numbers>\\d{1,9}\\.\\d{1,9}(?:\\.\\d{1,9})?)' +
    `(?:[.-]?(?<stage>${STAGES.flat().join('|')})\\.?(?<step>\\d{1,9}))?(?:\\.post(?<post>\\d{1,9}))?)` +
    '(?<flavour>[-_].*?)??(?:-(?<date>20\\d{6}))?$',
);
/** A commit, a time stamp or an unnumbered stage. Builds with such a tag can't be ordered. */
const ONE_OFF_WORD = /(^|[-_.])(g?[\da-f]{7,}|alpha|beta|rc|pre|post\d*)([-_.]|$)/i;

/** A tag such as `v0.5.12.post1-rocm720-mi35x-20260523`. */
export interface Release {
  tag: string;
  /** As the software itself reports it: `0.5.12.post1`. */
  version: string;
  /** What a successor must share: the `v`, how many numbers there are, the suffix, and whether it ends in a date. */
  flavour: string;
  stage: number;
  semver: string;
  post: number;
  date: number;
}

/** Undefined for a tag that can't be ordered reliably. */
export function parseRelease(tag: string): Release | undefined {
  const { prefix, version, numbers, stage: word, step, post, flavour = '', date } = RELEASE.exec(tag)?.groups ?? {};
  if (!version || !numbers || MOVING_WORD.test(flavour) || ONE_OFF_WORD.test(flavour)) return undefined;
  const parts = numbers.split('.').map(Number);
  const stage = word === undefined ? FINAL : STAGES.findIndex((words) => words.includes(word));
  return {
    tag,
    version,
    flavour: JSON.stringify([prefix, parts.length, flavour, date !== undefined]),
    stage,
    // Numeric identifiers, since semver would put `rc9` after `rc14`, and `dev` after `beta`.
    semver: [...parts, 0].slice(0, 3).join('.') + (stage === FINAL ? '' : `-${stage}.${Number(step)}`),
    post: Number(post ?? -1),
    date: Number(date ?? 0),
  };
}

export function compareReleases(a: Release, b: Release): number {
  return compare(a.semver, b.semver) || a.post - b.post || a.date - b.date;
}

/** The newest release after `current` in its flavour, never of an earlier stage: a final release gets no `rc`. */
export function newestAfter(current: Release, tags: readonly string[]): Release | undefined {
  return tags
    .flatMap((tag) => parseRelease(tag) ?? [])
    .filter((other) => other.flavour === current.flavour && other.stage >= current.stage)
    .filter((other) => compareReleases(other, current) > 0)
    .sort(compareReleases)
    .at(-1);
}

/** Whether the image may be replaced or deleted: an unpinned nightly, or a name without a version. */
export function isMutable({ tag = 'latest', digest }: ImageReference): boolean {
  return digest === undefined && !parseRelease(tag) && (MOVING_WORD.test(tag) || !/\d\.\d/.test(tag));
}

/** A reference with another tag and digest, and its name spelt as it was. */
export function retagged(reference: string, tag: string | undefined, digest?: string): string {
  const name = reference.replace(/@.*/, '').replace(/:[^:/#]*$/, '');
  return `${name}${tag === undefined ? '' : `:${tag}`}${digest === undefined ? '' : `@${digest}`}`;
}
