import { runOf, type Reply } from '../../adapters/github/runs.ts';
import { UsageError } from '../../core/failures.ts';
import { endedRun, followUp } from '../../pull-requests/commands/follow-up.ts';
import { integerInput, runAction } from '../action.ts';
import { workflow } from '../event.ts';
import { actionGitHubContext } from '../github-context.ts';

runAction(async () => {
  const runId = integerInput('run-id');
  if (runId === undefined) throw new UsageError('the input `run-id` is required');
  const context = actionGitHubContext();
  const ended = workflow().payload.workflow_run as Reply | undefined;
  await followUp(
    context,
    ended?.id === runId && ended.status === 'completed' ? runOf(ended) : await endedRun(context, runId),
  );
});
