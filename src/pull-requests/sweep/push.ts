import type { CheckOptions } from '../../check/command.ts';
import { isError } from '../../core/diagnostic.ts';
import { FindingsError, InputError, toResult } from '../../core/failures.ts';
import { planChange } from '../../plan/build.ts';
import { openChange } from '../../plan/open.ts';
import type { Amount, Plan, Policy } from '../../plan/plan.schema.ts';
import type { GitHubContext } from '../context.ts';
import { pullsOfEvent } from '../event-change.ts';
import { reuseAtMerge, type Reuse } from '../reuse/status.ts';
import { decide } from './decision.ts';
import { preflightChange, refusalOf, type Planned } from './preflight.ts';

/** What is published is the whole sweep, whatever shortcut the pull request's labels took. */
const IN_FULL: Partial<Policy> = {
  label: undefined,
  modifiers: [],
  trim: false,
  canary: false,
  failFast: false,
  evalsOnly: false,
  fast: false,
  agenticSeconds: undefined,
  repeats: undefined,
};

/** The cost of the sweep that merging a pull request would start, given the plan that its labels ask for. */
export function costAtMerge(context: GitHubContext, options: CheckOptions, { policy, cost }: Plan): Amount | undefined {
  if (!policy.trim && !policy.evalsOnly && !policy.agenticSeconds && !policy.repeats) return cost.total;
  const inFull = (): Plan => planChange(openChange(context, options), { ...policy, ...IN_FULL }, options);
  return toResult(FindingsError, inFull).value?.cost.total;
}

export async function planPush(context: GitHubContext, event: { before: string; after: string }): Promise<Planned> {
  const { github } = context;
  const pulls = await pullsOfEvent(github, { kind: 'push', ...event });
  const labels = pulls.flatMap((pull) => pull.labels);
  const options = { base: event.before, head: event.after, labels, repo: github.repo, server: github.server };
  const checked = await preflightChange(context, options, IN_FULL);
  if (!checked.plan) throw refusalOf(checked).failure;
  const pullRequest = pulls.length === 1 ? pulls[0]?.number : undefined;
  const plan = { ...checked.plan, repo: github.repo, pullRequest, trigger: 'push' as const };
  const hasJobs = plan.jobs.length > 0;
  const reuse: Reuse = hasJobs ? await reuseAtMerge(context, pulls, plan) : { status: 'none' };
  const sweepsAllowed = plan.settings['pull-requests']['sweep-on-merge'];
  const decision = decide({ event: 'push', hasJobs, reuse: reuse.status, sweepsAllowed });
  if (decision.action === 'refuse' && reuse.status === 'broken')
    throw new InputError(`results were to be reused, so no sweep starts, but ${reuse.reason.en}`);
  if (decision.action === 'reuse' && reuse.status === 'holds')
    return { decision, plan: { ...plan, reusedRun: reuse.runId } };
  if (decision.action !== 'sweep') return { decision };
  // The change is merged, so it is too late to fix its findings. An exceeded budget still stops the sweep.
  const diagnostics = checked.diagnostics.filter((found) => isError(found) && found.rule === 'plan/budget');
  if (checked.blocker || diagnostics.length > 0) throw refusalOf({ ...checked, diagnostics }).failure;
  return { decision, plan };
}
