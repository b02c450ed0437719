import { valueAt, type Value } from '../core/values.ts';
import type { RunRequest } from '../pull-requests/sweep/request.ts';
import { LABEL_DISPATCH_PREFIX } from '../pull-requests/workflows.ts';
import { matching, matchingNumber } from './input-values.ts';
import { parseMatrixCommand } from './matrix-command.ts';

/** The inputs of e2e-tests.yml. The plan job takes them as one value, so that no workflow has to pass them one by one. */
export function dispatchRequest(inputs: Value | undefined): RunRequest {
  const text = (name: string): string | undefined => {
    const value = valueAt(inputs, name);
    return typeof value === 'object' || value === undefined ? undefined : String(value).trim() || undefined;
  };
  const checked = (name: string, pattern: RegExp, expected: string): string | undefined =>
    matching(`the input \`${name}\``, text(name), pattern, expected);
  const whole = (name: string): number | undefined =>
    matchingNumber(`the input \`${name}\``, text(name), /^[1-9]\d{0,8}$/, 'a whole number above 0');
  const word = (name: string): string | undefined =>
    checked(name, /^\w[\w.,:/+-]{0,199}$/, 'one word of letters, digits and `_.,:/+-`');
  const on = (name: string): true | undefined =>
    checked(name, /^(true|false)$/, 'true or false') === 'true' || undefined;

  const command = text('generate-cli-command');
  const variables = Object.entries({
    SWEBENCH_GEN_MODE: word('swebench-gen-mode'),
    REQUIRE_POWER: on('require-power') && '1',
    POWER_PRODUCER_SHA: word('power-producer-sha'),
  }).filter(([, value]) => value !== undefined);
  const overrides = {
    failFast: on('fail-fast'),
    trim: on('trim-conc'),
    allEvals: on('all-evals'),
    evalsOnly: on('evals-only'),
    fast: on('agentx-fast'),
    agenticSeconds: whole('duration-override'),
    evalLimit: word('eval-limit'),
    evalFramework: word('eval-framework'),
    evalSuite: word('eval-suite'),
    env: variables.length > 0 ? Object.fromEntries(variables) : undefined,
    resultScriptMustPass: on('require-power'),
  };
  return {
    title: text('test-name') ?? command ?? 'changelog',
    ref: text('ref'),
    selection: command === undefined ? undefined : () => parseMatrixCommand(command),
    base: text('changelog-base-ref'),
    changelogHead: text('changelog-head-ref'),
    pr: whole('pr'),
    label: text('sweep-label'),
    overrides: Object.fromEntries(Object.entries(overrides).filter(([, value]) => value !== undefined)),
    carryOver: on('carry-over') ?? false,
    isByLabel: text('dispatch-id')?.startsWith(LABEL_DISPATCH_PREFIX) ?? false,
    background: on('klaud-run') ?? false,
  };
}
