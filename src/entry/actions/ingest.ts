import { UsageError } from '../../core/failures.ts';
import { openPlan } from '../../plan/read.ts';
import type { GitHub } from '../../ports/github.ts';
import { ingest } from '../../pull-requests/reuse/ingest.ts';
import { input, requiredInput, runAction, setOutputs } from '../action.ts';
import { workflowRepository } from '../event.ts';
import { actionGitHubContext } from '../github-context.ts';
import { openGitHub } from '../github.ts';

runAction(async () => {
  const context = actionGitHubContext();
  const plan = openPlan(context, requiredInput('plan'));
  const openTarget = (repo: string): GitHub => {
    const token = input('ingest-token');
    if (token === undefined)
      throw new UsageError(`telling ${repo} needs the input \`ingest-token\`; set the secret SWEEPGATE_INGEST_TOKEN`);
    return openGitHub(context, { ...workflowRepository(), repo, token });
  };
  const options = { plan, runId: context.run.runId, openTarget };
  setOutputs({ 'event-type': (await ingest(context.github, options, context.log)) ?? '' });
});
