import { NOT_FOUND, paged, refuse, userOf } from '../replies.ts';
import { timeText } from '../state.ts';

const labelsOf = (pull) => pull.labels.map((name) => ({ name }));

export function pullOf(github, pull) {
  return {
    number: pull.number,
    node_id: `PR_${pull.number}`,
    html_url: `${github.web}/pull/${pull.number}`,
    title: pull.title,
    body: pull.body || null,
    user: userOf(pull.author),
    state: pull.state,
    draft: pull.draft,
    labels: labelsOf(pull),
    head: { ref: pull.head, sha: github.headOf(pull), repo: { full_name: pull.headRepo } },
    base: {
      ref: pull.base,
      sha: pull.baseSha ?? github.commitOf(pull.base) ?? 'b'.repeat(40),
      repo: { full_name: github.repo },
    },
    merge_commit_sha: pull.mergeCommit ?? null,
    created_at: timeText(pull.createdAt),
    closed_at: timeText(pull.closedAt),
    merged_at: timeText(pull.mergedAt),
  };
}

/** For a route about one pull request, which must exist. */
export const withPull = (route) => (github, request) => {
  const pull = github.pull(request.params.pull_number ?? request.params.issue_number);
  return pull ? route(github, request, pull) : NOT_FOUND;
};

export const routes = {
  'pulls/get': ['pull-requests: read', withPull((github, _, pull) => ({ body: pullOf(github, pull) }))],
  'pulls/list': [
    'pull-requests: read',
    (github, request) => {
      const { state = 'open', head = '' } = request.query;
      const hasHead = (pull) => !head.includes(':') || head === `${pull.headRepo.split('/')[0]}:${pull.head}`;
      const found = github.pulls.filter((pull) => [pull.state, 'all'].includes(state) && hasHead(pull));
      return paged(request, found.toReversed(), (page) => page.map((pull) => pullOf(github, pull)));
    },
  ],
  'pulls/list-reviews': [
    'pull-requests: read',
    withPull((_, request, { reviews }) => {
      const reviewOf = ({ author, state, commit, body = '', at }) => ({
        user: userOf(author),
        state,
        commit_id: commit,
        body,
        submitted_at: timeText(at),
      });
      return paged(request, reviews.map(reviewOf));
    }),
  ],
  'issues/list-events': [
    'pull-requests: read',
    withPull((_, request, { history }) =>
      paged(
        request,
        history.map(({ event, commit = null, at }) => ({ event, commit_id: commit, created_at: timeText(at) })),
      ),
    ),
  ],
  'pulls/create': [
    'pull-requests: write',
    (github, { body, actor }) => {
      if (github.gitDir && !github.commitOf(`refs/heads/${body.head}`)) return refuse(422, 'Validation Failed: head');
      if (github.pulls.some(({ head, state }) => head === body.head && state === 'open'))
        return refuse(422, `Validation Failed: A pull request already exists for ${body.head}.`);
      const pull = github.addPull({ ...body, author: actor });
      github.emit('pull_request', actor, { action: 'opened', number: pull.number });
      return { status: 201, body: pullOf(github, pull) };
    },
  ],
  'pulls/update': [
    'pull-requests: write',
    withPull((github, { body, actor }, pull) => {
      github.headOf(pull);
      const action = { closed: 'closed', open: 'reopened' }[body.state] ?? 'edited';
      Object.assign(pull, body, body.state && { closedAt: body.state === 'closed' ? github.now() : undefined });
      github.emit('pull_request', actor, { action, number: pull.number });
      return { body: pullOf(github, pull) };
    }),
  ],
  'repos/list-pull-requests-associated-with-commit': [
    'pull-requests: read',
    (github, request) => {
      const commitsOf = (pull) => {
        const listed = github.git('rev-list', `${pull.baseSha ?? pull.base}..${github.headOf(pull)}`) ?? '';
        return [pull.mergeCommit, github.headOf(pull), ...(pull.commits ?? listed.split('\n'))];
      };
      const found = github.pulls.filter((pull) => commitsOf(pull).includes(request.params.commit_sha));
      return paged(request, found, (page) => page.map((pull) => pullOf(github, pull)));
    },
  ],
  'issues/add-labels': [
    'pull-requests: write',
    withPull((github, { body, actor }, pull) => {
      for (const label of body.labels.filter((name) => !pull.labels.includes(name))) {
        pull.labels.push(label);
        github.emit('pull_request', actor, { action: 'labeled', number: pull.number, label });
      }
      return { body: labelsOf(pull) };
    }),
  ],
};

/** By the field that a GraphQL request starts with. */
export const graphql = {
  viewer: ['metadata: read', (_, { actor }) => ({ login: actor })],
  markPullRequestReadyForReview: [
    'pull-requests: write',
    (github, { body, actor }) => {
      const pull = github.pull(body.variables.id.slice('PR_'.length));
      if (pull.draft) github.emit('pull_request', actor, { action: 'ready_for_review', number: pull.number });
      pull.draft = false;
      return { pullRequest: { isDraft: false } };
    },
  ],
};
