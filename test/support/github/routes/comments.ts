import { NO_CONTENT, NOT_FOUND, paged, refuse, userOf } from '../replies.ts';
import { timeText } from '../state.ts';
import { withPull } from './pulls.ts';

const TOO_LONG = refuse(422, 'Validation Failed: Body is too long (maximum is 65536 characters)');
const isTooLong = ({ body }) => body.length > 65_536;

export const commentOf = (github, comment) => ({
  id: comment.id,
  html_url: `${github.web}/pull/${comment.number}#issuecomment-${comment.id}`,
  user: userOf(comment.author),
  body: comment.body,
  created_at: timeText(comment.createdAt),
  updated_at: timeText(comment.updatedAt),
});

const withComment = (route) => (github, request) => {
  const comment = github.comments.find(({ id }) => id === Number(request.params.comment_id));
  return comment ? route(github, request, comment) : NOT_FOUND;
};

export const routes = {
  'issues/list-comments': [
    'pull-requests: read',
    withPull((github, request, pull) => {
      const found = github.comments.filter(({ number }) => number === pull.number);
      return paged(request, found, (page) => page.map((comment) => commentOf(github, comment)));
    }),
  ],
  'issues/get-comment': [
    'pull-requests: read',
    withComment((github, _, comment) => ({ body: commentOf(github, comment) })),
  ],
  'issues/create-comment': [
    'pull-requests: write',
    withPull((github, { body, actor }, { number }) => {
      if (isTooLong(body)) return TOO_LONG;
      const comment = github.addComment(number, actor, body.body);
      github.emit('issue_comment', actor, { action: 'created', number, comment: comment.id });
      return { status: 201, body: commentOf(github, comment) };
    }),
  ],
  'issues/update-comment': [
    'pull-requests: write',
    withComment((github, { body, actor }, comment) => {
      if (isTooLong(body)) return TOO_LONG;
      Object.assign(comment, { body: body.body, updatedAt: github.now() });
      github.emit('issue_comment', actor, { action: 'edited', number: comment.number, comment: comment.id });
      return { body: commentOf(github, comment) };
    }),
  ],
  'issues/delete-comment': [
    'pull-requests: write',
    withComment((github, _, comment) => {
      github.comments.splice(github.comments.indexOf(comment), 1);
      return NO_CONTENT;
    }),
  ],
  'reactions/create-for-issue-comment': [
    'pull-requests: write',
    withComment((_, { body }, comment) => {
      if (comment.reactions.includes(body.content)) return { body };
      comment.reactions.push(body.content);
      return { status: 201, body };
    }),
  ],
};
