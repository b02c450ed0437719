import { UsageError } from '../../core/failures.ts';
import type { CommentEvent } from '../../pull-requests/commands/command.ts';
import { respond } from '../../pull-requests/commands/respond.ts';
import { runAction, setOutputs } from '../action.ts';
import { eventText, eventValue } from '../event.ts';
import { actionGitHubContext } from '../github-context.ts';

/** Undefined for a comment on an issue. */
function commentEvent(): CommentEvent | undefined {
  const text = (...keys: string[]): string => eventText(...keys) ?? '';
  const [pullRequest, comment] = [eventValue('issue', 'number'), eventValue('comment', 'id')];
  if (typeof pullRequest !== 'number' || typeof comment !== 'number')
    throw new UsageError('this action needs an `issue_comment` event');
  if (!eventValue('issue', 'pull_request')) return undefined;
  const bodies = { body: text('comment', 'body'), formerBody: text('changes', 'body', 'from') };
  const updatedAt = Date.parse(text('comment', 'updated_at')) || 0;
  const people = { author: text('comment', 'user', 'login'), sender: text('sender', 'login') };
  return { action: text('action'), pullRequest, comment, ...bodies, updatedAt, ...people };
}

runAction(async () => {
  const event = commentEvent();
  setOutputs({ answer: event ? await respond(actionGitHubContext(), event) : 'ignored' });
});
