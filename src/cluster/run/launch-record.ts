import { randomInt } from 'node:crypto';
import path from 'node:path';
import {
  LAUNCH_RECORD_VERSION,
  storedLaunchValidator,
  type StoredLaunch,
} from '#schemas/cluster/run/launch-record.schema.ts';
import { asFailure, awaitResult, Failure, InputError, toResult } from '../../core/failures.ts';
import { readVersioned, toJson } from '../../core/json.ts';
import { OWN_FOLDER } from '../../core/names.ts';
import { redactor } from '../launch/environment.ts';
import type { LaunchDir } from '../launch/launch.ts';
import { hasEnded, type SlurmJob } from '../slurm/states.ts';
import { readLog } from './logs.ts';
import type { RunSession } from './session.ts';

const CONFIRM_GAP_MS = 500;
/** Slurm gives a job 30 s to end by default, and then runs the epilog. */
const CONFIRM_MS = 120_000;
const SUBMIT_WAIT_MS = 30_000;

const recordsFolder = ({ ports }: RunSession): string => path.join(ports.stateFolder, 'jobs');

/** Digits only, since launchers derive ports from the end of a runner's name. */
export function newLaunchDir({ context }: RunSession): LaunchDir {
  const tag = `sg${randomInt(1, 10)}${String(randomInt(1e14)).padStart(14, '0')}`;
  return { tag, folder: path.join(context.git.root, OWN_FOLDER, 'work', tag) };
}

/** Everything that one launch may leave behind: a folder, a process group and Slurm jobs. */
export class LaunchRecord implements LaunchDir {
  private stopping?: Promise<boolean>;

  private constructor(
    private readonly session: RunSession,
    public stored: StoredLaunch,
  ) {}

  static open(session: RunSession, keep?: StoredLaunch['keep']): LaunchRecord {
    const { tag, folder } = newLaunchDir(session);
    const { place, self: owner } = session.ports.processes;
    const work = path.dirname(folder);
    const record = new LaunchRecord(session, { version: LAUNCH_RECORD_VERSION, tag, place, owner, work, logs: [] });
    record.save({ keep });
    session.ignore(folder);
    return record;
  }

  /** The records made on this machine. A home folder is often shared, and we can't check processes elsewhere. */
  static all(session: RunSession): LaunchRecord[] {
    const { files, log } = session.context;
    const names = files.list(recordsFolder(session)).filter((name) => name.endsWith('.json'));
    return names.flatMap((name) => {
      const file = path.join(recordsFolder(session), name);
      try {
        const bytes = files.read(file);
        const record = bytes && readVersioned(file, bytes, storedLaunchValidator, LAUNCH_RECORD_VERSION);
        return record?.place === session.ports.processes.place ? [new LaunchRecord(session, record)] : [];
      } catch (error) {
        log.warning(asFailure(error).message);
        return [];
      }
    });
  }

  get tag(): string {
    return this.stored.tag;
  }

  get folder(): string {
    return path.join(this.stored.work, this.tag);
  }

  private get file(): string {
    return path.join(recordsFolder(this.session), `${this.tag}.json`);
  }

  save(changes: Partial<StoredLaunch>): void {
    this.stored = { ...this.stored, ...changes };
    this.session.context.files.write(this.file, toJson(this.stored));
  }

  /** Stops everything that was started, only once. Returns true if the stop is confirmed. */
  stop(): Promise<boolean> {
    return (this.stopping ??= this.stopAll());
  }

  private async stopAll(): Promise<boolean> {
    const { processes, clock } = this.session.ports;
    const { group, submitting, inSlurm, runnerName } = this.stored;
    // An sbatch that is killed half-way may still have its job accepted after we have looked for it.
    const deadline = clock.now() + SUBMIT_WAIT_MS;
    while (group && submitting && processes.isAlive(group) && clock.now() < deadline) await clock.sleep(50);
    if (group) await processes.stopGroup(group);
    return inSlurm || runnerName !== undefined ? this.cancelInSlurm() : true;
  }

  /** The logs so far, with secrets hidden. */
  logText(): string {
    const { workspaces, env } = this.session.ports;
    const text = this.stored.logs.map((file) => readLog(workspaces, file)).join('');
    return redactor(env, this.stored.keep?.secrets ?? [])(text);
  }

  /** Stops the launch and saves its logs. If the stop is not confirmed, the record stays for the next clean-up. */
  async close(): Promise<void> {
    const confirmed = await this.stop();
    const { files, log } = this.session.context;
    const { keep } = this.stored;
    if (keep) {
      const earlier = new TextDecoder().decode(files.read(keep.log));
      files.write(keep.log, `${earlier && `${earlier}\n[sweepgate starts the job again]\n`}${this.logText()}`);
    }
    if (!confirmed) return this.save({ keep: undefined });
    const { error } = toResult(Failure, () => files.remove(this.folder));
    if (error) log.warning(error.message);
    files.remove(this.file);
  }

  private async cancelInSlurm(): Promise<boolean> {
    const { queue, ports, context } = this.session;
    const { inSlurm, runnerName, namePrefixes = [], slurmJobId, owner } = this.stored;
    const names = runnerName === undefined ? [] : ['', ...namePrefixes].map((prefix) => prefix + runnerName);
    // In an old record, Slurm may have reused the id for another job, so only the name is matched.
    const knownId = owner.pid === ports.processes.self.pid ? slurmJobId : undefined;
    const isOurs = ({ id, name = '' }: SlurmJob): boolean =>
      id === knownId || name.endsWith(`.${this.tag}`) || names.includes(name);
    const cancel = (ids: string[]): Promise<unknown> => awaitResult(ports.slurm.cancel(ids));

    if (inSlurm && knownId !== undefined) await cancel([knownId]);
    const deadline = ports.clock.now() + CONFIRM_MS;
    let problem = '';
    while (ports.clock.now() < deadline) {
      const { value: listing, error } = await queue.look(CONFIRM_GAP_MS);
      if (error) {
        problem = error.message;
        if (!(error instanceof InputError)) continue;
        // Without Slurm on this machine, a launcher has submitted nothing.
        if (!inSlurm) return true;
        break;
      }
      const live = listing.filter((job) => isOurs(job) && !hasEnded(job));
      if (live.length === 0) return true;
      problem = live.map(({ id, state }) => `job ${id} is ${state}`).join(', ');
      const ids = live.filter(({ state }) => state !== 'COMPLETING').map(({ id }) => id);
      if (ids.length > 0) await cancel(ids);
    }
    context.log.warning(`can't confirm that ${this.tag} has left Slurm (${problem}); \`sweepgate clean\` tries again`);
    return false;
  }
}
