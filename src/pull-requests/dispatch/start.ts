import { InputError, orThrow, ServiceError, UsageError } from '../../core/failures.ts';
import { WORKFLOW_FILES, WORKFLOW_FOLDER } from '../../core/names.ts';
import { isMap, valueAt } from '../../core/values.ts';
import { formatNumber } from '../../core/wording.ts';
import type { Log } from '../../ports/context.ts';
import { UnconfirmedRequest, type GitHub, type WorkflowRun } from '../../ports/github.ts';
import { readYaml } from '../../yaml/document.ts';
const LONGEST_INPUTS = 65_535;
const SEARCH_SECONDS = 60;
/** GitHub dates the run by its own clock. */
const CLOCK_ALLOWANCE_MS = 60 * 60_000;
/** A run gives the same results without these. */
const DISPENSABLE = ['test-name', 'klaud-run', 'dispatch-id', 'carry-over'];

export interface Start {
  /** The workflow's, by name. Those that are undefined, empty or false are not sent. */
  inputs: Record<string, string | number | boolean | undefined>;
  /** Unique to this dispatch. It ends the run's name. */
  dispatchId: string;
  /** How long to look for a run that GitHub's reply did not name. */
  searchSeconds?: number;
}

/** What is sent. */
export interface Dispatch {
  workflow: string;
  branch: string;
  inputs: Record<string, string>;
}

async function declaredInputs(github: GitHub, branch: string): Promise<string[]> {
  const file = `${WORKFLOW_FOLDER}/${WORKFLOW_FILES.targeted}`;
  const bytes = await github.commits.file(branch, file);
  if (!bytes)
    throw new InputError(
      `${github.repo} has no ${file} on ${branch}; install it with \`sweepgate init\`, and merge that`,
    );
  const inputs = valueAt(orThrow(readYaml(file, bytes)), 'on', 'workflow_dispatch', 'inputs');
  return isMap(inputs) ? Object.keys(inputs) : [];
}

/** Limits the inputs to those that the workflow on the default branch declares, since GitHub refuses any other. */
export async function prepareDispatch(github: GitHub, start: Start, log: Log): Promise<Dispatch> {
  const branch = await github.branches.defaultName();
  const declared = await declaredInputs(github, branch);
  const given = Object.entries({ ...start.inputs, 'dispatch-id': start.dispatchId }).filter(([, value]) => value);
  const undeclared = given.map(([name]) => name).filter((name) => !declared.includes(name));
  const needed = undeclared.filter((name) => !DISPENSABLE.includes(name)).map((name) => `\`${name}\``);
  if (needed.length > 0) {
    throw new InputError(
      `${WORKFLOW_FILES.targeted} on ${branch} has no input ${needed.join(' or ')}, so the run would not do what you ask; update it with \`sweepgate init\``,
    );
  }
  for (const name of undeclared) log.notice(`${WORKFLOW_FILES.targeted} has no input \`${name}\`, so it is not sent`);
  const sent = given.filter(([name]) => declared.includes(name));
  const inputs = Object.fromEntries(sent.map(([name, value]) => [name, String(value)]));
  const { length } = JSON.stringify(inputs);
  if (length > LONGEST_INPUTS)
    throw new UsageError(
      `the inputs take ${formatNumber(length)} characters, and GitHub allows ${formatNumber(LONGEST_INPUTS)}`,
    );
  return { workflow: WORKFLOW_FILES.targeted, branch, inputs };
}

export async function findRun(github: GitHub, dispatchId: string, since: number): Promise<WorkflowRun | undefined> {
  const filter = { workflow: WORKFLOW_FILES.targeted, event: 'workflow_dispatch', createdSince: since };
  const runs = await github.runs.list(filter);
  return runs.find(({ title }) => title.trim().endsWith(` ${dispatchId}`));
}

/** Sends the dispatch only once, whatever the reply is, and returns the id of the run that it started. */
export async function sendDispatch(
  github: GitHub,
  dispatch: Dispatch,
  log: Log,
  searchSeconds = SEARCH_SECONDS,
): Promise<number> {
  const sentAt = github.clock.now();
  let answer = 'GitHub accepted the dispatch';
  try {
    const runId = await github.runs.dispatch(dispatch.workflow, dispatch.branch, dispatch.inputs);
    if (runId !== undefined) return runId;
  } catch (error) {
    if (!(error instanceof UnconfirmedRequest)) throw error;
    answer = error.message;
    log.warning(`${answer}; looking for the run`);
  }
  const advice = `It was sent once; look at ${github.server}/${github.repo}/actions/workflows/${dispatch.workflow} before you try again`;
  const dispatchId = dispatch.inputs['dispatch-id'];
  if (dispatchId === undefined)
    throw new ServiceError(`${answer}, and without a \`dispatch-id\` input its run can't be identified. ${advice}`);
  const deadline = github.clock.now() + searchSeconds * 1000;
  for (let pause = 250; ; pause = Math.min(pause * 2, 5000)) {
    const run = await findRun(github, dispatchId, sentAt - CLOCK_ALLOWANCE_MS).catch((error: unknown) => {
      if (!(error instanceof ServiceError)) throw error;
    });
    if (run) return run.id;
    if (github.clock.now() >= deadline)
      throw new ServiceError(`${answer}, and no run named "… ${dispatchId}" appeared in ${searchSeconds} s. ${advice}`);
    await github.clock.sleep(pause);
  }
}

/** Starts a targeted run, without checking what it would do. */
export async function startRun(github: GitHub, start: Start, log: Log): Promise<number> {
  return sendDispatch(github, await prepareDispatch(github, start, log), log, start.searchSeconds);
}
