import * as core from '@actions/core';
import { appendFileSync } from 'node:fs';
import { check, type CheckOptions } from '../../check/command.ts';
import { codeFrame } from '../../check/output/code-frames.ts';
import { findingsSarif } from '../../check/output/json.ts';
import { checkSummary, checkVerdict } from '../../check/output/summary.ts';
import { groupBy } from '../../core/collections.ts';
import { isError } from '../../core/diagnostic.ts';
import { toJson } from '../../core/json.ts';
import type { Context } from '../../ports/context.ts';
import { changeOfEvent } from '../../pull-requests/event-change.ts';
import { actionContext, annotate, booleanInput, input, integerInput, runAction, setOutputs } from '../action.ts';
import { changeEvent, workflowRepository } from '../event.ts';
import { openGitHub } from '../github.ts';
import { VERSION } from '../version.ts';

/** GitHub shows no more of one severity for a step. The log and the summary have them all. */
const MOST_ANNOTATIONS = 10;

async function checkOptions(context: Context): Promise<CheckOptions> {
  const event = input('base') === undefined ? changeEvent() : undefined;
  const access = { ...workflowRepository(), token: input('token') };
  const implied = event ? await changeOfEvent(context.git, openGitHub(context, access), event) : {};
  return {
    base: input('base') ?? implied.base,
    head: input('head') ?? implied.head,
    settingsFrom: implied.settingsFrom,
    pr: integerInput('pr') ?? implied.pr,
    labels: input('labels') === undefined ? implied.labels : core.getMultilineInput('labels'),
    all: booleanInput('all'),
    inWorkflow: true,
    repo: access.repo,
    server: access.server,
  };
}

runAction(async () => {
  const context = actionContext();
  const options = await checkOptions(context);
  const registry = booleanInput('online') && (await import('../registry.ts')).registryOf(context, options.base);
  const result = await check(context, options, registry || undefined);
  const { diagnostics } = result;

  for (const diagnostic of diagnostics) core.info(`${codeFrame(diagnostic)}\n`);
  for (const group of groupBy(diagnostics, ({ severity }) => severity).values())
    group.slice(0, MOST_ANNOTATIONS).forEach(annotate);
  if (process.env.GITHUB_STEP_SUMMARY) appendFileSync(process.env.GITHUB_STEP_SUMMARY, checkSummary(result));
  const sarifFile = input('sarif-file');
  if (sarifFile !== undefined) context.files.write(sarifFile, toJson(findingsSarif(diagnostics, VERSION)));

  setOutputs({
    errors: diagnostics.filter(isError).length,
    warnings: diagnostics.filter(({ severity }) => severity === 'warning').length,
  });
  core.info(checkVerdict(diagnostics).en);
  if (diagnostics.some(isError)) process.exitCode = 1;
});
