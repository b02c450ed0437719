import { signaturesValidator, type Signature } from '#schemas/pull-requests/comment/approvals.schema.ts';
import { groupBy } from '../../core/collections.ts';
import type { Bilingual } from '../../core/diagnostic.ts';
import { digestOf } from '../../core/digest.ts';
import type { Comment, GitHub, PullRequest } from '../../ports/github.ts';
import { dataOf } from '../comment/body.ts';
import { signOffIn } from '../comment/parse.ts';
import { REFUSALS } from '../comment/refusals.ts';
import type { Section } from '../comment/sections.schema.ts';
import type { Thread } from '../comment/store.ts';
import { wasHeadAt } from './head-then.ts';

const MOST_SIGNATURES = 100;

/** A checklist comment or an approving review. */
export interface Signed {
  login: string;
  /** Undefined once the comment has been changed. */
  head: string | undefined;
  at: number;
}

const textOf = ({ body }: Comment): string => digestOf(body).slice(0, 32);

export const signaturesIn = (section: Section | undefined): Signature[] => dataOf(section, signaturesValidator) ?? [];

/** Whether this version of the comment, or a later one, is on record. */
export async function isRecorded(thread: Thread, comment: Comment): Promise<boolean> {
  const known = signaturesIn((await thread.sections())['sign-off']).find((found) => found.comment === comment.id);
  if (!known) return false;
  return known.at > comment.updatedAt || (known.at === comment.updatedAt && known.text === textOf(comment));
}

/** Records a comment as its author's sign-off for the current head, or returns the reason for refusing it. */
export async function sign(
  thread: Thread,
  pull: PullRequest,
  comment: Comment,
  editor: string,
): Promise<Bilingual | undefined> {
  if (editor !== comment.author) return REFUSALS.otherEditor;
  if (signOffIn(comment.body) !== 'complete') return REFUSALS.unfinished;
  const signature = { comment: comment.id, text: textOf(comment), at: comment.updatedAt, head: pull.head.sha };
  // A re-run of the workflow brings the same comment again, perhaps many pushes later.
  if (await isRecorded(thread, comment)) return undefined;
  if (!(await wasHeadAt(thread.github, pull, comment.updatedAt))) return REFUSALS.pushedSince(pull.head.sha);
  thread.stage({
    section: 'sign-off',
    content(previous) {
      const others = signaturesIn(previous).filter((known) => known.comment !== comment.id);
      return { en: '', zh: '', ...previous, data: [...others, signature].slice(-MOST_SIGNATURES) };
    },
  });
  await thread.save();
  return undefined;
}

/** The recorded sign-offs whose comments still exist. */
export async function signedByComment(thread: Thread): Promise<Signed[]> {
  const comments = await thread.comments();
  return signaturesIn((await thread.sections())['sign-off']).flatMap(({ comment: id, text, head, at }) => {
    const comment = comments.find((candidate) => candidate.id === id);
    return comment ? { login: comment.author, head: textOf(comment) === text ? head : undefined, at } : [];
  });
}

/** Each reviewer's last verdict, if it approves and has no unfinished checklist. */
export async function signedByReview(github: GitHub, pullRequest: number): Promise<Signed[]> {
  const verdicts = (await github.pulls.reviews(pullRequest)).filter(
    ({ state }) => !/^(COMMENTED|PENDING)$/.test(state),
  );
  return [...groupBy(verdicts.toReversed(), ({ author }) => author).values()]
    .filter(([{ state, body }]) => state === 'APPROVED' && signOffIn(body) !== 'unfinished')
    .map(([{ author, commit, submittedAt }]) => ({ login: author, head: commit, at: submittedAt }));
}
