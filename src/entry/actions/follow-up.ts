import { followUp } from '../../commands/follow-up/follow-up.ts';
import { UsageError } from '../../diagnostics/failures.ts';
import { integerInput, runAction } from '../action.ts';
import { currentRun } from '../github.ts';
import { actionReviewDesk } from '../review-desk.ts';

runAction(async () => {
  const runId = integerInput('run-id');
  if (runId === undefined) throw new UsageError('the input `run-id` is required');
  await followUp(actionReviewDesk(), runId, currentRun() ?? { runId, attempt: 1 });
});
