import { NO_CONTENT, NOT_FOUND, paged, refuse, userOf } from '../replies.ts';
import { ACTIONS_BOT } from '../state.ts';

function commitOf(github, sha) {
  const [parents, ...message] = github.git('show', '-s', '--format=%P%n%B', sha).trimEnd().split('\n');
  return {
    sha,
    commit: { message: message.join('\n') },
    parents: (parents.match(/\w+/g) ?? []).map((id) => ({ sha: id })),
  };
}

const statusOf = ({ context, state, description, target_url }) => ({ context, state, description, target_url });

export const routes = {
  'repos/get': [
    'metadata: read',
    (github) => ({ body: { full_name: github.repo, default_branch: github.defaultBranch } }),
  ],
  'repos/get-commit': [
    'contents: read',
    (github, { params: { ref } }) => {
      const sha = github.commitOf(ref);
      return sha ? { body: commitOf(github, sha) } : refuse(422, `No commit found for SHA: ${ref}`);
    },
  ],
  'repos/compare-commits': [
    'contents: read',
    (github, request) => {
      const listed = github.git('rev-list', '--reverse', `${request.params.base}..${request.params.head}`);
      if (listed === undefined) return NOT_FOUND;
      return paged(request, listed.match(/\w+/g) ?? [], (page) => ({
        commits: page.map((sha) => commitOf(github, sha)),
      }));
    },
  ],
  'repos/get-content': [
    'contents: read',
    (github, { params: { path }, query: { ref = github.defaultBranch } }) => {
      const text = github.git('cat-file', 'blob', `${ref}:${path}`);
      if (text === undefined) return NOT_FOUND;
      return { body: { type: 'file', path, encoding: 'base64', content: Buffer.from(text).toString('base64') } };
    },
  ],
  'repos/list-commit-statuses-for-ref': [
    'statuses: read',
    (github, request) =>
      paged(
        request,
        github.statuses
          .filter(({ sha }) => sha === request.params.ref)
          .map(statusOf)
          .toReversed(),
      ),
  ],
  'repos/create-commit-status': [
    'statuses: write',
    (github, { params: { sha }, body }) => {
      if (body.description?.length > 140) return refuse(422, 'Validation Failed: description is too long');
      github.statuses.push({ sha, ...body });
      return { status: 201, body: statusOf(body) };
    },
  ],
  'repos/create-dispatch-event': [
    'contents: write',
    (github, { params: { owner, repo }, body, actor }) => {
      const details = { action: body.event_type, repo: `${owner}/${repo}`, payload: body.client_payload };
      github.emit('repository_dispatch', actor, details);
      return NO_CONTENT;
    },
  ],
  'repos/get-collaborator-permission-level': [
    'metadata: read',
    (github, { params: { username } }) => {
      const role = github.permissions[username] ?? 'read';
      return { body: { permission: { maintain: 'write', triage: 'read' }[role] ?? role, role_name: role } };
    },
  ],
  'teams/list-members-in-org': [
    'members: read',
    (github, request) => {
      if (request.actor === ACTIONS_BOT) return refuse(403, 'Resource not accessible by integration');
      const members = github.teams[`${request.params.org}/${request.params.team_slug}`];
      return members ? paged(request, members.map(userOf)) : NOT_FOUND;
    },
  ],
  'git/get-ref': [
    'contents: read',
    (github, { params: { ref } }) => {
      const sha = github.commitOf(`refs/${ref}`);
      return sha ? { body: { ref: `refs/${ref}`, object: { type: 'commit', sha } } } : NOT_FOUND;
    },
  ],
  'git/delete-ref': [
    'contents: write',
    (github, { params: { ref } }) => {
      if (!github.commitOf(`refs/${ref}`)) return refuse(422, 'Reference does not exist');
      for (const pull of github.pulls) github.headOf(pull);
      github.git('update-ref', '-d', `refs/${ref}`);
      return NO_CONTENT;
    },
  ],
};
