import { shortened } from '../../core/wording.ts';
import { unlessRefused, type Branches, type Commits, type Status } from '../../ports/github.ts';
import type { Client } from './client.ts';
import { TooLarge } from './faults.ts';

export function commits(client: Client): Commits {
  const { repos } = client.api;
  const read = client.needs('contents: read');
  return {
    async get(ref) {
      const reply = await unlessRefused(repos.getCommit({ ...read, ref, per_page: 1 }), 404, 422);
      return reply?.data.sha;
    },
    async between(base, head) {
      const params = { ...read, basehead: `${base}...${head}` };
      const found = await client.all(repos.compareCommitsWithBasehead, params, (page) => page.commits);
      return found.map(({ sha }) => ({ sha }));
    },
    async file(ref, path) {
      const data = (await unlessRefused(repos.getContent({ ...read, ref, path }), 404))?.data;
      if (!data || Array.isArray(data) || data.type !== 'file') return undefined;
      if (data.encoding !== 'base64') throw new TooLarge(path, 2 ** 20);
      return Buffer.from(data.content, 'base64');
    },
    async statuses(sha) {
      const params = { ...client.needs('statuses: read'), ref: sha };
      return (await client.all(repos.listCommitStatusesForRef, params, (page) => page)).map((status) => ({
        context: status.context,
        state: status.state as Status['state'],
        description: status.description ?? '',
        url: status.target_url ?? undefined,
      }));
    },
    async setStatus(sha, { context, state, description, url }) {
      const fields = { sha, context, state, description: shortened(description, 140), target_url: url };
      await repos.createCommitStatus({ ...client.needs('statuses: write'), ...fields });
    },
  };
}

export function branches(client: Client): Branches {
  const { git, repos } = client.api;
  const tip: Branches['tip'] = async (name) => {
    const request = git.getRef({ ...client.needs('contents: read'), ref: `heads/${name}` });
    return (await unlessRefused(request, 404))?.data.object.sha;
  };
  return {
    defaultName: async () => (await repos.get({ ...client.needs('metadata: read') })).data.default_branch,
    tip,
    async remove(name) {
      try {
        await git.deleteRef({ ...client.needs('contents: write'), ref: `heads/${name}` });
      } catch (error) {
        if ((await tip(name)) !== undefined) throw error;
      }
    },
  };
}
