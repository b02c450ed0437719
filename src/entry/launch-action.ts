import * as core from '@actions/core';
import { clean } from '../cluster/commands/clean.ts';
import type { ProcessId } from '../cluster/run/launch-record.schema.ts';
import type { RunSession } from '../cluster/run/session.ts';
import type { Plan } from '../plan/plan.schema.ts';
import { openPlan } from '../plan/read.ts';
import { actionContext, actionLog, requiredInput } from './action.ts';
import { openSession } from './cluster-ports.ts';
import { openContext } from './context.ts';
import { explain } from './failure.ts';

interface Saved {
  stateFolder: string;
  owner: ProcessId;
}

const STATE = 'session';

/** The input `plan` is found from the workspace, since the measured checkout is a folder beside it. */
export const planInput = (): Plan => openPlan(openContext({}, actionLog), requiredInput('plan'));

/** Opens a session, and saves it for the post step before anything starts. */
export function actionSession(): RunSession {
  const session = openSession(actionContext());
  const saved: Saved = { stateFolder: session.ports.stateFolder, owner: session.ports.processes.self };
  core.saveState(STATE, saved);
  return session;
}

/** The post step: cancels what a killed main step left. It reads no input, and never fails the job. */
export async function cleanAfterAction(): Promise<void> {
  try {
    const saved = core.getState(STATE);
    if (saved === '') return;
    const { stateFolder, owner } = JSON.parse(saved) as Saved;
    await clean(openSession(openContext({}, actionLog), stateFolder), { owner });
  } catch (error) {
    actionLog.warning(explain(error).text);
  }
}
