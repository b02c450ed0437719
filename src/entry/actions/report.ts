import * as core from '@actions/core';
import { InputError } from '../../core/failures.ts';
import { fetchOutcomes } from '../../pull-requests/report/fetch.ts';
import { reportReuse, reportRun } from '../../pull-requests/report/report-run.ts';
import { sectionMarkdown, sweepSection } from '../../results/report/markdown.ts';
import { collectionText, comparisonText } from '../../results/report/text.ts';
import {
  actionContext,
  booleanInput,
  input,
  integerInput,
  optionalBooleanInput,
  requiredInput,
  runAction,
  setOutputs,
} from '../action.ts';
import { baselineSources } from '../baseline-sources.ts';
import { workflow, workflowRepository } from '../event.ts';
import { eventPlan } from '../github-context.ts';
import { openRunArtifacts } from '../run-artifacts.ts';

/** A step's summary may have 1 MiB, and a character takes up to three bytes. */
const SUMMARY_BUDGET = 340_000;

runAction(async () => {
  const context = actionContext();
  const plan = eventPlan(context);
  const { serverUrl, runId, runAttempt } = workflow();
  const place = { output: requiredInput('output'), server: serverUrl || undefined };
  const reused = integerInput('reused-run');
  if (reused !== undefined) {
    setOutputs({ 'baseline-artifact': reportReuse(context, plan, place, reused), verdict: 'passed' });
    return;
  }

  const results = requiredInput('results');
  const artifacts = await openRunArtifacts();
  if (artifacts) await fetchOutcomes(context, artifacts, { plan, results, attempt: runAttempt || 1 });
  const sources = baselineSources(context, { ...workflowRepository(), token: input('token') });
  const { sweep, report, baselineArtifact } = await reportRun(context, sources, {
    ...place,
    plan,
    results,
    cancelled: optionalBooleanInput('run-cancelled') ?? (booleanInput('cancelled') || undefined),
    baseline: input('baseline'),
    runId: runId > 0 ? String(runId) : undefined,
  });
  setOutputs({ verdict: sweep.verdict, report, 'baseline-artifact': baselineArtifact ?? '' });
  context.log.info(`${comparisonText(sweep)}\n\n${collectionText(sweep)}`);
  await core.summary.addRaw(sectionMarkdown(sweepSection(sweep, SUMMARY_BUDGET)), true).write();
  const outcome = sweep.verdict === 'failed' ? 'failed' : 'was cancelled';
  if (sweep.verdict !== 'passed') throw new InputError(`the sweep ${outcome}; the job summary has the report`);
});
