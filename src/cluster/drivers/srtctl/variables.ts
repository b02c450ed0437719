import { scopeOf } from '../../../matrix/row.ts';
import { variablesFor } from '../../../project/settings/environment.ts';
import { isVariableName, type Variables } from '../../../project/variables.ts';
import { allocationOption } from '../../capacity/allocation-options.ts';
import { additionalSettingsOf, contractOf } from '../../launch/contract.ts';
import { slurmName, workspaceOf, type Assignment, type LaunchDir } from '../../launch/launch.ts';
import { clusterFileOf } from './paths.ts';

/** The options of `salloc-args` that say where a job may run. sbatch also reads each from a variable. */
const PLACEMENT_OPTIONS = ['reservation', 'qos'];
/** The host's search paths would hide the image's programs and libraries. */
const KEPT_FROM_IMAGE = ['PATH', 'LD_LIBRARY_PATH'];

/** The variables that were set for the job, and not only inherited from the runner. */
function ownNames({ plan: { settings, policy }, job, target: { facts }, host }: Assignment, env: Variables): string[] {
  const configured = [
    variablesFor(settings, scopeOf(job.row), {}),
    facts.env,
    facts.slurm?.['srt-slurm']?.env,
    contractOf(job, policy, ''),
    policy.env,
    additionalSettingsOf(job.row),
  ].flatMap((variables) => Object.keys(variables ?? {}));
  const named = new Set([...configured, ...settings.launch['pass-env'], ...settings.launch.secrets]);
  return Object.keys(env)
    .filter((name) => named.has(name) || env[name] !== host[name])
    .filter((name) => isVariableName(name) && !KEPT_FROM_IMAGE.includes(name));
}

export function srtctlVariables(assignment: Assignment, dir: LaunchDir, env: Variables): Variables {
  const { plan, job, target } = assignment;
  const placement = PLACEMENT_OPTIONS.flatMap((name) => {
    const value = allocationOption(target.facts, name);
    return value ? [[`SBATCH_${name.toUpperCase()}`, value] as const] : [];
  });
  return {
    ...env,
    ...Object.fromEntries(placement),
    // The image's ENV wins unless pyxis is given these names. A recipe's `srun_options` would reach only some steps.
    PYXIS_CONTAINER_ENV: [env.PYXIS_CONTAINER_ENV, ...ownNames(assignment, env)].filter(Boolean).join(','),
    // Where srt-slurm's eval and agentic runners look for the repository's scripts.
    INFMAX_WORKSPACE: workspaceOf(dir, plan),
    SRTSLURM_CONFIG: clusterFileOf(dir),
    SBATCH_JOB_NAME: slurmName(job.id, dir),
    SBATCH_NO_REQUEUE: '1',
  };
}
