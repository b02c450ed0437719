import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { hostname } from 'node:os';
import path from 'node:path';
import type { HostEnvironment } from '../../cluster/launch/environment.ts';
import type { HeldProcess, Processes } from '../../cluster/ports.ts';
import type { ProcessId } from '../../cluster/run/launch-record.schema.ts';
import { InputError, messageOf } from '../../core/failures.ts';
import { systemClock } from './clock.ts';

/** A runner kills a cancelled step after 10 s, and Slurm jobs must also be cancelled within that time. */
const GRACE_MS = 4000;

/**
 * A shell script that waits for a line on stdin, then runs the command. If we are killed first it exits, so no command
 * runs before its process id is stored. The command is passed as arguments, which the shell does not interpret.
 */
const WAIT_THEN_EXEC = 'read -r SWEEPGATE_GO && exec "$@" </dev/null';

function orUndefined<T>(act: () => T): T | undefined {
  try {
    return act();
  } catch {
    return undefined;
  }
}

/** Empty without /proc, as on macOS, where only its id identifies a process. */
const BOOT_ID = orUndefined(() => fs.readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim()) ?? '';

function statusOf(pid: number | string): { runs: boolean; group: number; started: string } | undefined {
  const stat = orUndefined(() => fs.readFileSync(`/proc/${pid}/stat`, 'utf8'));
  const fields = stat?.slice(stat.lastIndexOf(')') + 2).split(' ');
  return fields && { runs: fields[0] !== 'Z', group: Number(fields[2]), started: `${BOOT_ID} ${fields[19]}` };
}

const idOf = (pid: number): ProcessId => ({ pid, started: statusOf(pid)?.started ?? '' });
const send = (pid: number, signal: NodeJS.Signals | 0): boolean =>
  orUndefined(() => process.kill(pid, signal)) ?? false;

function isAlive({ pid, started }: ProcessId): boolean {
  if (BOOT_ID === '') return send(pid, 0);
  const status = statusOf(pid);
  return status?.runs === true && status.started === started;
}

function groupIsAlive({ pid, started }: ProcessId): boolean {
  if (!send(-pid, 0)) return false;
  if (BOOT_ID === '') return true;
  // A process id is not reused while its group has members, so a different start time means a different group.
  if (!started.startsWith(BOOT_ID) || (statusOf(pid)?.started ?? started) !== started) return false;
  return fs.readdirSync('/proc').some((entry) => {
    const status = /^\d+$/.test(entry) ? statusOf(entry) : undefined;
    return status?.runs === true && status.group === pid;
  });
}

async function stopGroup(leader: ProcessId): Promise<void> {
  for (const signal of ['SIGTERM', 'SIGKILL'] as const) {
    if (!groupIsAlive(leader)) return;
    send(-leader.pid, signal);
    const deadline = Date.now() + GRACE_MS;
    while (groupIsAlive(leader) && Date.now() < deadline) await systemClock.sleep(50);
  }
}

const hold: Processes['hold'] = async (argv, { cwd, env, log }) => {
  let output: number | undefined;
  try {
    fs.mkdirSync(cwd, { recursive: true });
    output = fs.openSync(log, 'a');
    const args = ['-c', WAIT_THEN_EXEC, 'sweepgate', ...argv];
    const child = spawn('/bin/sh', args, { cwd, env, detached: true, stdio: ['pipe', output, output] });
    const exit: HeldProcess['exit'] = new Promise((resolve) => {
      child.on('exit', (code, signal) => resolve({ code, signal }));
    });
    await once(child, 'spawn');
    // The child may be killed before it reads stdin. `exit` reports that, so ignore the write error.
    child.stdin?.on('error', () => {});
    return { id: idOf(Number(child.pid)), proceed: () => void child.stdin?.end('\n'), exit };
  } catch (error) {
    throw new InputError(`can't start ${argv[0]}: ${messageOf(error)}`);
  } finally {
    if (output !== undefined) fs.closeSync(output);
  }
};

export function hostProcesses(host: HostEnvironment): Processes {
  const namespace = orUndefined(() => fs.readlinkSync('/proc/self/ns/pid'));
  return {
    self: idOf(process.pid),
    place: [hostname(), namespace, host.SLURM_CONF, host.SLURM_CONF_SERVER].filter(Boolean).join(' '),
    locate: (program, cwd) =>
      (program.includes('/') ? [''] : (host.PATH ?? '').split(path.delimiter))
        .map((folder) => path.resolve(cwd, folder, program))
        .find((file) => {
          const status = orUndefined(() => fs.statSync(file));
          return status?.isFile() === true && (status.mode & 0o111) !== 0;
        }),
    hold,
    isAlive,
    stopGroup,
  };
}
