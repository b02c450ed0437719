import path from 'node:path';
import client, { ArtifactNotFoundError, GHESNotSupportedError, UsageError } from '@actions/artifact';
import pLimit from 'p-limit';
import pRetry from 'p-retry';
import { messageOf, ServiceError } from '../core/failures.ts';
import type { Log } from '../ports/context.ts';
import type { RunArtifacts } from '../ports/run-artifacts.ts';

const TRANSFERS_AT_ONCE = 4;
/** The library retries only 429 and 5xx, but github.com answers a burst with 403. These pauses add up to 2 to 3 minutes. */
const RETRIES = { retries: 8, minTimeout: 500, maxTimeout: 60_000, randomize: true };

/** `UsageError` is the library's name for a full storage quota. */
const isLasting = (error: Error): boolean => error instanceof UsageError || error instanceof GHESNotSupportedError;

const unlessAbsent = <T>(request: Promise<T>): Promise<T | undefined> =>
  request.catch((error: unknown) => {
    if (error instanceof ArtifactNotFoundError) return undefined;
    throw error;
  });

async function download(name: string, folder: string): Promise<boolean> {
  // The service lists at most 1,000 artifacts, so ask for each by its name.
  const artifact = (await unlessAbsent(client.getArtifact(name)))?.artifact;
  if (!artifact) return false;
  const options = { path: folder, expectedHash: artifact.digest };
  if ((await client.downloadArtifact(artifact.id, options)).digestMismatch) throw new Error('it arrived damaged');
  return true;
}

async function upload(name: string, folder: string, files: string[]): Promise<void> {
  await unlessAbsent(client.deleteArtifact(name));
  const paths = files.map((file) => path.resolve(folder, file));
  await client.uploadArtifact(name, paths, folder);
}

export function runArtifacts(log: Log): RunArtifacts {
  const limit = pLimit({ concurrency: TRANSFERS_AT_ONCE, rejectOnClear: true });
  const transfer = <T>(what: string, work: () => Promise<T>): Promise<T> =>
    limit(async () => {
      const shouldRetry = ({ error }: { error: Error }): boolean => {
        log.info(`Could not ${what}: ${error.message}`);
        return !isLasting(error);
      };
      try {
        return await pRetry(work, { ...RETRIES, shouldRetry });
      } catch (error) {
        // Otherwise each waiting transfer would go through all its retries too. The caller sees this error first.
        setImmediate(limit.clearQueue);
        throw new ServiceError(`could not ${what}: ${messageOf(error)}`);
      }
    });
  return {
    upload: (name, folder, files) => transfer(`upload the artifact ${name}`, () => upload(name, folder, files)),
    download: (name, folder) => transfer(`download the artifact ${name}`, () => download(name, folder)),
  };
}
