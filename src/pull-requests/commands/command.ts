import type { Bilingual } from '../../core/diagnostic.ts';
import type { Comment, PullRequest } from '../../ports/github.ts';
import type { CommandLine } from '../comment/parse.ts';
import type { Thread } from '../comment/store.ts';
import type { GitHubContext } from '../context.ts';

export interface CommentEvent {
  action: string;
  pullRequest: number;
  comment: number;
  /** As it was at the event. */
  body: string;
  updatedAt: number;
  /** Before an edit. */
  formerBody: string;
  author: string;
  /** Who wrote, edited or deleted it. */
  sender: string;
}

/** A comment by someone with write permission, on an open pull request. */
export interface CommandCall {
  pull: PullRequest;
  thread: Thread;
  comment: Comment;
  event: CommentEvent;
  /** The comment's last valid use of the command. */
  line: CommandLine;
}

/** Something that people ask for in a comment. */
export interface CommentCommand {
  linesIn(body: string): CommandLine[];
  /** A merged pull request accepts it too, and a later run reads it. */
  worksAfterMerge?: true;
  /** Carries it out, or gives the reason why not. */
  run?(context: GitHubContext, call: CommandCall): Promise<Bilingual | undefined>;
  /** Stages its section of our comment, also after a deletion. False when that section says why it had no effect. */
  update?(context: GitHubContext, pull: PullRequest, thread: Thread): Promise<boolean>;
  /** Runs last, once the comment has been accepted. */
  confirm?(context: GitHubContext, call: CommandCall): Promise<void>;
}
