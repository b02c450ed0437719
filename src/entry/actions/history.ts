import { UsageError } from '../../core/failures.ts';
import { recordHistory } from '../../pull-requests/report/record-history.ts';
import { input, runAction, setOutputs } from '../action.ts';
import { isDefaultBranchEvent, workflow } from '../event.ts';
import { actionGitHubContext } from '../github-context.ts';

runAction(async () => {
  const context = actionGitHubContext();
  if (!(await isDefaultBranchEvent(context.github)))
    throw new UsageError(
      `only a push to the default branch or a schedule may write the history, not this \`${workflow().eventName}\``,
    );
  const file = await recordHistory(context, input('digest'));
  context.log.info(file ? `Added ${file}.` : 'There is nothing to add.');
  setOutputs({ file: file ?? '' });
});
