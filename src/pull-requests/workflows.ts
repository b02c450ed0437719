import { WORKFLOW_FILES } from '../core/names.ts';
import { unlessRefused, type GitHub } from '../ports/github.ts';

/** The name of a pull request's dispatched sweep, by which it is found again. */
export const sweepName = (pullRequest: number): string => `PR ${pullRequest} sweep`;

export const sweptPull = (runTitle: string): number | undefined =>
  Number(/\bPR (\d{1,9}) sweep\b/.exec(runTitle)?.[1]) || undefined;

/** From the name of a run of review-events.yml. */
export const reviewedPull = (runTitle: string): number | undefined =>
  Number(/^Review of PR (\d{1,9})$/.exec(runTitle)?.[1]) || undefined;

/** For a run that GITHUB_TOKEN dispatched, whose end may start no `workflow_run`. The workflow need not be installed. */
export async function askForFollowUp(github: GitHub, runId: number): Promise<void> {
  const branch = await github.branches.defaultName();
  await unlessRefused(github.runs.dispatch(WORKFLOW_FILES.followUp, branch, { 'run-id': String(runId) }), 404, 422);
}

/** With `dispatch-sweeps`, a labelled pull request's run dispatches its sweep. That `dispatch-id` starts with this. */
export const LABEL_DISPATCH_PREFIX = 'label-run-';
