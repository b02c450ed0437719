import { InputError } from '../../core/failures.ts';
import { toJson } from '../../core/json.ts';
import { formatNumber, pluralize } from '../../core/wording.ts';
import { LONGEST_OUTPUTS } from '../../plan/limits.ts';
import { matrix } from '../../plan/matrix-command.ts';
import { actionContext, input, requiredInput, runAction, setOutputs } from '../action.ts';
import { parseMatrixCommand } from '../matrix-command.ts';

runAction(() => {
  const context = actionContext();
  const options = { ...parseMatrixCommand(requiredInput('command')), head: input('ref'), rowsOnly: true };
  const rows = matrix(context, options).rows.map(({ row }) => row);
  const file = input('output-file');
  const json = JSON.stringify(rows);
  if (file !== undefined) context.files.write(file, toJson(rows));
  else if (json.length <= LONGEST_OUTPUTS) setOutputs({ rows: json });
  else
    throw new InputError(
      `the rows take ${formatNumber(json.length)} characters, more than fits in a job's outputs; narrow the command, or set \`output-file\``,
    );
  setOutputs({ count: rows.length });
  context.log.info(pluralize(rows.length, 'row'));
});
