import path from 'node:path';
import { run } from '../../cluster/commands/run.ts';
import { InputError } from '../../core/failures.ts';
import { RESULTS_FOLDER } from '../../core/names.ts';
import { input, requiredInput, runAction, setOutputs } from '../action.ts';
import { workflow } from '../event.ts';
import { actionSession, planInput } from '../launch-action.ts';

// The workflow's gate and staging jobs have run by now, and the sweep's own jobs would close the gate.
runAction(async () => {
  setOutputs({ verdict: 'failed' });
  const [outcome] = await run(actionSession(), planInput(), {
    job: requiredInput('job'),
    results: path.resolve(input('results') ?? RESULTS_FOLDER),
    runner: process.env.RUNNER_NAME || undefined,
    attempt: workflow().runAttempt || undefined,
    stage: false,
  });
  if (!outcome) return;
  setOutputs({ verdict: outcome.verdict });
  if (outcome.verdict !== 'passed')
    throw new InputError([outcome.cause?.summary.en, outcome.reason?.en].filter(Boolean).join(': '));
});
