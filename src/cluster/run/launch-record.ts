import { randomInt } from 'node:crypto';
import path from 'node:path';
import {
  LAUNCH_RECORD_VERSION,
  storedLaunchValidator,
  type StoredLaunch,
} from '#schemas/cluster/run/launch-record.schema.ts';
import { awaitResult, Failure, InputError, messageOf, toResult } from '../../core/failures.ts';
import { toJson } from '../../core/json.ts';
import { OWN_FOLDER } from '../../core/names.ts';
import { redactor } from '../launch/environment.ts';
import type { LaunchDir } from '../launch/launch.ts';
import { hasEnded, type SlurmJob } from '../slurm/states.ts';
import { readLog } from './logs.ts';
import type { RunSession } from './session.ts';
import { readStateFiles } from './state-files.ts';

const CONFIRM_GAP_MS = 500;
/** Slurm gives a job 30 s to end by default, and then runs the epilog. */
const CONFIRM_MS = 120_000;
const SUBMIT_WAIT_MS = 30_000;
/** Beside the checkout, or beside the runner's workspace. */
const LEFT_FOLDER = '.sweepgate-left';

/** Why a launch may still be in Slurm. Undefined if it is not. */
type StillInSlurm = Failure | string | undefined;

const recordsFolder = ({ ports }: RunSession): string => path.join(ports.stateFolder, 'jobs');

/** It ends in digits, since launchers derive ports from the end of a runner's name. */
export function newLaunchDir({ context }: RunSession): LaunchDir {
  const tag = `sg${randomInt(1, 10)}${String(randomInt(1e14)).padStart(14, '0')}`;
  return { tag, folder: path.join(context.git.root, OWN_FOLDER, 'work', tag) };
}

/** Everything that one launch may leave behind: a folder, a process group and Slurm jobs. */
export class LaunchRecord implements LaunchDir {
  /** Its Slurm jobs, as they were last listed while it was stopped. */
  slurmJobs: SlurmJob[] = [];
  private halting?: Promise<StillInSlurm>;
  private stopping?: Promise<boolean>;

  private constructor(
    private readonly session: RunSession,
    public stored: StoredLaunch,
  ) {}

  static open(session: RunSession, details: Pick<StoredLaunch, 'keep' | 'progress'> = {}): LaunchRecord {
    const { tag, folder } = newLaunchDir(session);
    const { place, self: owner } = session.ports.processes;
    const work = path.dirname(folder);
    const record = new LaunchRecord(session, { version: LAUNCH_RECORD_VERSION, tag, place, owner, work, logs: [] });
    const runnerWorkspace = session.ports.env.GITHUB_WORKSPACE || undefined;
    record.save({ ...details, openedAt: session.ports.clock.now(), runnerWorkspace });
    session.ignore(folder);
    return record;
  }

  /** The records made on this machine. A home folder is often shared, and we can't check processes elsewhere. */
  static all(session: RunSession): LaunchRecord[] {
    return readStateFiles(session.context, recordsFolder(session), storedLaunchValidator).flatMap(([, stored]) =>
      stored.place === session.ports.processes.place ? new LaunchRecord(session, stored) : [],
    );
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

  /** Where the command that submits the job prints its answer. */
  get answerFile(): string {
    return path.join(this.folder, 'answer.log');
  }

  /** In another process's record, Slurm may have reused the id for another job, so only the name is matched. */
  private get knownId(): string | undefined {
    return this.stored.owner.pid === this.session.ports.processes.self.pid ? this.stored.slurmJobId : undefined;
  }

  owns({ id, name = '' }: SlurmJob): boolean {
    const { runnerName, namePrefixes = [] } = this.stored;
    const hasRunnerName =
      runnerName !== undefined && ['', ...namePrefixes].some((prefix) => prefix + runnerName === name);
    return id === this.knownId || name.endsWith(`.${this.tag}`) || hasRunnerName;
  }

  /** An sbatch that is killed half-way may still have its job accepted after we have looked for it. */
  async awaitSubmission(): Promise<void> {
    const { processes, clock } = this.session.ports;
    const { group, submitting } = this.stored;
    const deadline = clock.now() + SUBMIT_WAIT_MS;
    while (group && submitting && processes.isAlive(group) && clock.now() < deadline) await clock.sleep(50);
  }

  /** Ends the local processes and tells Slurm to cancel, only once. It does not wait for Slurm's jobs to end. */
  halt(): Promise<StillInSlurm> {
    return (this.halting ??= this.haltAll());
  }

  private async haltAll(): Promise<StillInSlurm> {
    const { group, inSlurm, runnerName } = this.stored;
    await this.awaitSubmission();
    if (group) await this.session.ports.processes.stopGroup(group);
    if (inSlurm && this.knownId !== undefined) await awaitResult(this.session.ports.slurm.cancel([this.knownId]));
    return inSlurm || runnerName !== undefined ? this.cancelListed() : undefined;
  }

  /** Stops everything that was started, only once. Returns true if the stop is confirmed. */
  stop(): Promise<boolean> {
    return (this.stopping ??= this.awaitSlurm());
  }

  /** The logs so far, with secrets hidden. */
  logText(): string {
    const { workspaces, env } = this.session.ports;
    const text = this.stored.logs.map((file) => readLog(workspaces, file)).join('');
    return redactor(env, this.stored.keep?.secrets ?? [])(text);
  }

  /** Writes the logs so far after those of the earlier tries. */
  saveLogs(): void {
    const { files } = this.session.context;
    const { keep } = this.stored;
    if (!keep) return;
    const earlier = new TextDecoder().decode(files.read(keep.log)?.subarray(0, keep.after));
    files.write(keep.log, `${earlier && `${earlier}\n[sweepgate starts the job again]\n`}${this.logText()}`);
  }

  /** Stops the launch, saves its logs and removes it. If the stop is not confirmed, it stays for the next clean-up. */
  async close(): Promise<void> {
    const confirmed = await this.stop();
    this.saveLogs();
    this.save({ keep: undefined, progress: undefined });
    if (!confirmed) return;
    const { files, log } = this.session.context;
    const { error } = toResult(Failure, () => this.session.ports.workspaces.discard(this.folder));
    if (error) log.warning(`${error.message}; what is left is in ${this.setAside()}`);
    files.remove(this.file);
  }

  /** Keeps the folder of a launch whose results could not be saved. Returns a sentence that says where they are. */
  retain(): string {
    if (this.stored.runnerWorkspace === undefined)
      return `the job's files stay in ${this.folder}, where the next \`sweepgate run\` or \`clean\` collects them`;
    return `the job's files are in ${this.setAside()}`;
  }

  /** Moves the folder to where the next checkout neither removes it nor fails on it. Returns where it is. */
  private setAside(): string {
    const { runnerWorkspace, work } = this.stored;
    const cleaned = runnerWorkspace ?? path.dirname(path.dirname(work));
    const target = path.join(path.dirname(cleaned), LEFT_FOLDER, this.tag);
    return toResult(Failure, () => this.session.ports.workspaces.move(this.folder, target)).error
      ? this.folder
      : target;
  }

  /** Cancels the live jobs that Slurm lists. */
  private async cancelListed(): Promise<StillInSlurm> {
    const { value: listing, error } = await this.session.queue.look(CONFIRM_GAP_MS);
    if (error) return error;
    this.slurmJobs = listing.filter((job) => this.owns(job));
    const live = this.slurmJobs.filter((job) => !hasEnded(job));
    const ids = live.filter(({ state }) => state !== 'COMPLETING').map(({ id }) => id);
    if (ids.length > 0) await awaitResult(this.session.ports.slurm.cancel(ids));
    return live.map(({ id, state }) => `job ${id} is ${state}`).join(', ') || undefined;
  }

  private async awaitSlurm(): Promise<boolean> {
    const { clock } = this.session.ports;
    let problem = await this.halt();
    const deadline = clock.now() + CONFIRM_MS;
    while (problem !== undefined && !(problem instanceof InputError) && clock.now() < deadline)
      problem = await this.cancelListed();
    // Without Slurm on this machine, a launcher has submitted nothing.
    if (problem === undefined || (problem instanceof InputError && !this.stored.inSlurm)) return true;
    this.session.context.log.warning(
      `can't confirm that ${this.tag} has left Slurm (${messageOf(problem)}); \`sweepgate clean\` tries again`,
    );
    return false;
  }
}
