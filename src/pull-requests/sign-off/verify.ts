import { canonical } from '../../core/digest.ts';
import { STATUS_NAMES } from '../../core/names.ts';
import type { GitHub, PullRequest, Status } from '../../ports/github.ts';
import { Thread, type Revise } from '../comment/store.ts';
import type { GitHubContext } from '../context.ts';
import { isComplete, signOffText, statusLine, type SignOff } from './section.ts';
import { signaturesIn, signedByComment } from './signatures.ts';
import { openSignOff } from './status-of.ts';

const MOST_ROUNDS = 3;

/** A status belongs to a commit, so it must hold for every open pull request with that head, whatever its base. */
async function withTwins(context: GitHubContext, pull: PullRequest, signOff: SignOff): Promise<SignOff> {
  const open = isComplete(signOff) ? await context.github.pulls.list({ state: 'open' }) : [];
  for (const twin of open.filter(({ head, base }) => head.sha === signOff.head && base.ref !== pull.base.ref)) {
    const look = await openSignOff(context, twin);
    if (look && !isComplete(await look(new Thread(context.github, twin.number))))
      return { ...signOff, twin: twin.number };
  }
  return signOff;
}

export async function signOffStatus(github: GitHub, sha: string): Promise<Status | undefined> {
  return (await github.commits.statuses(sha)).find(({ context }) => context === STATUS_NAMES.signOff);
}

/**
 * Brings the sign-off's status and section up to date, and saves the thread. Undefined, with nothing written, without a
 * CODEOWNERS file.
 */
export async function verifySignOff(
  context: GitHubContext,
  pull: PullRequest,
  thread: Thread,
): Promise<Status | undefined> {
  const { github } = context;
  const look = await openSignOff(context, pull);
  if (!look) return undefined;
  for (let round = 1; ; round++) {
    const signed = canonical(await signedByComment(thread));
    const signOff = await withTwins(context, pull, await look(thread));
    const state = isComplete(signOff) ? 'success' : 'pending';
    const status: Status = { context: STATUS_NAMES.signOff, state, description: statusLine(signOff), url: pull.url };
    const text = signOffText(signOff);
    // GitHub allows a commit 1,000 statuses of one name, and this code runs for every label and comment.
    const isSaid = (await thread.sections())['sign-off']?.en === text.en;
    if (!isSaid || (await signOffStatus(github, signOff.head))?.state !== state)
      await github.commits.setStatus(signOff.head, status);
    const content: Revise = (previous) => ({ ...text, data: signaturesIn(previous) });
    thread.stage({ section: 'sign-off', content });
    await thread.save();
    // Another run may have recorded a sign-off meanwhile, and this one may just have overwritten its verdict.
    if (canonical(await signedByComment(thread)) === signed || round === MOST_ROUNDS) return status;
  }
}
