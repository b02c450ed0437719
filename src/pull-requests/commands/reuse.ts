import { commandLinesIn } from '../comment/parse.ts';
import { REUSE_SYNTAX, reuseOnPullRequest } from '../reuse/status.ts';
import type { CommentCommand } from './command.ts';

export const reuseCommand: CommentCommand = {
  linesIn: (body) => commandLinesIn(body, REUSE_SYNTAX),
  // A re-run of the merge's workflow reads the command, so a reuse that failed at the merge can be repaired.
  worksAfterMerge: true,
  async update(context, pull, thread) {
    const reuse = await reuseOnPullRequest(context, pull, thread);
    if (reuse.status === 'broken') context.log.notice(`the reuse does not hold: ${reuse.reason.en}`);
    return reuse.status !== 'broken';
  },
};
