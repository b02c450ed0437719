import type { Bilingual } from '../../core/diagnostic.ts';
import { code } from '../../core/markdown.ts';
import type { Comment, GitHub } from '../../ports/github.ts';
import { hasMarker } from '../comment/body.ts';
import { asMarkdown } from '../comment/messages.ts';
import type { CommandLine } from '../comment/parse.ts';
import { REFUSALS, refused } from '../comment/refusals.ts';
import { writeSection, type Revise } from '../comment/store.ts';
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

/** Carries out the commands in a comment that was written, or takes note that one was changed or deleted. */
export async function respond(
  context: GitHubContext,
  event: CommentEvent,
): Promise<'accepted' | 'refused' | 'ignored'> {
  const { github, log } = context;
  if (linesIn(event.body).length + linesIn(event.formerBody).length === 0) return 'ignored';
  const pull = await github.pulls.get(event.pullRequest);
  const comment = await commentAt(github, event);
  const permitted = !comment || (await github.people.mayWrite(comment.author));
  const refusal = permitted ? comment && (await runCommands(context, { pull, comment, event })) : REFUSALS.noPermission;
  const commands = permitted && pull.state === 'open' ? COMMENT_COMMANDS : [];

  let isAccepted = !refusal;
  for (const command of commands) {
    const line = lastUse(command, event.body);
    const hadEffect = (line ?? lastUse(command, event.formerBody)) && (await command.update?.(context, pull));
    if (line && hadEffect === false) isAccepted = false;
  }
  if (!comment) return 'ignored';

  if (refusal) log.notice(`refused: ${refusal.en}`);
  await github.comments.react(comment.id, isAccepted ? '+1' : 'confused');
  const shown = refusal && refused(code(comment.author), comment.url, asMarkdown(refusal));
  const content: Revise = (previous) => shown ?? (previous?.en ? { en: '', zh: '' } : undefined);
  await writeSection(github, { pullRequest: pull.number, section: 'command', writer: context.run, content });

  for (const command of isAccepted ? commands : []) {
    const line = lastUse(command, comment.body);
    if (line) await command.confirm?.(context, { pull, comment, event, line });
  }
  return isAccepted ? 'accepted' : 'refused';
}
