import * as core from '@actions/core';
import { InputError } from '../../core/failures.ts';
import { openPlan } from '../../plan/read.ts';
import { reportReuse, reportRun } from '../../pull-requests/report/report-run.ts';
import { sectionMarkdown, sweepSection } from '../../results/report/markdown.ts';
import { collectionText, comparisonText } from '../../results/report/text.ts';
import { actionContext, booleanInput, input, integerInput, requiredInput, runAction, setOutputs } from '../action.ts';
import { baselineSources } from '../baseline-sources.ts';
import { workflow, workflowRepository } from '../event.ts';

/** A step's summary may have 1 MiB, and a character takes up to three bytes. */
const SUMMARY_BUDGET = 340_000;

runAction(async () => {
  const context = actionContext();
  const plan = openPlan(context, requiredInput('plan'));
  const { serverUrl, runId } = workflow();
  const place = { output: requiredInput('output'), server: serverUrl || undefined };
  const reused = integerInput('reused-run');
  if (reused !== undefined) {
    setOutputs({ 'baseline-artifact': reportReuse(context, plan, place, reused), verdict: 'passed' });
    return;
  }

  const sources = baselineSources(context, { ...workflowRepository(), token: input('token') });
  const { sweep, report, baselineArtifact } = await reportRun(context, sources, {
    ...place,
    plan,
    results: requiredInput('results'),
    cancelled: booleanInput('cancelled'),
    baseline: input('baseline'),
    runId: runId > 0 ? String(runId) : undefined,
  });
  setOutputs({ verdict: sweep.verdict, report, 'baseline-artifact': baselineArtifact ?? '' });
  context.log.info(`${comparisonText(sweep)}\n\n${collectionText(sweep)}`);
  await core.summary.addRaw(sectionMarkdown(sweepSection(sweep, SUMMARY_BUDGET)), true).write();
  const outcome = sweep.verdict === 'failed' ? 'failed' : 'was cancelled';
  if (sweep.verdict !== 'passed') throw new InputError(`the sweep ${outcome}; the job summary has the report`);
});
