// Downloads from the run that this step is part of.
import path from 'node:path';
import { gatesOf } from '../../cluster/controls.ts';
import { digestOfBytes } from '../../core/digest.ts';
import { InputError } from '../../core/failures.ts';
import { ARTIFACTS, outcomeArtifact, OWN_FOLDER, PLAN_FILE } from '../../core/names.ts';
import { partToRun } from '../../plan/carried.ts';
import type { Plan } from '../../plan/plan.schema.ts';
import type { Context } from '../../ports/context.ts';
import type { RunArtifacts } from '../../ports/run-artifacts.ts';

/** Any job of a run can replace its artifacts, but none can change the plan job's outputs, which have the digest. */
export function assertPlanDigest(bytes: Uint8Array, digest: string): void {
  if (digestOfBytes(bytes) !== digest)
    throw new InputError(
      `the artifact ${ARTIFACTS.plan.name} is not what the plan job wrote; a job of this run has changed it`,
    );
}

export async function fetchPlan({ files }: Context, artifacts: RunArtifacts, digest: string): Promise<void> {
  const { name, file } = ARTIFACTS.plan;
  // Other files that a job may have added to the artifact stay in this folder.
  const folder = path.join(OWN_FOLDER, name);
  const bytes = (await artifacts.download(name, folder)) ? files.read(path.join(folder, file)) : undefined;
  if (!bytes) throw new InputError(`this run has no artifact ${name} with a ${file}; choose "Re-run all jobs"`);
  assertPlanDigest(bytes, digest);
  files.write(PLAN_FILE, bytes);
}

/** Fetches each job's latest outcome, unless `results` has it already, and the results that the plan carries over. */
export async function fetchOutcomes(
  { files }: Context,
  artifacts: RunArtifacts,
  { plan, results, attempt }: { plan: Plan; results: string; attempt: number },
): Promise<void> {
  const has = async (name: string): Promise<boolean> =>
    files.exists(path.join(results, name)) || artifacts.download(name, path.join(results, name));
  const fetchLatest = async (id: string): Promise<void> => {
    for (let latest = attempt; latest > 0; latest--) if (await has(outcomeArtifact(id, latest))) return;
  };
  const { jobs } = partToRun(plan);
  if (jobs.length < plan.jobs.length && !(await has(ARTIFACTS.carried.name)))
    throw new InputError(`this run has no artifact ${ARTIFACTS.carried.name}; choose "Re-run all jobs"`);
  await Promise.all(jobs.map(({ id }) => fetchLatest(id)));
}

export async function fetchGates(artifacts: RunArtifacts, plan: Plan, results: string): Promise<void> {
  await Promise.all(gatesOf(plan).map(({ artifact }) => artifacts.download(artifact, path.join(results, artifact))));
}
