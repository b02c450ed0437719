import { execa } from 'execa';
import pLimit from 'p-limit';
import { SINFO_FORMAT } from '../../cluster/capacity/nodes.ts';
import { inherited, type HostEnvironment } from '../../cluster/launch/environment.ts';
import type { Slurm } from '../../cluster/ports.ts';
import { parseSacct, parseScontrol, parseSqueue, SQUEUE_FORMAT, type SlurmJob } from '../../cluster/slurm/states.ts';
import { InputError, ServiceError } from '../../core/failures.ts';
import { shortened } from '../../core/wording.ts';

const DEADLINE_MS = 60_000;
const LARGEST_OUTPUT = 64 * 2 ** 20;
const MOST_AT_ONCE = 8;

/** Slurm through its own commands. They get no SQUEUE_* or like variables, which would filter what they print. */
export function slurmCommands(host: HostEnvironment): Slurm {
  const limit = pLimit(MOST_AT_ONCE);
  // Detached, or a Ctrl-C at the terminal would also end the very calls that clean up.
  const options = { env: inherited(host), extendEnv: false, detached: true, stdin: 'ignore', reject: false } as const;

  async function call(program: string, ...args: string[]): Promise<string> {
    const result = await limit(() =>
      execa(program, args, { ...options, timeout: DEADLINE_MS, maxBuffer: LARGEST_OUTPUT }),
    );
    if (!result.failed) return result.stdout;
    if (result.code === 'ENOENT') throw new InputError(`${program} is not on PATH; run this on a Slurm login node`);
    const said = result.timedOut ? 'no answer in time' : result.stderr.trim().split('\n').at(-1);
    const message = `${program} failed: ${shortened(said || `exit code ${result.exitCode}`, 300)}`;
    throw /establish a configuration source/.test(message) ? new InputError(message) : new ServiceError(message);
  }

  /** A site may have a database, only a completion log, or neither. */
  async function accounted(id: string): Promise<SlurmJob | undefined> {
    for (const source of ['--allocations', '--completion']) {
      const args = [source, '--noheader', '--parsable2', `--jobs=${id}`, '--format=JobID,State'];
      const job = parseSacct(id, await call('sacct', ...args).catch(() => ''));
      if (job) return job;
    }
    return undefined;
  }

  return {
    async jobs() {
      const user = `--user=${process.getuid?.()}`;
      return parseSqueue(
        await call('squeue', '--noheader', '--all', '--states=all', user, `--format=${SQUEUE_FORMAT}`),
      );
    },
    async job(id) {
      try {
        return parseScontrol(id, await call('scontrol', 'show', 'job', id)) ?? (await accounted(id));
      } catch (error) {
        const job = await accounted(id);
        if (job || /invalid job id/i.test(String(error))) return job;
        throw error;
      }
    },
    async cancel(ids) {
      await call('scancel', '--quiet', ...ids);
    },
    nodes: (partition) =>
      call(
        'sinfo',
        '--noheader',
        '--Node',
        `--Format=${SINFO_FORMAT}`,
        ...(partition ? [`--partition=${partition}`] : []),
      ),
    nodeNames: async (lists) => (await call('scontrol', 'show', 'hostnames', lists.join(','))).split('\n'),
  };
}
