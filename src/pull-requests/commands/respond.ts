import type { Bilingual } from '../../core/diagnostic.ts';
import { code } from '../../core/markdown.ts';
import { unlessRefused, type Comment, type GitHub } from '../../ports/github.ts';
import { hasMarker } from '../comment/body.ts';
import { asMarkdown } from '../comment/messages.ts';
import type { CommandLine } from '../comment/parse.ts';
import { REFUSALS, refused } from '../comment/refusals.ts';
import { hidden, Thread } from '../comment/store.ts';
import type { GitHubContext } from '../context.ts';
import type { CommandCall, CommentCommand, CommentEvent } from './command.ts';
import { reuseCommand } from './reuse.ts';
import { signOffCommand } from './sign-off.ts';
import { sweepCommand } from './sweep.ts';

export const COMMENT_COMMANDS: CommentCommand[] = [sweepCommand, reuseCommand, signOffCommand];

const linesIn = (body: string): CommandLine[] =>
  hasMarker(body) ? [] : COMMENT_COMMANDS.flatMap((command) => command.linesIn(body));
const lastUse = (command: CommentCommand, body: string): CommandLine | undefined =>
  hasMarker(body) ? undefined : command.linesIn(body).findLast(({ usage }) => !usage);

/** The comment as it was at the event, if it still asks for the same. Otherwise a later event deals with it. */
async function commentAt(github: GitHub, event: CommentEvent): Promise<Comment | undefined> {
  const { action, comment, body, updatedAt } = event;
  const present = action !== 'deleted' && linesIn(body).length > 0 ? await github.comments.get(comment) : undefined;
  const asked = (text: string): string => JSON.stringify(linesIn(text));
  return present && asked(present.body) === asked(body) ? { ...present, body, updatedAt } : undefined;
}

/** Runs the comment's commands, and gives the first refusal. */
async function runCommands(context: GitHubContext, call: Omit<CommandCall, 'line'>): Promise<Bilingual | undefined> {
  const { pull, comment } = call;
  if (pull.state === 'closed') {
    const works = COMMENT_COMMANDS.some((command) => command.worksAfterMerge && lastUse(command, comment.body));
    return pull.mergedAt !== undefined && works ? undefined : REFUSALS.closed;
  }
  const refusals = linesIn(comment.body).map(({ usage }) => usage?.(pull.head.sha));
  for (const command of COMMENT_COMMANDS) {
    const line = lastUse(command, comment.body);
    if (line) refusals.push(await command.run?.(context, { ...call, line }));
  }
  return refusals.find(Boolean);
}

/** Anyone can comment, so this must stay cheap: the repository's workflows share 1,000 API calls an hour. */
async function turnAway({ github, log }: GitHubContext, event: CommentEvent): Promise<'refused' | 'ignored'> {
  if (event.action === 'deleted' || linesIn(event.body).length === 0) return 'ignored';
  log.notice('refused: only people with write permission on this repository can give commands or sign off');
  await unlessRefused(github.comments.react(event.comment, 'confused'), 404);
  return 'refused';
}

/** Carries out the commands in a comment that was written, or takes note that one was changed or deleted. */
export async function respond(
  context: GitHubContext,
  event: CommentEvent,
): Promise<'accepted' | 'refused' | 'ignored'> {
  const { github, log } = context;
  if (linesIn(event.body).length + linesIn(event.formerBody).length === 0) return 'ignored';
  if (!(await github.people.mayWrite(event.author))) return turnAway(context, event);
  const pull = await github.pulls.get(event.pullRequest);
  const thread = new Thread(github, pull.number);
  const comment = await commentAt(github, event);
  const refusal = comment && (await runCommands(context, { pull, thread, comment, event }));
  const commands = pull.state === 'open' ? COMMENT_COMMANDS : [];

  let isAccepted = !refusal;
  for (const command of commands) {
    const line = lastUse(command, event.body);
    const hadEffect = (line ?? lastUse(command, event.formerBody)) && (await command.update?.(context, pull, thread));
    if (line && hadEffect === false) isAccepted = false;
  }
  if (!comment) return thread.save().then(() => 'ignored');

  if (refusal) log.notice(`refused: ${refusal.en}`);
  await github.comments.react(comment.id, isAccepted ? '+1' : 'confused');
  const shown = refusal && refused(code(comment.author), comment.url, asMarkdown(refusal));
  thread.stage({ section: 'command', writer: context.run, content: shown ? { ...shown, isNews: true } : hidden });
  await thread.save();

  for (const command of isAccepted ? commands : []) {
    const line = lastUse(command, comment.body);
    if (line) await command.confirm?.(context, { pull, thread, comment, event, line });
  }
  return isAccepted ? 'accepted' : 'refused';
}
