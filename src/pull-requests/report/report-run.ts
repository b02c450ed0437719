import path from 'node:path';
import { asFailure, awaitResult } from '../../core/failures.ts';
import { ARTIFACTS, HISTORY_FILE } from '../../core/names.ts';
import type { Plan } from '../../plan/plan.schema.ts';
import { policyOf } from '../../plan/policy.ts';
import type { Context } from '../../ports/context.ts';
import { runLink, type GitHub } from '../../ports/github.ts';
import { changelogArtifact } from '../../results/artifacts.ts';
import { findBaseline, findFrozenBaseline, type BaselineSources } from '../../results/baseline/find.ts';
import { freeze, frozenArtifact, isFreezable, referenceIn, REUSED_ARTIFACT } from '../../results/baseline/frozen.ts';
import { parseReference } from '../../results/baseline/reference.ts';
import type { JobResult } from '../../results/collection.ts';
import { collect, writeArtifact, writeSweepArtifacts } from '../../results/commands/collect.ts';
import type { CompareOptions } from '../../results/commands/compare.ts';
import { writeReport } from '../../results/commands/report.ts';
import { runOf, runText, sweepId } from '../../results/history/run-file.ts';
import { passedJobs, passedText } from '../../results/passed.ts';
import { sweepFrom, withAcceptance, type SweepDetails, type SweepResult } from '../../results/sweep.ts';
import { candidateBaseline } from '../refresh/candidate.ts';

export interface RunReportOptions extends CompareOptions {
  /** Gets a folder for each artifact. */
  output: string;
  /** GitHub's web address, for pull request links. */
  server?: string;
}

/** The baseline of the pull request's last run. Each run uploads it again, so it outlasts the first run's artifacts. */
async function frozenReference(github: GitHub, pullRequest: number): Promise<string | undefined> {
  const artifacts = await github.artifacts.named(frozenArtifact(pullRequest), 100);
  const newest = artifacts.find(({ expired, run }) => !expired && run?.fork === false);
  if (newest) return referenceIn(github, newest);
  // An image refresh chooses its baseline before any run. Anyone can write a description, so it must not name a file.
  const chosen = candidateBaseline(await github.pulls.get(pullRequest));
  return chosen !== undefined && isFreezable(chosen) ? chosen : undefined;
}

/** A sweep still gets its report when the baseline can't be read. */
async function baselineOf(
  context: Context,
  sources: BaselineSources,
  { plan, runId, baseline: asked }: RunReportOptions,
  jobs: JobResult[],
): Promise<Pick<SweepDetails, 'baseline' | 'baselineFault'>> {
  if (asked !== undefined) parseReference(asked);
  if (!jobs.some(({ measurements }) => measurements.some(({ row }) => row))) return {};
  try {
    const mayBeFrozen = asked === undefined && plan.settings.baseline.source !== 'none';
    const pullRequest = mayBeFrozen ? plan.pullRequest : undefined;
    const frozen = pullRequest === undefined ? undefined : await frozenReference(await sources.github(), pullRequest);
    const baseline = await (frozen === undefined
      ? findBaseline(context, sources, { plan, reference: asked, runId, jobs })
      : findFrozenBaseline(context, sources, { plan, reference: frozen, runId, jobs }));
    const { baseline: chosen, history } = plan.settings;
    if (!baseline && (asked ?? chosen.source) === 'history' && history.branch === undefined)
      context.log.warning('there is no history in this checkout; a workflow needs the setting `history.branch`');
    return { baseline };
  } catch (error) {
    const { message } = asFailure(error);
    context.log.warning(`the baseline could not be read: ${message}`);
    return { baselineFault: message };
  }
}

/** A regression is accepted after it is seen, so a re-run of the report reads the labels again. */
async function withLaterLabels({ log }: Context, sources: BaselineSources, sweep: SweepResult): Promise<SweepResult> {
  const { pullRequest } = sweep.plan;
  if (pullRequest === undefined || !sweep.points.some(({ level }) => level === 'fail')) return sweep;
  const { value: pull, error } = await awaitResult(sources.github().then(({ pulls }) => pulls.get(pullRequest)));
  if (error) log.warning(`the pull request's labels could not be read: ${error.message}`);
  return pull ? withAcceptance(sweep, policyOf(pull.labels, sweep.plan.settings).acceptsRegression ?? false) : sweep;
}

function historyFileOf({ clock }: Context, { plan, runId, server }: RunReportOptions, jobs: JobResult[]): string {
  const runUrl = server && plan.repo && runId && runLink({ server, repo: plan.repo }, Number(runId));
  const origin = {
    id: runId ?? sweepId(jobs),
    date: new Date(clock.now()).toISOString(),
    commit: plan.head ?? undefined,
    runUrl,
  };
  return runText(runOf(jobs, plan.settings, origin), plan.settings);
}

/** All that a workflow run leaves behind: the viewer's artifacts, the report, and the frozen baseline. */
export async function reportRun(
  context: Context,
  sources: BaselineSources,
  options: RunReportOptions,
): Promise<{ sweep: SweepResult; report: string; baselineArtifact?: string }> {
  const { files } = context;
  const { plan, output, runId } = options;
  const collection = collect(context, options);
  writeSweepArtifacts(files, output, plan, collection, options.server);
  const baseline = await baselineOf(context, sources, options, collection.jobs);
  const sweep = await withLaterLabels(context, sources, sweepFrom(plan, collection, { runId, ...baseline }));
  const folder = writeReport(files, output, sweep);
  files.write(path.join(folder, HISTORY_FILE), historyFileOf(context, options, collection.jobs));
  // Later runs read this copy: it has passed the check of its digest, and needs no download of its own.
  files.write(path.join(folder, ARTIFACTS.plan.file), JSON.stringify(plan));
  if (plan.pullRequest !== undefined && plan.settings['pull-requests']['carry-over'])
    files.write(path.join(folder, ARTIFACTS.carried.file), passedText(passedJobs(collection.jobs)));
  const report = path.join(folder, ARTIFACTS.report.file);
  if (plan.pullRequest === undefined || !sweep.baseline || !freeze(files, output, sweep.baseline.reference))
    return { sweep, report };
  return { sweep, report, baselineArtifact: frozenArtifact(plan.pullRequest) };
}

/** A merge that reuses `sourceRun` has no results of its own. Returns the name for the artifact that points there. */
export function reportReuse(
  { files }: Context,
  plan: Plan,
  { output, server }: Pick<RunReportOptions, 'output' | 'server'>,
  sourceRun: number,
): string {
  const metadata = changelogArtifact(plan, server);
  if (metadata) writeArtifact(files, output, metadata);
  freeze(files, output, `run:${sourceRun}`);
  return REUSED_ARTIFACT;
}
