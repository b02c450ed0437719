import * as core from '@actions/core';
import { UsageError } from '../../core/failures.ts';
import { openPlan } from '../../plan/read.ts';
import type { GitHub } from '../../ports/github.ts';
import { ingest } from '../../pull-requests/reuse/ingest.ts';
import { actionContext, input, requiredInput, runAction } from '../action.ts';
import { currentRun, openGitHub } from '../github.ts';

runAction(async () => {
  const context = actionContext();
  const plan = openPlan(context, requiredInput('plan'));
  const runId = currentRun()?.runId;
  if (runId === undefined) throw new UsageError('GITHUB_RUN_ID is not set');
  const openTarget = (repo: string): GitHub => {
    const token = input('ingest-token');
    if (token === undefined)
      throw new UsageError(`telling ${repo} needs the input \`ingest-token\`; set the secret SWEEPGATE_INGEST_TOKEN`);
    return openGitHub(context, { repo, token });
  };
  const github = openGitHub(context, { token: input('token') });
  core.setOutput('event-type', (await ingest(github, { plan, runId, openTarget }, context.log)) ?? '');
});
