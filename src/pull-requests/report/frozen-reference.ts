import type { GitHub } from '../../ports/github.ts';
import { frozenArtifact, isFreezable, referenceIn } from '../../results/baseline/frozen.ts';
import { candidateBaseline } from '../refresh/candidate.ts';

/** What the pull request's last run compared with. Each run hands it on, so it outlasts the first one's artifacts. */
export async function frozenReference(github: GitHub, pullRequest: number): Promise<string | undefined> {
  const artifacts = await github.artifacts.named(frozenArtifact(pullRequest), 100);
  const newest = artifacts.find(({ expired, run }) => !expired && run?.fork === false);
  if (newest) return referenceIn(github, newest);
  // An image refresh chooses its baseline before any run. A description is anyone's text, so it may name no file.
  const chosen = candidateBaseline(await github.pulls.get(pullRequest));
  return chosen !== undefined && isFreezable(chosen) ? chosen : undefined;
}
