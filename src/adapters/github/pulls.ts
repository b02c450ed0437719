import type { RestEndpointMethodTypes } from '@octokit/rest';
import type { PullRequest, Pulls } from '../../ports/github.ts';
import type { Client } from './client.ts';

type Replies = RestEndpointMethodTypes['pulls'];
type Reply = Replies['list']['response']['data'][number] | Replies['get']['response']['data'];

const READ = 'pull-requests: read';
const WRITE = 'pull-requests: write';
const MARK_READY = `mutation ($id: ID!) {
  markPullRequestReadyForReview(input: { pullRequestId: $id }) { pullRequest { isDraft } }
}`;

const timeOf = (text: string | null): number | undefined => (text === null ? undefined : Date.parse(text));

function pullOf(reply: Reply): PullRequest {
  // This is null for a deleted fork, although Octokit's types do not allow that.
  const headRepo = (reply.head.repo as Reply['head']['repo'] | null)?.full_name;
  return {
    number: reply.number,
    nodeId: reply.node_id,
    url: reply.html_url,
    body: reply.body ?? '',
    state: reply.state === 'open' ? 'open' : 'closed',
    draft: reply.draft ?? false,
    labels: reply.labels.map(({ name }) => name),
    fork: headRepo !== reply.base.repo.full_name,
    head: { ref: reply.head.ref, sha: reply.head.sha, repo: headRepo },
    base: { ref: reply.base.ref, sha: reply.base.sha },
    createdAt: Date.parse(reply.created_at),
    closedAt: timeOf(reply.closed_at),
    mergedAt: timeOf(reply.merged_at),
  };
}

export function pulls(client: Client): Pulls {
  const { api } = client;
  const [read, write] = [client.needs(READ), client.needs(WRITE)];
  return {
    get: async (number) => pullOf((await api.pulls.get({ ...read, pull_number: number })).data),
    async list({ state, head }) {
      // Without an owner GitHub ignores the filter.
      const owned = head === undefined || head.includes(':') ? head : `${client.owner}:${head}`;
      return (await client.all(api.pulls.list, { ...read, state, head: owned }, (page) => page)).map(pullOf);
    },
    async ofCommit(sha) {
      const params = { ...read, commit_sha: sha };
      return (await client.all(api.repos.listPullRequestsAssociatedWithCommit, params, (page) => page)).map(pullOf);
    },
    async reviews(number) {
      const found = await client.all(api.pulls.listReviews, { ...read, pull_number: number }, (page) => page);
      return found.map(({ user, state, commit_id: commit, body, submitted_at: submitted }) => ({
        author: user?.login ?? 'ghost',
        state,
        commit: commit ?? undefined,
        body,
        submittedAt: Date.parse(submitted ?? '') || 0,
      }));
    },
    async events(number) {
      const found = await client.all(api.issues.listEvents, { ...read, issue_number: number }, (page) => page);
      return found.map(({ event: kind, commit_id: commit, created_at: created }) => ({
        kind,
        commit: commit ?? undefined,
        createdAt: Date.parse(created),
      }));
    },
    create: async (fields) =>
      pullOf((await api.pulls.create({ ...client.needs(WRITE, { once: true }), ...fields })).data),
    update: async (number, fields) =>
      pullOf((await api.pulls.update({ ...write, pull_number: number, ...fields })).data),
    async markReady({ nodeId }) {
      await client.graphql(WRITE, MARK_READY, { id: nodeId });
    },
    async addLabels(number, labels) {
      await api.issues.addLabels({ ...write, issue_number: number, labels });
    },
  };
}
