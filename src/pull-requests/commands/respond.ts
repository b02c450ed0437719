import type { Bilingual } from '../../core/diagnostic.ts';
import { canonical } from '../../core/digest.ts';
import { code, markdownMessage } from '../../core/markdown.ts';
import type { Comment, GitHub, PullRequest } from '../../ports/github.ts';
import { hasMarker } from '../comment/body.ts';
import { commandsIn, signOffIn } from '../comment/parse.ts';
import { REFUSALS, refused } from '../comment/refusals.ts';
import { writeSection } from '../comment/store.ts';
import type { GitHubContext, RunAttempt } from '../context.ts';
import { reuseOnPullRequest } from '../reuse/status.ts';
import { isRecorded, sign } from '../sign-off/signatures.ts';
import { verifySignOff } from '../sign-off/verify.ts';
import { approve } from './sweep.ts';

export interface CommentEvent {
  action: string;
  pullRequest: number;
  comment: number;
  /** As it was at the event. */
  body: string;
  updatedAt: number;
  /** Before an edit. */
  formerBody: string;
  /** Who wrote, edited or deleted it. */
  sender: string;
}

export type CommandAnswer = 'accepted' | 'refused' | 'ignored';

/** What an event leaves to be said: a reason, or that the reuse section has it. */
type Objection = Bilingual | 'see-reuse' | undefined;

const asksReuse = (body: string): boolean => commandsIn(body).some(({ name }) => name === 'reuse');
const isForUs = (body: string): boolean =>
  !hasMarker(body) && (commandsIn(body).length > 0 || signOffIn(body) !== undefined);

async function carryOut(
  context: GitHubContext,
  pull: PullRequest,
  comment: Comment,
  event: CommentEvent,
): Promise<Objection> {
  const commands = commandsIn(comment.body);
  const malformed = commands.find((command) => command.name === 'malformed');
  const sweep = commands.findLast((command) => command.name === 'sweep');
  // The re-run of a merge reads the command, which is how a reuse that broke there is mended.
  if (pull.state === 'closed')
    return pull.mergedAt !== undefined && asksReuse(comment.body) ? undefined : REFUSALS.closed;
  const objections: Objection[] = [malformed && REFUSALS.usage(malformed.word, pull.head.sha)];
  if (sweep && event.action === 'created') objections.push(await approve(context, pull, comment, sweep.sha));
  else if (sweep && !commandsIn(event.formerBody).some((former) => canonical(former) === canonical(sweep)))
    objections.push(REFUSALS.edited);
  if (signOffIn(comment.body)) objections.push(await sign(context.github, pull, comment, event.sender));
  return objections.find(Boolean);
}

async function answer(
  github: GitHub,
  event: CommentEvent,
  comment: Comment,
  objection: Objection,
  writer?: RunAttempt,
): Promise<void> {
  await github.comments.react(comment.id, objection ? 'confused' : '+1');
  const reason = typeof objection === 'object' && {
    en: markdownMessage(objection.en),
    zh: markdownMessage(objection.zh),
  };
  await writeSection(github, {
    pullRequest: event.pullRequest,
    section: 'command',
    writer,
    content: (previous) =>
      reason ? refused(code(comment.author), comment.url, reason) : previous?.en ? { en: '', zh: '' } : undefined,
  });
}

/** The comment as it was at the event, if it still asks for the same. Otherwise a later event deals with it. */
async function commentAt(github: GitHub, event: CommentEvent): Promise<Comment | undefined> {
  const { body, updatedAt } = event;
  const present = event.action !== 'deleted' && isForUs(body) ? await github.comments.get(event.comment) : undefined;
  const asked = (text: string): string => canonical([commandsIn(text), signOffIn(text) ?? null]);
  return present && asked(present.body) === asked(body) ? { ...present, body, updatedAt } : undefined;
}

/** Carries out the commands and the sign-off in a comment that was written, or takes note that one was changed or deleted. */
export async function respond(context: GitHubContext, event: CommentEvent): Promise<CommandAnswer> {
  const { github, log } = context;
  const bodies = [event.body, event.formerBody].filter(isForUs);
  if (bodies.length === 0) return 'ignored';
  const pull = await github.pulls.get(event.pullRequest);
  const comment = await commentAt(github, event);

  const permitted = !comment || (await github.people.mayWrite(comment.author));
  let objection = permitted ? comment && (await carryOut(context, pull, comment, event)) : REFUSALS.noPermission;
  if (permitted && pull.state === 'open') {
    if (bodies.some(asksReuse)) {
      const reuse = await reuseOnPullRequest(context, pull);
      if (reuse.status === 'broken') log.notice(`the reuse does not hold: ${reuse.reason.en}`);
      if (reuse.status === 'broken' && asksReuse(event.body)) objection ??= 'see-reuse';
    }
    if (bodies.some(signOffIn)) await verifySignOff(context, pull);
  }
  if (!comment) return 'ignored';
  if (typeof objection === 'object') log.notice(`refused: ${objection.en}`);
  await answer(github, event, comment, objection, context.run);
  // A slow writer can overwrite a section after it was read back, and no later run would know of this sign-off.
  if (!objection && pull.state === 'open' && signOffIn(comment.body) && !(await isRecorded(github, pull, comment))) {
    await sign(github, pull, comment, event.sender);
    await verifySignOff(context, pull);
  }
  return objection ? 'refused' : 'accepted';
}
