import type { GitHub, PullRequest } from '../../ports/github.ts';

const RUNS_LISTED = 100;
/** A run is created a few seconds after its push, so a forced push can come between the two. */
const RUN_DELAY_MS = 60_000;

/**
 * Whether a pull request's head has been its head ever since that time. An author can give a commit any date, so only
 * GitHub's own records count: a run that the commit started before then, and no forced push after that run. Without a
 * forced push, a branch can't leave a commit and come back to it.
 */
export async function wasHeadAt(github: GitHub, pull: PullRequest, time: number): Promise<boolean> {
  const { ref, repo, sha } = pull.head;
  const listed = await github.runs.list({
    event: 'pull_request',
    branch: ref,
    createdSince: pull.createdAt,
    limit: RUNS_LISTED,
  });
  const runs = listed.filter(({ head }) => head.repo === repo);
  const index = runs.findIndex(({ createdAt }) => createdAt <= time);
  const witness = runs[index];
  if (!witness || runs.slice(0, index + 1).some(({ head }) => head.sha !== sha)) return false;
  const forced = (await github.pulls.events(pull.number)).findLast(({ kind }) => kind === 'head_ref_force_pushed');
  return !forced || forced.createdAt <= witness.createdAt - ((forced.commit ?? sha) === sha ? 0 : RUN_DELAY_MS);
}
