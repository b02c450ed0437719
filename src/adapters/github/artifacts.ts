import type { RestEndpointMethodTypes } from '@octokit/rest';
import { unzipSync, type UnzipFileInfo } from 'fflate';
import { Failure, InputError, messageOf } from '../../core/failures.ts';
import type { Artifact, Artifacts } from '../../ports/github.ts';
import type { Client } from './client.ts';
import { TooLarge } from './transport.ts';

const READ = 'actions: read';

type Page = RestEndpointMethodTypes['actions']['listArtifactsForRepo']['response']['data'];

function artifactsOn({ artifacts: found }: Page): Artifact[] {
  return found.map(({ id, name, size_in_bytes: bytes, expired, created_at: created, workflow_run: run }) => ({
    id,
    name,
    bytes,
    expired,
    createdAt: Date.parse(created ?? '') || 0,
    run:
      run?.id === undefined
        ? undefined
        : { id: run.id, branch: run.head_branch, fork: run.head_repository_id !== run.repository_id },
  }));
}

const newestFirst = (found: Artifact[]): Artifact[] => found.sort((a, b) => b.id - a.id);

export function artifacts(client: Client): Artifacts {
  const { actions } = client.api;
  const read = client.needs(READ);
  return {
    async list(runId, name) {
      const first = actions.listWorkflowRunArtifacts({ ...read, run_id: runId, name, per_page: 100 });
      return newestFirst(await client.all(first, read, artifactsOn));
    },
    async named(name, limit = 1000) {
      const first = actions.listArtifactsForRepo({ ...read, name, per_page: 100 });
      return newestFirst(await client.all(first, read, artifactsOn, limit));
    },
    async download({ id, name, bytes, expired }, { limit = 64 * 2 ** 20, wanted = () => true } = {}) {
      const what = `the artifact ${name}`;
      if (expired) throw new InputError(`${what} has expired`);
      if (bytes > limit) throw new TooLarge(what, limit);
      const scope = client.needs(READ, { largestReply: limit });
      const { data } = await actions.downloadArtifact({ ...scope, artifact_id: id, archive_format: 'zip' });
      let unpacked = 0;
      // fflate unpacks no more than the size that a file declares.
      const filter = (file: UnzipFileInfo): boolean => {
        if (file.name.endsWith('/') || !wanted(file.name)) return false;
        if (/^\/|\\|(^|\/)\.\.(\/|$)/.test(file.name)) throw new InputError(`${what} has a file outside its folder`);
        unpacked += Math.max(file.size, file.originalSize);
        if (unpacked > limit) throw new TooLarge(what, limit);
        return true;
      };
      try {
        return new Map(Object.entries(unzipSync(new Uint8Array(data as ArrayBuffer), { filter })));
      } catch (error) {
        throw error instanceof Failure ? error : new InputError(`${what} is not a zip file: ${messageOf(error)}`);
      }
    },
  };
}
