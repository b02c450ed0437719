import { unlessRefused, type People } from '../../ports/github.ts';
import type { Client } from './client.ts';

export function people(client: Client): People {
  const { repos, teams } = client.api;
  const writers = new Map<string, boolean>();
  let viewer: string | undefined;
  return {
    async viewer() {
      // The REST endpoint /user refuses app tokens, and GITHUB_TOKEN is one.
      type Reply = { viewer: { login: string } };
      return (viewer ??= (await client.graphql<Reply>('metadata: read', 'query { viewer { login } }')).viewer.login);
    },
    async mayWrite(username) {
      if (!writers.has(username)) {
        const request = repos.getCollaboratorPermissionLevel({ ...client.needs('metadata: read'), username });
        const permission = (await unlessRefused(request, 404))?.data.permission;
        writers.set(username, permission === 'write' || permission === 'admin');
      }
      return writers.get(username) === true;
    },
    async teamMembers(org, slug) {
      const params = { request: { permission: 'members: read' }, org, team_slug: slug };
      const listing = client.all(teams.listMembersInOrg, params, (page) => page);
      const members = await unlessRefused(listing, 403, 404);
      return members?.map(({ login }) => login);
    },
  };
}
