import { anyOf, decisive, root, symptom, vague } from './signature.ts';

/** What sbatch prints when a limit on submitted jobs refuses a job. Limits on a job's size or time don't match. */
export const SUBMIT_LIMIT = anyOf(
  /\b(QOSMaxSubmitJobPerUserLimit|AssocMaxSubmitJobLimit|MaxSubmitJobsPerAccount|(QOS|Assoc)GrpSubmitJobsLimit)\b/,
  /MaxJobCount limit reached|Unable to create job record, try again/,
  /Slurm job queue full|Slurm temporarily unable to accept job/,
  /job submission failed: Resource temporarily unavailable/,
);

const SLURM_COMMAND = /\b(sbatch|srun|salloc): /;

export const SLURM_SIGNATURES = [
  decisive('node-failure', /due (to )?node failure|error: Node failure on /i),
  decisive('preempted', /due to preemption/i),
  root('node-failure', /Prolog failure on node|Job prolog failed|Something is wrong with the boot of the nodes/),
  root('node-failure', SLURM_COMMAND, /error: Nodes \S{1,200} are still not ready/),
  root('node-failure', /Task launch for \S{1,40} failed on node/, /Communication connection failure|timed out/),
  root('slurm-busy', SUBMIT_LIMIT),
  root('slurm-busy', SLURM_COMMAND, /error: /, /nodes are busy|Rate limit exceeded|Resource temporarily unavailable/),
  root('slurm-unreachable', /unable to contact slurm controller|socket timed out on send\/recv/i),
  root(
    'slurm-unreachable',
    /Could not establish a configuration source|Zero Bytes were transmitted or received|controller (is )?in standby mode/i,
  ),
  root(
    'slurm-refused',
    anyOf(
      /invalid (partition|account|qos|generic resource)|node configuration is not available/,
      /error: (QOS|Assoc)(Max|Min|Grp)(?!Submit)\w/,
      /Requested time limit is invalid|Node count specification invalid|Invalid (feature|GRES) specification/,
      /No partition specified|not permitted to use this partition|Required partition not available/,
      /Memory specification can not be satisfied|Memory required by task is not available/,
      /More processors requested than permitted|Requested reservation is invalid|Access denied to requested reservation/,
    ),
  ),
  root('container-runtime', SLURM_COMMAND, /unrecognized option\W{1,4}(no-)?container-/),
  root('slurm-refused', SLURM_COMMAND, /(unrecognized|invalid) option/),
  // sbatch prints this for a limit of any kind, after a line that names the limit.
  vague('slurm-refused', /Job violates accounting\/QOS policy/),
  vague('slurm-refused', /Batch job submission failed|Unable to allocate resources|Job submit\/allocate failed/),
  symptom('time-limit', /due to time limit|has exceeded its time limit/i),
];
