import { closeSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { isatty } from 'node:tty';
import { systemClock } from '../adapters/host/clock.ts';
import { hostProcesses } from '../adapters/host/processes.ts';
import { hostWorkspaces } from '../adapters/host/workspaces.ts';
import { slurmCommands } from '../adapters/slurm/commands.ts';
import { downloadTelemetry } from '../adapters/telemetry.ts';
import type { CapacityPorts } from '../cluster/ports.ts';
import { RunSession } from '../cluster/run/session.ts';
import type { Context } from '../ports/context.ts';

export function capacityPorts(token = process.env.SWEEPGATE_TELEMETRY_TOKEN): CapacityPorts {
  return { clock: systemClock, slurm: slurmCommands(process.env), download: (url) => downloadTelemetry(url, token) };
}

function defaultStateFolder(): string {
  const { SWEEPGATE_STATE_DIR: own, XDG_STATE_HOME: usual } = process.env;
  return path.resolve(own || path.join(usual || path.join(homedir(), '.local/state'), 'sweepgate'));
}

/** From here on, a signal no longer ends the process: the command cancels what it started, and then returns. */
export function openSession(context: Context, stateFolder = defaultStateFolder()): RunSession {
  const interruption = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => interruption.abort());
  // Node undoes what `nohup` does to this signal. But `nohup` also leaves the process no terminal.
  const terminals = [0, 1, 2].filter((descriptor) => isatty(descriptor));
  process.on('SIGHUP', () => terminals.length > 0 && interruption.abort());
  // When it exits, Node aborts if it can't restore the settings of a terminal that is still open.
  process.on('exit', () => terminals.filter((descriptor) => !isatty(descriptor)).forEach((lost) => closeSync(lost)));
  // A closed terminal or pipe must not end the clean-up that it causes.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => interruption.abort());
  return new RunSession(context, {
    ...capacityPorts(),
    env: process.env,
    stateFolder,
    processes: hostProcesses(process.env),
    workspaces: hostWorkspaces(),
    interruption: interruption.signal,
  });
}
