import { UsageError } from '../core/failures.ts';
import type { RunArtifacts } from '../ports/run-artifacts.ts';
import { actionLog } from './action.ts';

/** Undefined outside a workflow. The client is large, so it is loaded only here. */
export async function openRunArtifacts(): Promise<RunArtifacts | undefined> {
  if (!process.env.ACTIONS_RESULTS_URL) return undefined;
  return (await import('../adapters/run-artifacts.ts')).runArtifacts(actionLog);
}

export async function requireRunArtifacts(): Promise<RunArtifacts> {
  const artifacts = await openRunArtifacts();
  if (artifacts) return artifacts;
  throw new UsageError("ACTIONS_RESULTS_URL is not set; this action needs a workflow run's artifacts");
}
