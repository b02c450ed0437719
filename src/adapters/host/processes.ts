import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { hostname } from 'node:os';
import path from 'node:path';
import type { HostEnvironment } from '../../cluster/launch/host-environment.ts';
import type { HeldProcess, Processes } from '../../cluster/ports.ts';
import type { ProcessId } from '../../cluster/run/launch-record.schema.ts';
import { InputError, messageOf } from '../../core/failures.ts';
import { systemClock } from './clock.ts';

/** A runner kills a cancelled step after 10 s, and Slurm jobs must also be cancelled within that time. */
const GRACE_MS = 4000;

/** Names the process that we started, in the environment of everything that it starts. */
const MARK = 'SWEEPGATE_PROCESS';
const markOf = ({ pid, started }: ProcessId): string => `${pid} ${started}`.trim();

/**
 * A shell script that waits for the mark on stdin, then runs the command. If we are killed first it exits, so no command
 * runs before its process id is stored. The command is passed as arguments, which the shell does not interpret.
 */
const WAIT_THEN_EXEC = `read -r ${MARK} && export ${MARK} && exec "$@" </dev/null`;

function orUndefined<T>(act: () => T): T | undefined {
  try {
    return act();
  } catch {
    return undefined;
  }
}

/** Empty without /proc, as on macOS, where only its id identifies a process. */
const BOOT_ID = orUndefined(() => fs.readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim()) ?? '';

function statusOf(pid: number): { runs: boolean; parent: number; session: number; started: string } | undefined {
  const stat = orUndefined(() => fs.readFileSync(`/proc/${pid}/stat`, 'utf8'));
  if (stat === undefined) return undefined;
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  const [state, parent, , session] = fields;
  return { runs: state !== 'Z', parent: Number(parent), session: Number(session), started: `${BOOT_ID} ${fields[19]}` };
}

const idOf = (pid: number): ProcessId => ({ pid, started: statusOf(pid)?.started ?? '' });
const send = (pid: number, signal: NodeJS.Signals | 0): boolean =>
  orUndefined(() => process.kill(pid, signal)) ?? false;

function isAlive({ pid, started }: ProcessId): boolean {
  if (BOOT_ID === '') return send(pid, 0);
  const status = statusOf(pid);
  return status?.runs === true && status.started === started;
}

/** A Slurm job that was submitted with the mark may run on this machine too, and is Slurm's to end. */
function hasMark(pid: number, leader: ProcessId): boolean {
  const variables = orUndefined(() => fs.readFileSync(`/proc/${pid}/environ`, 'latin1').split('\0')) ?? [];
  const slurmJob = variables.find((variable) => variable.startsWith('SLURM_JOB_ID='));
  return variables.includes(`${MARK}=${markOf(leader)}`) && slurmJob === undefined;
}

/**
 * What to signal in order to reach all that a process has started: its session, the daemons that have left it but have
 * the mark, and the children of those. Without /proc, only its process group is known.
 */
function targetsOf(leader: ProcessId): number[] {
  const { pid: first, started } = leader;
  if (BOOT_ID === '') return send(-first, 0) ? [-first] : [];
  if (!started.startsWith(BOOT_ID)) return [];
  // A process id is not reused while its session has members, so a different start time means a different session.
  const isSameSession = (statusOf(first)?.started ?? started) === started;
  const running = fs.readdirSync('/proc').flatMap((entry) => {
    const status = /^\d+$/.test(entry) ? statusOf(Number(entry)) : undefined;
    return status?.runs ? { ...status, pid: Number(entry) } : [];
  });
  const own = running.filter(({ pid, session }) => (isSameSession && session === first) || hasMark(pid, leader));
  const found = new Set(own.map(({ pid }) => pid));
  for (const pid of found) for (const other of running) if (other.parent === pid) found.add(other.pid);
  return [...found];
}

async function stopGroup(leader: ProcessId): Promise<void> {
  // A child that outlives its parent may no longer be found, so those that were are remembered.
  const known = new Map<number, ProcessId>();
  for (const signal of ['SIGTERM', 'SIGKILL'] as const) {
    const deadline = Date.now() + GRACE_MS;
    for (let round = 0; Date.now() < deadline; round++) {
      for (const pid of targetsOf(leader)) known.set(pid, idOf(pid));
      const live = [...known.values()].filter(isAlive);
      if (live.length === 0) return;
      // What a launcher starts in order to clean up gets no SIGTERM.
      if (round === 0 || signal === 'SIGKILL') for (const { pid } of live) send(pid, signal);
      await systemClock.sleep(50);
    }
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
    const id = idOf(Number(child.pid));
    return { id, proceed: () => void child.stdin?.end(`${markOf(id)}\n`), exit };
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
