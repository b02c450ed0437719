import { execa, type Result } from 'execa';
import pLimit from 'p-limit';
import { inherited, type HostEnvironment } from '../../cluster/launch/host-environment.ts';
import type { Slurm } from '../../cluster/ports.ts';
import {
  parseSacct,
  parseScontrol,
  parseSqueue,
  SACCT_FORMAT,
  SQUEUE_FORMAT,
  TIME_FORMAT,
  type SlurmJob,
} from '../../cluster/slurm/states.ts';
import { InputError, ServiceError, type Failure } from '../../core/failures.ts';
import { shortened } from '../../core/wording.ts';
import { slurmNodes } from './nodes.ts';

const DEADLINE_MS = 60_000;
const MAX_OUTPUT_BYTES = 64 * 2 ** 20;
const MAX_CONCURRENT = 8;

type Outcome = Result<{ reject: false }>;

/** Runs Slurm's commands. They get no variables such as SQUEUE_*, which would filter their output. */
export function slurmCommands(host: HostEnvironment): Slurm {
  const limit = pLimit(MAX_CONCURRENT);
  // Detached, so that Ctrl-C at the terminal does not also kill the commands that clean up.
  const options = {
    env: { ...inherited(host), ...TIME_FORMAT },
    extendEnv: false,
    detached: true,
    stdin: 'ignore',
    reject: false,
  } as const;

  const execute = (program: string, ...args: string[]): Promise<Outcome> =>
    limit(() => execa(program, args, { ...options, timeout: DEADLINE_MS, maxBuffer: MAX_OUTPUT_BYTES }));

  function failureOf(program: string, { code, timedOut, stderr, exitCode }: Outcome): Failure {
    if (code === 'ENOENT') return new InputError(`${program} is not on PATH; run this on a Slurm login node`);
    const detail = timedOut ? 'no answer in time' : stderr.trim().split('\n').at(-1);
    const message = `${program} failed: ${shortened(detail || `exit code ${exitCode}`, 300)}`;
    return /establish a configuration source/.test(stderr) ? new InputError(message) : new ServiceError(message);
  }

  async function call(program: string, ...args: string[]): Promise<string> {
    const result = await execute(program, ...args);
    if (result.failed) throw failureOf(program, result);
    return result.stdout;
  }

  /** A cluster may have an accounting database, only a completion log, or neither. */
  async function fromAccounting(id: string): Promise<SlurmJob | undefined> {
    for (const source of ['--allocations', '--completion']) {
      const args = [source, '--noheader', '--parsable2', `--jobs=${id}`, `--format=${SACCT_FORMAT}`];
      const job = parseSacct(id, await call('sacct', ...args).catch(() => ''));
      if (job) return job;
    }
    return undefined;
  }

  return {
    async jobs() {
      const filter = ['--all', '--states=all', `--user=${process.getuid?.()}`];
      return parseSqueue(await call('squeue', '--noheader', ...filter, `--format=${SQUEUE_FORMAT}`));
    },
    async job(id) {
      const result = await execute('scontrol', 'show', 'job', id);
      const job = (result.failed ? undefined : parseScontrol(id, result.stdout)) ?? (await fromAccounting(id));
      if (job || !result.failed || /invalid job id/i.test(result.stderr)) return job;
      throw failureOf('scontrol', result);
    },
    async cancel(ids) {
      await call('scancel', '--quiet', ...ids);
    },
    async outOfService() {
      const output = await call('sinfo', '--noheader', '--Node', '--all', '--list-reasons', '--format=%N|%E');
      return new Map(
        Array.from(output.matchAll(/^([^|\n]+)\|(.*)$/gm), ([, node = '', reason = '']) => [node, reason]),
      );
    },
    async exclude(id, nodes) {
      await call('scontrol', 'update', `JobId=${id}`, `ExcNodeList=${nodes.join(',')}`);
    },
    ...slurmNodes(call),
  };
}
