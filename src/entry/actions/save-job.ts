import { saveJob } from '../../pull-requests/report/save.ts';
import { actionContext, input, requiredInput, runAction } from '../action.ts';
import { workflow } from '../event.ts';
import { requireRunArtifacts } from '../run-artifacts.ts';

runAction(async () => {
  const name = input('rows-artifact');
  const rows = name === undefined ? undefined : { name, folder: requiredInput('rows-path') };
  const job = { id: requiredInput('job'), attempt: workflow().runAttempt || 1, rows };
  await saveJob(actionContext(), await requireRunArtifacts(), job);
});
