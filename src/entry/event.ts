// The package's index would load Octokit and read the event at import time, where a damaged file ends in a stack trace.
// Its `exports` hide this file, hence the path.
import { Context as WorkflowContext } from '../../node_modules/@actions/github/lib/context.js';
import { InputError, messageOf } from '../core/failures.ts';
import { valueAt, type Value } from '../core/values.ts';
import type { GitHub } from '../ports/github.ts';
import type { ChangeEvent } from '../pull-requests/event-change.ts';

let current: WorkflowContext | undefined;

/** The `context` of `@actions/github`: the event, the run, the repository and GitHub's addresses. */
export function workflow(): WorkflowContext {
  try {
    return (current ??= new WorkflowContext());
  } catch (error) {
    throw new InputError(`the event payload in GITHUB_EVENT_PATH can't be read as JSON: ${messageOf(error)}`);
  }
}

/** Where an action finds GitHub. `repo` is undefined outside a workflow, where the library throws. */
export function workflowRepository(): { repo?: string; apiUrl: string; server: string } {
  const { apiUrl, serverUrl: server } = workflow();
  try {
    return { repo: [workflow().repo.owner, workflow().repo.repo].join('/'), apiUrl, server };
  } catch {
    return { apiUrl, server };
  }
}

export const eventValue = (...keys: string[]): Value | undefined => valueAt(workflow().payload as Value, ...keys);

export function eventText(...keys: string[]): string | undefined {
  const value = eventValue(...keys);
  return typeof value === 'string' ? value : undefined;
}

/** GitHub starts a schedule only on the default branch. */
export async function isDefaultBranchEvent({ branches }: Pick<GitHub, 'branches'>): Promise<boolean> {
  const { eventName } = workflow();
  return (
    eventName === 'schedule' ||
    (eventName === 'push' && eventText('ref') === `refs/heads/${await branches.defaultName()}`)
  );
}

/** Undefined for an event that has no change to check, such as a schedule or the push of a new branch. */
export function changeEvent(): ChangeEvent | undefined {
  // A SHA of zeros means that there is no such commit.
  const sha = (...keys: string[]): string | undefined => eventText(...keys)?.replace(/^0+$/, '');
  const [number, pullHead] = [eventValue('pull_request', 'number'), sha('pull_request', 'head', 'sha')];
  if (typeof number === 'number' && pullHead) return { kind: 'pull-request', number, head: pullHead };
  const [base, head] = [sha('merge_group', 'base_sha'), sha('merge_group', 'head_sha')];
  if (base && head) return { kind: 'merge-group', base, head, ref: eventText('merge_group', 'head_ref') ?? '' };
  const [before, after] = [sha('before'), sha('after')];
  return before && after ? { kind: 'push', before, after } : undefined;
}
