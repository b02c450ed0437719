import { InputError } from '../../core/failures.ts';
import { ARTIFACTS, HISTORY_FILE } from '../../core/names.ts';
import { readPlan } from '../../plan/read.ts';
import { addRun } from '../../results/history/history.ts';
import { openRun, partKey, partOf, readParts } from '../../results/history/run-file.ts';
import { openStore } from '../../results/history/store.ts';
import type { GitHubContext } from '../context.ts';
import { fileOfRun } from '../reuse/run-report.ts';
import { assertPlanDigest } from './fetch.ts';

/** Adds this run's results to the data branch, or those of the run that it reused. Returns the new file, if any. */
export async function recordHistory(context: GitHubContext, digest?: string): Promise<string | undefined> {
  const { github, run, clock, log } = context;
  const planned = await fileOfRun(github, run.runId, ARTIFACTS.plan.name, ARTIFACTS.plan.file);
  if (planned && digest !== undefined) assertPlanDigest(planned, digest);
  const plan = planned && readPlan("this run's plan", planned);
  if (plan?.settings.history.branch === undefined) return undefined;
  if (plan.trigger !== 'push' && plan.trigger !== 'schedule')
    throw new InputError('only a sweep of the default branch may be added to the history');
  const source = plan.reusedRun ?? run.runId;
  const bytes = await fileOfRun(github, source, ARTIFACTS.report.name, HISTORY_FILE);
  const parts = new Set(plan.jobs.map((job) => partKey(partOf(job))));
  const file = bytes && openRun(`run:${source}/${HISTORY_FILE}`, bytes, ({ en }) => log.warning(en));
  const found = file && readParts(file, (part) => parts.has(partKey(part)));
  if (!found?.parts.length) {
    log.warning(`run ${source} left no results for the history`);
    return undefined;
  }
  const origin = { id: String(source), date: new Date(clock.now()).toISOString(), commit: plan.head ?? undefined };
  return addRun(openStore(context, plan), { ...found, ...origin }, plan.settings);
}
