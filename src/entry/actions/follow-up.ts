import { UsageError } from '../../core/failures.ts';
import { followUp } from '../../pull-requests/commands/follow-up.ts';
import { integerInput, runAction } from '../action.ts';
import { actionGitHubContext } from '../github-context.ts';

runAction(async () => {
  const runId = integerInput('run-id');
  if (runId === undefined) throw new UsageError('the input `run-id` is required');
  await followUp(actionGitHubContext(), runId);
});
