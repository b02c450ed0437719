import * as core from '@actions/core';
import { UsageError } from '../../core/failures.ts';
import { sanitizeForTerminal } from '../../core/terminal.ts';
import { openSettings } from '../../plan/open.ts';
import { refresh } from '../../pull-requests/refresh/refresh.ts';
import { candidateLine, candidateTable } from '../../pull-requests/refresh/section.ts';
import { actionContext, booleanInput, input, runAction, setOutputs } from '../action.ts';
import { workflowRepository } from '../event.ts';
import { refreshServices } from '../refresh-services.ts';

runAction(async () => {
  const context = actionContext();
  const options = { config: input('config'), image: input('image'), dryRun: booleanInput('dry-run') };
  const token = input('token');
  if (token === undefined) {
    // A scheduled workflow with no token and no configs to refresh must not fail every hour.
    if (options.config !== undefined || openSettings(context).refresh.configs.length > 0)
      throw new UsageError(
        "the refresh needs a GitHub App's token or a personal one; set the secret SWEEPGATE_REFRESH_TOKEN",
      );
    setOutputs({ candidates: '[]' });
    return context.log.info('Nothing to do: there is no token, and `refresh.configs` is empty.');
  }
  const tokens = { token, commentToken: input('comment-token'), telemetryToken: input('telemetry-token') };
  const services = refreshServices(context, { ...workflowRepository(), ...tokens });
  const { candidates, exitCode } = await refresh(context, services, options);
  setOutputs({ candidates: JSON.stringify(candidates) });
  for (const candidate of candidates)
    (candidate.state === 'error' ? core.error : core.info)(sanitizeForTerminal(candidateLine(candidate)));
  if (candidates.length > 0) await core.summary.addRaw(candidateTable(candidates), true).write();
  else context.log.info('Nothing is due.');
  process.exitCode = exitCode;
});
