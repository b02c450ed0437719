export type Variables = Record<string, string>;

/** A pattern for the variables by which a job's results are found, and it is watched and cleaned up. */
export const OWN_VARIABLES = 'RESULT_FILENAME|RUNNER_NAME|SLURM_CONF|SLURM_CLUSTERS|SWEEPGATE_.*';
