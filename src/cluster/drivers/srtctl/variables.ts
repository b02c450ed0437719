import type { Variables } from '../../../project/variables.ts';
import { allocationOption } from '../../slurm/allocation-options.ts';
import { containerVariables } from '../../launch/host-environment.ts';
import { slurmName, workspaceOf, type Assignment, type LaunchDir } from '../../launch/launch.ts';
import { clusterFileOf } from './paths.ts';

/** The options of `salloc-args` that say where a job may run. sbatch also reads each from a variable. */
const PLACEMENT_OPTIONS = ['reservation', 'qos'];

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
    PYXIS_CONTAINER_ENV: [env.PYXIS_CONTAINER_ENV, ...containerVariables(env, assignment)].filter(Boolean).join(','),
    // Where srt-slurm's eval and agentic runners look for the repository's scripts.
    INFMAX_WORKSPACE: workspaceOf(dir, plan),
    SRTSLURM_CONFIG: clusterFileOf(dir),
    SBATCH_JOB_NAME: slurmName(job.id, dir),
    SBATCH_NO_REQUEUE: '1',
  };
}
