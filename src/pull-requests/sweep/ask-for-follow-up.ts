import { unlessRefused, type GitHub } from '../../ports/github.ts';

const FOLLOW_UP_WORKFLOW = 'follow-up.yml';

/** For a run that GITHUB_TOKEN dispatched, whose end may start no `workflow_run`. The workflow need not be installed. */
export async function askForFollowUp(github: GitHub, runId: number): Promise<void> {
  const branch = await github.branches.defaultName();
  await unlessRefused(github.runs.dispatch(FOLLOW_UP_WORKFLOW, branch, { 'run-id': String(runId) }), 404, 422);
}
