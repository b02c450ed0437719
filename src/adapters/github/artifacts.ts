import type { RestEndpointMethodTypes } from '@octokit/rest';
import { unzipSync, type UnzipFileInfo } from 'fflate';
import { Failure, InputError, messageOf } from '../../core/failures.ts';
import type { Artifact, Artifacts } from '../../ports/github.ts';
import type { Client } from './client.ts';
import { TooLarge } from './faults.ts';

const READ = 'actions: read';

type Reply = RestEndpointMethodTypes['actions']['getArtifact']['response']['data'];

function artifactOf(reply: Reply): Artifact {
  const { id, name, size_in_bytes: bytes, expired, created_at: created, workflow_run: run } = reply;
  const origin = run?.id === undefined ? undefined : { id: run.id, fork: run.head_repository_id !== run.repository_id };
  return { id, name, bytes, expired, createdAt: Date.parse(created ?? '') || 0, run: origin };
}

const newestFirst = (found: Reply[]): Artifact[] => found.map(artifactOf).sort((a, b) => b.id - a.id);

export function artifacts(client: Client): Artifacts {
  const { listWorkflowRunArtifacts: ofRun, listArtifactsForRepo: ofRepo, downloadArtifact } = client.api.actions;
  const read = client.needs(READ);
  return {
    list: (runId, name) =>
      client.all(ofRun, { ...read, run_id: runId, name }, (page) => page.artifacts).then(newestFirst),
    named: (name, limit = 1000) =>
      client.all(ofRepo, { ...read, name }, (page) => page.artifacts, limit).then(newestFirst),
    async download({ id, name, bytes, expired }, { limit = 64 * 2 ** 20, wanted = () => true } = {}) {
      const what = `the artifact ${name}`;
      if (expired) throw new InputError(`${what} has expired`);
      if (bytes > limit) throw new TooLarge(what, limit);
      const scope = client.needs(READ, { maxDownloadBytes: limit });
      const { data } = await downloadArtifact({ ...scope, artifact_id: id, archive_format: 'zip' });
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
