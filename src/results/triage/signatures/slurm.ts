import { anyOf, decisive, not, root, secondary, symptom, vague } from './signature.ts';

/** What sbatch prints when a limit on submitted jobs refuses a job. Limits on a job's size or time don't match. */
export const SUBMIT_LIMIT = anyOf(
  /\b(QOSMaxSubmitJobPerUserLimit|AssocMaxSubmitJobLimit|MaxSubmitJobsPerAccount|(QOS|Assoc)GrpSubmitJobsLimit)\b/,
  /MaxJobCount limit reached|Unable to create job record, try again/,
  /Slurm job queue full|Slurm temporarily unable to accept job/,
  /job submission failed: Resource temporarily unavailable/,
);

const SLURM_COMMAND = /\b(sbatch|srun|salloc): /;
const SLURM_PROGRAM = anyOf(SLURM_COMMAND, /\bslurm(stepd|d)\S{0,60}: /);

export const SLURM_SIGNATURES = [
  decisive('node-failure', /due (to )?node failure|error: Node failure on |\bstate\W{1,3}NODE_FAIL\b/i),
  // Engines preempt requests too.
  decisive(
    'preempted',
    /due to preemption|\b(job|allocation) \d{1,12} (has been|was) preempted/i,
    not(/\b(requests?|sequences?|seqs?)\b/i),
  ),
  root('node-failure', /Prolog failure on node|Job prolog failed|Something is wrong with the boot of the nodes/),
  root('node-failure', SLURM_COMMAND, /error: Nodes \S{1,200} are still not ready/),
  root('node-failure', /Task launch for \S{1,40} failed on node/, /Communication connection failure|timed out/),
  root(
    'node-failure',
    SLURM_PROGRAM,
    /prolog (hung|failed|failure|launch failure)|lost (the )?connection (to|with) node/i,
  ),
  secondary('node-failure', SLURM_COMMAND, /error: .{0,80}\bnode \S{1,100} (is )?not responding/i),
  root('slurm-busy', SUBMIT_LIMIT),
  root('slurm-busy', SLURM_COMMAND, /error: /, /nodes are busy|Rate limit exceeded|Resource temporarily unavailable/),
  root(
    'slurm-unreachable',
    /submission failed|Unable to (allocate resources|confirm allocation)|slurm_load_\w{1,20} error/,
    /Connection (refused|timed out|reset)|Communication connection failure|Message (send|receive) failure|Unexpected message received/,
  ),
  root('slurm-unreachable', /unable to contact slurm controller|socket timed out on send\/recv/i),
  root(
    'slurm-unreachable',
    anyOf(
      /Could not establish a configuration source|Zero Bytes were transmitted or received/,
      /(controller (is )?|backup )in standby mode/,
      /slurm_persist_conn_open\w{0,20}: failed to open persistent connection|Slurmctld\(\w{1,10}\) at \S{1,100} (is|are) DOWN/,
    ),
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
      /Requested (GRES option unsupported|partition configuration not available)/,
      /Invalid (wckey|license|Trackable RESource|node name)/,
      /CPU count (per node can not be satisfied|specification invalid)|Temporary disk specification can not be satisfied/,
      /Time limit specification required|Job dependency problem|does not look like a batch script/,
    ),
  ),
  root('container-runtime', SLURM_COMMAND, /unrecognized option\W{1,4}(no-)?container-/),
  root('slurm-refused', SLURM_COMMAND, /(unrecognized|invalid) option/),
  // sbatch prints this for a limit of any kind, after a line that names the limit.
  vague('slurm-refused', /Job violates accounting\/QOS policy/),
  vague('slurm-refused', /Batch job submission failed|Unable to allocate resources|Job submit\/allocate failed/),
  vague(
    'slurm-refused',
    SLURM_COMMAND,
    /(error|fatal): (Invalid |.{0,80}(mutually exclusive|must (specify|request)|not allowed))/i,
  ),
  symptom('time-limit', /due to time ?limit|exceeded (its|the) time limit|exceeded the maximum execution time/i),
];
