export interface SlurmJob {
  id: string;
  state: string;
  /** Why it is pending. */
  reason?: string;
  name?: string;
  /** As `code:signal`. */
  exit?: string;
}

/** In any other state, including flags such as COMPLETING, the job has not ended. */
const FINAL_STATES = new Set(
  'COMPLETED FAILED CANCELLED TIMEOUT OUT_OF_MEMORY DEADLINE BOOT_FAIL NODE_FAIL PREEMPTED'.split(' '),
);

export const hasEnded = ({ state }: SlurmJob): boolean => FINAL_STATES.has(state);

/** Slurm accepts a job with such a reason, but keeps it pending until an operator changes something. */
const PERMANENT_REASON =
  /^(Partition(NodeLimit|TimeLimit|Config)|BadConstraints|DependencyNeverSatisfied|Invalid(Account|QOS)|(Account|QOS)NotAllowed|(QOS|Assoc)Max\w+Per(Job|Node)\w*)$/;
export const canNeverStart = ({ state, reason = '' }: SlurmJob): boolean =>
  state === 'PENDING' && PERMANENT_REASON.test(reason);

/** The name comes last, as it may contain any character. */
export const SQUEUE_FORMAT = '%A|%T|%r|%j';

export function parseSqueue(output: string): SlurmJob[] {
  const lines = output.matchAll(/^(\d+)\|([A-Z_]+)\|([^|\n]*)\|(.*)$/gm);
  return Array.from(lines, ([, id = '', state = '', reason, name]) => ({ id, state, reason, name }));
}

/** Reads `scontrol show job`. Its first line is left out, as the job's name is there. */
export function parseScontrol(id: string, output: string): SlurmJob | undefined {
  const field = (name: string): string | undefined => new RegExp(`\\n.*?\\s${name}=(\\S+)`).exec(output)?.[1];
  const state = field('JobState');
  return state === undefined ? undefined : { id, state, reason: field('Reason'), exit: field('ExitCode') };
}

/** Reads `sacct -P -o JobID,State,ExitCode`, where a state may be `CANCELLED by 1234`. The last record counts. */
export function parseSacct(id: string, output: string): SlurmJob | undefined {
  const records = [...output.matchAll(/^(\d+)\|([A-Z_]+)[^|\n]*\|?(\d+:\d+)?/gm)];
  const [, , state, exit] = records.findLast(([, found]) => found === id) ?? [];
  return state === undefined ? undefined : { id, state, exit };
}
