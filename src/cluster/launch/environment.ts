import { without } from '../../core/collections.ts';
import { InputError } from '../../core/failures.ts';
import { additionalSettingsOf, scopeOf } from '../../matrix/row.ts';
import { withFabric } from '../../project/runners/fabric.ts';
import { variablesFor } from '../../project/settings/environment.ts';
import type { Settings } from '../../project/settings/settings.schema.ts';
import { isReservedVariable, isTooLong, isVariableName, type Variables } from '../../project/variables.ts';
import { driverOf } from '../drivers/table.ts';
import { runnerNameOf } from './command.ts';
import { contractOf } from './contract.ts';
import { derivedVariables } from './derived.ts';
import { inherited, type HostEnvironment } from './host-environment.ts';
import { workspaceOf, type Assignment, type Launch, type LaunchDir } from './launch.ts';
import type { LaunchTarget } from './target.ts';

/** Empty outside a workflow. */
const WORKFLOW_RUN_VARIABLES = ['GITHUB_ACTIONS', 'GITHUB_RUN_ID', 'GITHUB_RUN_ATTEMPT'];
/** Hiding a shorter value would make the log unreadable and protect nothing. */
const SHORTEST_SECRET = 4;
export const HIDDEN = '***';

/** The allowed host variables and the cluster's `env`. `defaults` override host variables, except named ones. */
export function targetEnvironment(
  host: HostEnvironment,
  { launch }: Settings,
  target: LaunchTarget,
  defaults: Variables = {},
): Variables {
  const named = [...launch['pass-env'], ...launch.secrets];
  return {
    ...inherited(host, named),
    ...without(defaults, ...named.filter((name) => host[name])),
    ...withFabric(
      { ...target.facts.env, ...driverOf(target).variables?.(target) },
      target.facts,
      `an \`env\` of ${target.cluster}`,
    ),
  };
}

export function jobEnvironment(assignment: Assignment, dir: LaunchDir): Variables {
  const { plan, job, target, host } = assignment;
  const settings = additionalSettingsOf(job.row);
  const reserved = Object.keys(settings).find(isReservedVariable);
  if (reserved !== undefined)
    throw new InputError(`${job.config} may not set ${reserved} in \`additional-settings\`; remove it`);
  const configured = {
    ...derivedVariables(assignment, dir),
    ...variablesFor(plan.settings, scopeOf(job.row), inherited(host)),
  };
  const ofTarget = targetEnvironment(host, plan.settings, target, {
    RANDOM_RANGE_RATIO: String(plan.settings.launch['random-range-ratio']),
    ...configured,
  });
  const contract = contractOf(job, plan.policy, runnerNameOf(assignment, dir));
  const patches = (job.patches ?? []).filter((patch) => !driverOf(target).appliesPatch?.(patch));
  const variables = {
    ...ofTarget,
    ...without(contract, ...Object.keys(configured).filter((name) => contract[name] === '')),
    ...plan.policy.env,
    ...settings,
    ...Object.fromEntries(WORKFLOW_RUN_VARIABLES.map((name) => [name, host[name] ?? ''])),
    ...(patches.length > 0 && { SWEEPGATE_PATCHES: patches.map(({ file }) => file).join('\n') }),
    GITHUB_WORKSPACE: workspaceOf(dir, plan),
  };
  for (const [name, value] of Object.entries(variables)) {
    if (!isVariableName(name))
      throw new InputError(`\`${name}\` in the \`env\` of cluster ${target.cluster} is not a variable's name`);
    if (isTooLong(name, value))
      throw new InputError(`${name} of ${job.config} is longer than the 128 KiB that Linux allows; pass a file`);
  }
  return variables;
}

/** Throws for a job that can't start as it is configured. */
export const launchOf = (assignment: Assignment, dir: LaunchDir): Launch =>
  driverOf(assignment.target).launch(assignment, dir, jobEnvironment(assignment, dir));

/** Hides the values of the named variables. Each line of a value is hidden separately, as logs are read by line. */
export function redactor(host: HostEnvironment, secrets: readonly string[]): (text: string) => string {
  const values = secrets
    .flatMap((name) => host[name]?.split('\n') ?? [])
    .filter((value) => value.length >= SHORTEST_SECRET)
    .sort((a, b) => b.length - a.length);
  return (text) => values.reduce((hidden, value) => hidden.replaceAll(value, HIDDEN), text);
}
