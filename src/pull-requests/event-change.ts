import type { CheckOptions } from '../check/command.ts';
import type { Git } from '../ports/git.ts';
import type { GitHub, PullRequest } from '../ports/github.ts';
import { baseTip } from './pull-head.ts';

/** What started a workflow, as far as it decides which change is meant. */
export type ChangeEvent =
  | { kind: 'pull-request'; number: number; head: string }
  | { kind: 'push'; before: string; after: string }
  | { kind: 'merge-group'; base: string; head: string; ref: string };

/** A push of more commits than this is an import, not a merge. */
const MOST_COMMITS_ASKED_ABOUT = 100;

/** The pull request that a branch of the merge queue is named after. */
export function queuedPull(ref: string): number | undefined {
  const number = /\/pr-(\d+)-[\da-f]+$/.exec(ref)?.[1];
  return number === undefined ? undefined : Number(number);
}

/** The pull requests whose labels and links count. Read afresh, since a re-run replays the old payload. */
export async function pullsOfEvent(github: GitHub, event: ChangeEvent): Promise<PullRequest[]> {
  if (event.kind === 'pull-request') return [await github.pulls.get(event.number)];
  const [base, head] = event.kind === 'push' ? [event.before, event.after] : [event.base, event.head];
  const queued = event.kind === 'merge-group' ? queuedPull(event.ref) : undefined;
  const pulls = queued === undefined ? [] : [await github.pulls.get(queued)];
  for (const { sha } of (await github.commits.between(base, head)).slice(-MOST_COMMITS_ASKED_ABOUT)) {
    const found = await github.pulls.ofCommit(sha);
    pulls.push(...found.filter(({ mergedAt }) => event.kind !== 'push' || mergedAt !== undefined));
  }
  return [...new Map(pulls.map((pull) => [pull.number, pull])).values()];
}

/** The options of `check` for an event. Settings come from the base, so that a change can't loosen its own gate. */
export async function changeOfEvent(git: Git, github: GitHub, event: ChangeEvent): Promise<CheckOptions> {
  const pulls = await pullsOfEvent(github, event);
  const [pull] = pulls;
  const labels = [...new Set(pulls.flatMap((found) => found.labels))];
  const shared = { pr: pulls.map(({ number }) => number), labels };
  if (event.kind === 'push') return { ...shared, base: event.before, head: event.after, settingsFrom: event.after };
  const base = event.kind === 'merge-group' ? event.base : pull && (await baseTip({ git, github }, pull));
  return { ...shared, base, head: event.head, settingsFrom: base };
}
