import { InputError } from '../../core/failures.ts';
import { resolveKeys } from '../../matrix/keys.ts';
import { openProject } from '../../plan/open.ts';
import { policyOf } from '../../plan/policy.ts';
import type { GitHubContext } from '../context.ts';
import { clearedPlan, preflightSelection, refusalOf, type Planned } from './preflight.ts';

/** Sweeps the configs in the setting `schedule.configs`. A key that is gone does not keep the others from running. */
export async function planScheduled(context: GitHubContext, commit: string): Promise<Planned> {
  const { repo, server } = context.github;
  const { masters, settings } = openProject(context, { head: commit });
  if (settings.schedule.configs.length === 0) return { decision: { action: 'nothing', why: 'no-schedule' } };
  const { keys, unmatched } = resolveKeys(masters, settings.schedule.configs);
  const problem = `no config matches ${unmatched.map((key) => `\`${key}\``).join(', ')} of the setting \`schedule.configs\``;
  if (keys.length === 0) throw new InputError(problem);
  if (unmatched.length > 0) context.log.warning(problem);
  const options = { base: commit, head: commit, repo, server };
  const policy = { ...policyOf([], settings), canary: false };
  const checked = await preflightSelection(context, options, { configKeys: keys }, policy);
  const plan = clearedPlan(checked);
  if (!plan) throw refusalOf(checked).failure;
  if (plan.jobs.length === 0) return { decision: { action: 'nothing', why: 'no-jobs' } };
  return { decision: { action: 'sweep' }, plan: { ...plan, repo, trigger: 'schedule' } };
}
