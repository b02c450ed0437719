import { slurmSeconds } from '../../core/slurm-time.ts';

export interface SlurmJob {
  id: string;
  state: string;
  /** Why it is pending. */
  reason?: string;
  name?: string;
  /** As `code:signal`. */
  exit?: string;
  /** Such as `gpu-[1-3]`. Empty until it starts. */
  nodeList?: string;
  /** Without the time for which it was suspended. */
  runSeconds?: number;
  /** In seconds since 1970. For a pending job, `startedAt` is an estimate. */
  submittedAt?: number;
  startedAt?: number;
}

/** In any other state, including flags such as COMPLETING, the job has not ended. */
const FINAL_STATES = new Set(
  'COMPLETED FAILED CANCELLED TIMEOUT OUT_OF_MEMORY DEADLINE BOOT_FAIL NODE_FAIL PREEMPTED'.split(' '),
);

export const hasEnded = ({ state }: SlurmJob): boolean => FINAL_STATES.has(state);

/** The job is waiting for its GPUs, so neither its time limit nor its silence counts. */
export const isWaiting = ({ state }: SlurmJob): boolean => ['PENDING', 'SUSPENDED', 'STOPPED'].includes(state);

/** Slurm accepts a job with such a reason, but keeps it pending until an operator changes something. */
const PERMANENT_REASON =
  /^(Partition(NodeLimit|TimeLimit|Config)|BadConstraints|DependencyNeverSatisfied|Invalid(Account|QOS)|(Account|QOS)NotAllowed|(QOS|Assoc)Max\w+Per(Job|Node)\w*)$/;
export const canNeverStart = ({ state, reason = '' }: SlurmJob): boolean =>
  state === 'PENDING' && PERMANENT_REASON.test(reason);

/** Makes Slurm's commands print times as seconds since 1970. */
export const TIME_FORMAT = { SLURM_TIME_FORMAT: '%s' };

/** Slurm writes `N/A`, `Unknown`, `(null)` or `None assigned` for what it does not know. */
function usageOf([nodes = '', elapsed = '', submitted, started]: (string | undefined)[]): Partial<SlurmJob> {
  return {
    nodeList: /[( ]/.test(nodes) ? '' : nodes,
    runSeconds: slurmSeconds(elapsed),
    submittedAt: Number(submitted) || undefined,
    startedAt: Number(started) || undefined,
  };
}

/** The name comes last, as it may contain any character. */
export const SQUEUE_FORMAT = '%A|%T|%r|%N|%M|%V|%S|%j';

export function parseSqueue(output: string): SlurmJob[] {
  return output.split('\n').flatMap((line) => {
    const [id = '', state = '', reason, ...rest] = line.split('|');
    if (!/^\d+$/.test(id) || !/^[A-Z_]+$/.test(state) || rest.length === 0) return [];
    // A job whose line lacks the figures is still a job: to miss it would leave it running.
    const usage = rest.length > 4 ? rest.splice(0, 4) : [];
    return { id, state, reason, name: rest.join('|'), ...usageOf(usage) };
  });
}

/** Reads `scontrol show job`. Its first line is left out, as the job's name is there. */
export function parseScontrol(id: string, output: string): SlurmJob | undefined {
  const field = (name: string): string | undefined => new RegExp(`\\n.*?\\s${name}=(\\S+)`).exec(output)?.[1];
  const state = field('JobState');
  const usage = usageOf(['NodeList', 'RunTime', 'SubmitTime', 'StartTime'].map(field));
  return state === undefined ? undefined : { id, state, reason: field('Reason'), exit: field('ExitCode'), ...usage };
}

/** Without `Submit`, for which a completion log has only the start. */
export const SACCT_FORMAT = 'JobID,State,NodeList,Elapsed';

/** Reads `sacct -P`, where a state may be `CANCELLED by 1234`. The last record counts. */
export function parseSacct(id: string, output: string): SlurmJob | undefined {
  const records = output.split('\n').map((line) => line.split('|'));
  const [, written = '', ...rest] = records.findLast(([found]) => found === id) ?? [];
  const state = /^[A-Z_]+/.exec(written)?.[0];
  return state === undefined ? undefined : { id, state, ...usageOf(rest) };
}
