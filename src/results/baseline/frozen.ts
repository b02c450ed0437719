import { FROZEN_VERSION, frozenValidator } from '#schemas/results/baseline/frozen.schema.ts';
import { InputError } from '../../core/failures.ts';
import { readVersioned, toJson } from '../../core/json.ts';
import { ARTIFACTS } from '../../core/names.ts';
import type { Files } from '../../ports/files.ts';
import type { Artifact, GitHub } from '../../ports/github.ts';
import { writeArtifact } from '../commands/collect.ts';

/** Left by a merge that reused a run, so that later changes find that run's results. */
export const REUSED_ARTIFACT = `${ARTIFACTS.baseline.name}-reused`;

export const frozenArtifact = (pullRequest: number): string => `${ARTIFACTS.baseline.name}-${pullRequest}`;

export const isFreezable = (reference: string): boolean =>
  frozenValidator.errorsOf({ version: FROZEN_VERSION, reference }).length === 0;

export async function referenceIn(github: GitHub, artifact: Artifact): Promise<string> {
  const bytes = (await github.artifacts.download(artifact, { limit: 2 ** 20 })).get(ARTIFACTS.baseline.file);
  if (!bytes) throw new InputError(`the artifact ${artifact.name} has no ${ARTIFACTS.baseline.file}`);
  return readVersioned(`the artifact ${artifact.name}`, bytes, frozenValidator, FROZEN_VERSION).reference;
}

/** Writes the artifact's folder. False for a reference that a later run could not follow to the same rows. */
export function freeze(files: Files, output: string, reference: string): boolean {
  const frozen = { version: FROZEN_VERSION, reference };
  if (!isFreezable(reference)) return false;
  writeArtifact(files, output, { name: ARTIFACTS.baseline.name, files: { [ARTIFACTS.baseline.file]: toJson(frozen) } });
  return true;
}
