import { signaturesValidator, type Signature } from '#schemas/pull-requests/comment/approvals.schema.ts';
import type { Bilingual } from '../../core/diagnostic.ts';
import { digestOf } from '../../core/digest.ts';
import type { Comment, GitHub, PullRequest } from '../../ports/github.ts';
import { dataOf } from '../comment/body.ts';
import { signOffIn } from '../comment/parse.ts';
import { REFUSALS } from '../comment/refusals.ts';
import type { Section } from '../comment/sections.schema.ts';
import { readSections, sectionsAmong, writeSection } from '../comment/store.ts';

const MOST_SIGNATURES = 100;

export interface Signed {
  login: string;
  /** Undefined once the comment has been changed. */
  head: string | undefined;
}

const textOf = ({ body }: Comment): string => digestOf(body).slice(0, 32);

export const signaturesIn = (section: Section | undefined): Signature[] => dataOf(section, signaturesValidator) ?? [];

/** An author can give a commit any date, so the push is dated by the first run that the commit started. */
async function pushedAfter(github: GitHub, pull: PullRequest, time: number): Promise<boolean> {
  const runs = await github.runs.list({ event: 'pull_request', headSha: pull.head.sha });
  return runs.length > 0 && runs.every(({ createdAt }) => createdAt > time);
}

/** Whether this version of the comment, or a later one, is on record. */
export async function isRecorded(github: GitHub, pull: PullRequest, comment: Comment): Promise<boolean> {
  const sections = await readSections(github, pull.number);
  const known = signaturesIn(sections['sign-off']).find((found) => found.comment === comment.id);
  if (!known) return false;
  return known.at > comment.updatedAt || (known.at === comment.updatedAt && known.text === textOf(comment));
}

/** Records a comment as its author's sign-off for the current head, or returns the reason for refusing it. */
export async function sign(
  github: GitHub,
  pull: PullRequest,
  comment: Comment,
  editor: string,
): Promise<Bilingual | undefined> {
  if (editor !== comment.author) return REFUSALS.otherEditor;
  if (signOffIn(comment.body) !== 'complete') return REFUSALS.unfinished;
  const signature = { comment: comment.id, text: textOf(comment), at: comment.updatedAt, head: pull.head.sha };
  // A re-run of the workflow brings the same comment again, perhaps many pushes later.
  if (await isRecorded(github, pull, comment)) return undefined;
  if (await pushedAfter(github, pull, comment.updatedAt)) return REFUSALS.pushedSince(pull.head.sha);
  await writeSection(github, {
    pullRequest: pull.number,
    section: 'sign-off',
    content(previous) {
      const others = signaturesIn(previous).filter((known) => known.comment !== comment.id);
      return { en: '', zh: '', ...previous, data: [...others, signature].slice(-MOST_SIGNATURES) };
    },
  });
  return undefined;
}

/** The recorded sign-offs whose comments still exist, and whose authors may still write. */
export async function readSigned(github: GitHub, pullRequest: number): Promise<Signed[]> {
  const comments = await github.comments.list(pullRequest);
  const signed: Signed[] = [];
  for (const { comment: id, text, head } of signaturesIn((await sectionsAmong(github, comments))['sign-off'])) {
    const comment = comments.find((candidate) => candidate.id === id);
    if (comment && (await github.people.mayWrite(comment.author)))
      signed.push({ login: comment.author, head: textOf(comment) === text ? head : undefined });
  }
  return signed;
}
