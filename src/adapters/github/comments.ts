import type { RestEndpointMethodTypes } from '@octokit/rest';
import { unlessRefused, type Comment, type Comments } from '../../ports/github.ts';
import type { Client } from './client.ts';

const WRITE = 'pull-requests: write';

function commentOf(reply: RestEndpointMethodTypes['issues']['getComment']['response']['data']): Comment {
  return {
    id: reply.id,
    url: reply.html_url,
    author: reply.user?.login ?? 'ghost',
    body: reply.body ?? '',
    createdAt: Date.parse(reply.created_at),
    updatedAt: Date.parse(reply.updated_at),
  };
}

export function comments(client: Client): Comments {
  const { issues, reactions } = client.api;
  const [read, write] = [client.needs('pull-requests: read'), client.needs(WRITE)];
  return {
    list: async (number) =>
      (await client.all(issues.listComments, { ...read, issue_number: number }, (page) => page)).map(commentOf),
    async get(id) {
      const reply = await unlessRefused(issues.getComment({ ...read, comment_id: id }), 404);
      return reply && commentOf(reply.data);
    },
    async create(number, body) {
      const reply = await issues.createComment({ ...client.needs(WRITE, { once: true }), issue_number: number, body });
      return commentOf(reply.data);
    },
    async update(id, body) {
      await issues.updateComment({ ...write, comment_id: id, body });
    },
    async remove(id) {
      await unlessRefused(issues.deleteComment({ ...write, comment_id: id }), 404);
    },
    async react(id, content) {
      await reactions.createForIssueComment({ ...write, comment_id: id, content });
    },
  };
}
