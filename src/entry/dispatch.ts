import { randomUUID } from 'node:crypto';
import { InputError, type Failure } from '../core/failures.ts';
import type { Context } from '../ports/context.ts';
import { dispatch, type Dispatched } from '../pull-requests/dispatch/dispatch.ts';
import { watchRun, type Watched } from '../pull-requests/dispatch/watch.ts';
import { capacityPorts } from './cluster-ports.ts';
import { dispatchRequest } from './dispatch-inputs.ts';
import { openGitHub, type GitHubOptions } from './github.ts';
import { matchingNumber } from './input-values.ts';
import { parseWait } from './wait.ts';

/** What the command line and the action both give, as it was typed. */
export interface DispatchFront extends GitHubOptions {
  inputs: Record<string, string>;
  gate: boolean;
  wait?: string;
  telemetryToken?: string;
  dryRun?: boolean;
  watch?: boolean;
  pollSeconds?: string;
  cancelAfter?: string;
  searchSeconds?: string;
}

const secondsOf = (name: string, text: string | undefined): number | undefined =>
  matchingNumber(`\`${name}\``, text, /^(?=.*[1-9])\d{1,4}(\.\d+)?$/, 'a number of seconds above 0 and below 10,000');

function failureOf({ url }: Dispatched, { conclusion, repeated }: Watched): Failure | undefined {
  if (!repeated) return conclusion === 'success' ? undefined : new InputError(`${url} ended as ${conclusion}`);
  const { summary, step, excerpt } = repeated.cause;
  return new InputError([`${url} was cancelled early: ${summary.en}`, excerpt, step?.en].filter(Boolean).join('\n'));
}

/** `started` gets the run as soon as it is known, so that it is reported even if watching fails. */
export async function dispatchAndWatch(
  context: Context,
  front: DispatchFront,
  started: (run: Dispatched) => void,
): Promise<{ run: Dispatched; watched?: Watched; failure?: Failure }> {
  const watching = {
    pollSeconds: secondsOf('poll-seconds', front.pollSeconds) ?? 30,
    cancelAfter: matchingNumber('`cancel-after`', front.cancelAfter, /^\d{1,6}$/, 'a whole number') ?? 3,
  };
  const options = {
    inputs: front.inputs,
    request: dispatchRequest(front.inputs),
    dispatchId: randomUUID().replaceAll('-', '').slice(0, 12),
    searchSeconds: secondsOf('search-seconds', front.searchSeconds),
    gate: front.gate ? { ports: capacityPorts(front.telemetryToken), waitMs: parseWait(front.wait) } : undefined,
    dryRun: front.dryRun ?? false,
  };
  const github = openGitHub(context, front);
  const run = await dispatch(context, github, options);
  started(run);
  if (!front.watch || run.runId === null) return { run };
  const watched = await watchRun(github, run.runId, watching, context.log);
  return { run, watched, failure: failureOf(run, watched) };
}
