import { candidateValidator, type Candidate } from '#schemas/pull-requests/refresh/progress.schema.ts';
import { finalizeDiagnostics } from '../../check/finalize.ts';
import { checkImagesOnline } from '../../check/rules/image-online.ts';
import { checkImages } from '../../check/rules/image.ts';
import { isError } from '../../core/diagnostic.ts';
import { awaitResult, InputError, orThrow, ServiceError } from '../../core/failures.ts';
import { planBump, type Bump } from '../../images/bump/plan.ts';
import { hasLabel } from '../../plan/policy.ts';
import { UnconfirmedRequest, type PullRequest } from '../../ports/github.ts';
import type { Project } from '../../project/project.ts';
import { findBaseline } from '../../results/baseline/find.ts';
import { baselineSection } from '../../results/report/baseline.ts';
import { branchOf, shortName, type CandidateReport } from './candidate.ts';
import { configPlan, gateBlockers, type RefreshContext } from './context.ts';
import { candidateDescription, candidateTitle } from './section.ts';
import { DAY_MS } from './steps.ts';

/** Of the 65,536 characters that a description may have. */
const BASELINE_BUDGET = 40_000;

/** Why an earlier pull request for the same candidate prevents a new one. */
function whyExcluded({ github, base }: RefreshContext, earlier: PullRequest[], byHand: boolean): string | undefined {
  const { 'cool-down-days': days, 'hand-off-label': handOff } = base.project.settings.refresh;
  const open = earlier.find(({ state }) => state === 'open');
  if (open) return `#${open.number} is already open for it`;
  const [last] = earlier;
  if (!last || byHand) return undefined;
  if (hasLabel(last.labels, handOff)) return `#${last.number} was handed off`;
  const until = (last.closedAt ?? 0) + days * DAY_MS;
  return github.clock.now() < until
    ? `#${last.number} was closed; it cools down until ${new Date(until).toISOString().slice(0, 16)}Z`
    : undefined;
}

/** Rejects an image that is absent, short-lived or built for another architecture, before any GPU is requested. */
async function preflight({ registry }: RefreshContext, after: Project, key: string): Promise<void> {
  const named = orThrow(after.masters.config(key));
  const online = await checkImagesOnline(registry, [named], after);
  const findings = [...checkImages({ ...named, project: after, base: after }), ...online];
  const fault = finalizeDiagnostics(findings, after.settings).find(isError);
  if (fault) throw new InputError(fault.message.en);
}

async function description(context: RefreshContext, candidate: Candidate, { after, notes }: Bump): Promise<string> {
  const rules = context.base.project.settings.refresh;
  const plan = configPlan(after, candidate.config, false);
  const { value: baseline, error } = await awaitResult(findBaseline(context, context.baselines, { plan }));
  if (error) {
    context.log.warning(`the baseline could not be read: ${error.message}`);
    return candidateDescription(candidate, error.message, notes, rules);
  }
  const frozen = { ...candidate, baseline: baseline?.reference };
  const kept = candidateValidator.errorsOf(frozen).length === 0 ? frozen : candidate;
  return candidateDescription(kept, baselineSection(plan, baseline, BASELINE_BUDGET), notes, rules);
}

/** Pushes the bump, unless an interrupted run has already pushed it. False when another run pushed first. */
async function pushBranch(
  { github, git: { remote }, base }: RefreshContext,
  candidate: Candidate,
  { files }: Bump,
  earlier: PullRequest[],
): Promise<boolean> {
  const branch = branchOf(candidate);
  const tip = await github.branches.tip(branch);
  // Only a closed pull request's head is replaced, since GitHub keeps that. Any other commit may exist nowhere else.
  if (tip !== undefined && !earlier.some(({ head }) => head.sha === tip)) return true;
  const message = `Update ${candidate.config} to ${shortName(candidate.image)}\n\nFrom ${candidate.from}\nto ${candidate.image}`;
  const commit = remote.commit({ parents: [base.commit], files, message, author: await github.people.viewer() });
  return remote.push(branch, commit, tip);
}

async function openDraft({ github, base }: RefreshContext, candidate: Candidate, body: string): Promise<PullRequest> {
  const head = branchOf(candidate);
  try {
    return await github.pulls.create({ title: candidateTitle(candidate), body, head, base: base.branch, draft: true });
  } catch (error) {
    if (!(error instanceof UnconfirmedRequest)) throw error;
    const [made] = await github.pulls.list({ state: 'open', head });
    if (made) return made;
    throw new ServiceError(`${error.message}; the next run opens it`);
  }
}

/** From a candidate to its draft pull request. Undefined, with the reason in `report`, where it does not get that far. */
export async function start(
  context: RefreshContext,
  candidate: Candidate,
  byHand: boolean,
  report: CandidateReport,
): Promise<PullRequest | undefined> {
  const stop = (state: CandidateReport['state'], reason?: string): undefined =>
    void Object.assign(report, { state, reason });
  const { project } = context.base;
  const earlier = await context.github.pulls.list({ state: 'all', head: branchOf(candidate) });
  const exclusion = whyExcluded(context, earlier, byHand);
  if (exclusion !== undefined) return stop('skipped', exclusion);

  let bump;
  try {
    const named = orThrow(project.masters.config(candidate.config));
    bump = planBump(project, [{ ...named, image: candidate.image }]);
    const closed = await gateBlockers(context, configPlan(bump.after, candidate.config, true));
    if (closed !== undefined) return stop('waiting', closed);
    await preflight(context, bump.after, candidate.config);
  } catch (error) {
    // On a schedule, a config that needs a person must not make every run fail.
    if (byHand || !(error instanceof InputError)) throw error;
    return stop('skipped', error.message);
  }
  if (context.dryRun) {
    report.steps.push('claim');
    return stop('due');
  }
  const body = await description(context, candidate, bump);
  if (!(await pushBranch(context, candidate, bump, earlier)))
    return stop('skipped', 'another run pushed its branch first');
  report.steps.push('claim');
  const pull = await openDraft(context, candidate, body);
  report.steps.push('open');
  return pull;
}
