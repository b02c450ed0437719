import { candidateValidator, REFRESH_VERSION, type Candidate } from '#schemas/pull-requests/refresh/progress.schema.ts';
import { digestOf } from '../../core/digest.ts';
import { InputError } from '../../core/failures.ts';
import { readVersioned } from '../../core/json.ts';
import type { PullRequest } from '../../ports/github.ts';
import { normalImage, parseImage } from '../../project/image.ts';

export const BRANCH_PREFIX = 'sweepgate/refresh/';
const MARKER = /<!-- sweepgate:refresh ([\w-]+) -->/;

/** The tag, or failing that the start of the digest. */
export function shortName(reference: string): string {
  const { value: image } = parseImage(reference);
  return image?.tag ?? image?.digest?.slice(0, 19) ?? 'latest';
}

/** One name for each config and image, however the image is spelt. */
export function branchOf({ config, image }: Pick<Candidate, 'config' | 'image'>): string {
  const readable = `${config}-${shortName(image)}`.replace(/[^\w.]+|\.{2,}|^\./g, '-').slice(0, 120);
  return `${BRANCH_PREFIX}${readable}-${digestOf([config, normalImage(image)]).slice(0, 8)}`;
}

export const markerOf = (candidate: Candidate): string =>
  `<!-- sweepgate:refresh ${Buffer.from(JSON.stringify(candidate)).toString('base64url')} -->`;

/** The candidate of the pull request that has this description and branch. */
export function readCandidate(description: string, branch: string): Candidate {
  const hidden = MARKER.exec(description)?.[1];
  const origin = "the description's hidden `sweepgate:refresh` line";
  if (hidden === undefined) throw new InputError(`${origin} is gone; restore it, or close the pull request`);
  const candidate = readVersioned(origin, Buffer.from(hidden, 'base64url'), candidateValidator, REFRESH_VERSION);
  if (branchOf(candidate) !== branch) throw new InputError(`${origin} belongs to another branch than ${branch}`);
  return candidate;
}

/** The baseline that was frozen when the refresh opened this pull request. Undefined for any other pull request. */
export function candidateBaseline({ body, head, fork }: PullRequest): string | undefined {
  const isCandidate = !fork && head.ref.startsWith(BRANCH_PREFIX) && MARKER.test(body);
  return isCandidate ? readCandidate(body, head.ref).baseline : undefined;
}

/** What one run did about one candidate. */
export interface CandidateReport {
  config?: string;
  image?: string;
  pullRequest?: number;
  /** Those that were taken, or in a dry run the first that is due. */
  steps: string[];
  state:
    | 'running'
    | 'needs-repair'
    | 'waiting'
    | 'cancelling'
    | 'labelled'
    | 'closed'
    | 'handed-off'
    | 'skipped'
    | 'due'
    | 'error';
  reason?: string;
}
