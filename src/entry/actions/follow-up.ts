import { UsageError } from '../../core/failures.ts';
import { followUp } from '../../pull-requests/commands/follow-up.ts';
import { integerInput, runAction } from '../action.ts';
import { currentRun } from '../github.ts';
import { actionReviewDesk } from '../review-desk.ts';

runAction(async () => {
  const runId = integerInput('run-id');
  if (runId === undefined) throw new UsageError('the input `run-id` is required');
  await followUp(actionReviewDesk(), runId, currentRun() ?? { runId, attempt: 1 });
});
