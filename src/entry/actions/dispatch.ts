import { actionContext, booleanInput, input, runAction, setOutputs } from '../action.ts';
import { INPUT_NAMES } from '../dispatch-flags.ts';
import { dispatchAndWatch } from '../dispatch.ts';
import { workflowRepository } from '../event.ts';

runAction(async () => {
  const context = actionContext();
  const given = INPUT_NAMES.map((name): [string, string] => [name, input(name) ?? '']);
  const front = {
    inputs: Object.fromEntries(given.filter(([, value]) => value !== '' && value !== 'false')),
    ...workflowRepository(),
    token: input('token'),
    gate: booleanInput('gate'),
    wait: input('wait'),
    telemetryToken: input('telemetry-token'),
    dryRun: booleanInput('dry-run'),
    watch: booleanInput('watch'),
    pollSeconds: input('poll-seconds'),
    cancelAfter: input('cancel-after'),
  };
  const { watched, failure } = await dispatchAndWatch(context, front, ({ runId, url, head }) => {
    setOutputs({ 'run-id': runId, 'run-url': url, head });
    if (url) context.log.info(`Started ${url}`);
  });
  setOutputs({ conclusion: watched?.conclusion, cause: watched?.repeated?.cause.id });
  if (failure) throw failure;
});
