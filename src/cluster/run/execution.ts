import path from 'node:path';
import type { Clock } from '../../ports/clock.ts';
import type { Settings } from '../../project/settings/settings.schema.ts';
import { SUBMIT_LIMIT } from '../../results/triage/signatures.ts';
import type { Submission, SubmissionReader } from '../drivers/driver.ts';
import { exited, prologFailed, timedOut, workspaceUnseen, type LaunchExit } from '../launch/exits.ts';
import { logOf, treeOf, type Launch } from '../launch/launch.ts';
import { endFileOf, parseEndFile } from '../slurm/batch-script.ts';
import { sbatchSubmission } from '../slurm/sbatch.ts';
import { isWaiting, type SlurmJob } from '../slurm/states.ts';
import type { OutputFolder } from './job-outputs.ts';
import type { LaunchRecord } from './launch-record.ts';
import { readLog, Tail } from './logs.ts';
import { hadPrologFailure } from './node-health.ts';
import type { RunSession } from './session.ts';
import { Silence } from './silence.ts';
import { watch } from './watch-slurm.ts';

const TICK_MS = 200;
const SUBMIT_MINUTES = 10;
const LONGEST_RESUBMIT_SECONDS = 60;
/** How many polls to wait for a shared file system to show what a node has written. */
export const FILE_SYNC_POLLS = 6;

export const secondsSince = (clock: Clock, start: number): number => Math.round((clock.now() - start) / 100) / 10;

export interface ProgressSink {
  /** Progress, in a few words. */
  say(message: string): void;
  /** Receives each new line of the log. Absent if the log is not followed. */
  show?: (line: string) => void;
  /** Called at every poll that finds the Slurm job pending. */
  whilePending?(id: string): Promise<void>;
}

interface CommandOptions {
  /** Whether the command's output is part of the job's log, as by default. */
  isKept?: boolean;
  /** Called while the command runs. An exit ends the wait for it. */
  check?: () => Promise<LaunchExit | undefined>;
  /** Gives an exit once the command must not go on. By default, that is when the session is stopped. */
  stopped?: () => LaunchExit | undefined;
}

/** The steps from which a driver builds one launch. The record's owner stops any process that is left afterwards. */
export class Execution {
  outputFolder?: OutputFolder;
  /** As Slurm last described it. */
  slurmJob?: SlurmJob;
  /** For how long the job's local process ran. */
  processSeconds?: number;
  private readonly tails = new Map<string, Tail>();
  private readonly silence: Silence;

  constructor(
    private readonly session: RunSession,
    readonly record: LaunchRecord,
    private readonly settings: Settings['launch'],
    readonly progress: ProgressSink,
  ) {
    this.silence = new Silence(session, record, settings['silence-minutes']);
  }

  async process(launch: Launch, minutes: number): Promise<LaunchExit> {
    this.write(launch);
    const { clock } = this.session.ports;
    const startedAt = clock.now();
    const exit = await this.command(launch, logOf(this.record), minutes, { check: () => this.launcherSilence() });
    this.processSeconds = secondsSince(clock, startedAt);
    return exit;
  }

  /** A launcher that submits its own Slurm jobs is silent for as long as they wait. */
  private async launcherSilence(): Promise<LaunchExit | undefined> {
    const { record, silence, settings } = this;
    if (settings['silence-minutes'] !== undefined && record.stored.runnerName !== undefined) {
      const { value: jobs = [] } = await this.session.queue.look(settings['poll-seconds'] * 1000);
      if (jobs.some((job) => record.owns(job) && isWaiting(job))) silence.reset();
    }
    return silence.check([treeOf(record)]);
  }

  async sbatch(launch: Launch, minutes: number): Promise<LaunchExit> {
    this.write(launch);
    return this.submit(launch, sbatchSubmission(this.record), minutes);
  }

  /** What a short command prints, which is left out of the job's log. */
  async outputOf(launch: Launch): Promise<string> {
    const log = path.join(this.record.folder, 'output.txt');
    this.session.context.files.remove(log);
    await this.command(launch, log, SUBMIT_MINUTES, { isKept: false });
    return readLog(this.session.ports.workspaces, log);
  }

  /** Runs a local command after the launch has been stopped, and ends any process that the command leaves. */
  async followUp(launch: Launch, minutes: number): Promise<LaunchExit> {
    const { record, session } = this;
    record.save({ group: undefined, submitting: false });
    // Fail-fast saves GPU time, of which this takes none. Stopping it would lose a finished result.
    const stopped = (): LaunchExit | undefined => session.interrupted();
    try {
      return await this.command(launch, path.join(record.folder, 'follow-up.log'), minutes, { stopped });
    } finally {
      if (record.stored.group) await session.ports.processes.stopGroup(record.stored.group);
      this.showNewLines(true);
    }
  }

  showNewLines(toEnd = false): void {
    for (const tail of this.tails.values()) tail.showNewLines(toEnd);
  }

  write({ files }: Launch): void {
    for (const [file, text] of Object.entries(files)) this.session.context.files.write(file, text);
  }

  private follow(log: string): void {
    const { logs } = this.record.stored;
    if (!logs.includes(log)) this.record.save({ logs: [...logs, log] });
    const { show } = this.progress;
    if (show && !this.tails.has(log)) this.tails.set(log, new Tail(this.session.ports.workspaces, log, show));
  }

  async command(
    { argv, cwd, env }: Launch,
    log: string,
    minutes: number,
    { isKept = true, check, stopped = () => this.session.stopped() }: CommandOptions = {},
  ): Promise<LaunchExit> {
    const { processes, clock } = this.session.ports;
    const early = stopped();
    if (early) return early;
    if (isKept) this.follow(log);
    const child = await processes.hold(argv, { cwd, env, log });
    try {
      this.record.save({ group: child.id });
    } catch (error) {
      await processes.stopGroup(child.id);
      throw error;
    }
    child.proceed();

    const finished = new AbortController();
    void child.exit.then(() => finished.abort());
    const deadline = clock.now() + minutes * 60_000;
    while (!finished.signal.aborted) {
      const ownExit = await check?.();
      const interruption = stopped() ?? (clock.now() > deadline ? timedOut(minutes) : ownExit);
      if (interruption && !finished.signal.aborted) return interruption;
      await clock.sleep(TICK_MS, finished.signal);
      this.showNewLines();
    }
    const { code, signal } = await child.exit;
    return exited(path.basename(argv[0] ?? ''), code, signal);
  }

  /**
   * Submits a job and watches it. A limit on submitted jobs is waited out, as part of the time in the queue. Even a
   * submission that fails may have left a job, which the record then finds by its tag.
   */
  async submit(launch: Launch, read: SubmissionReader, minutes: number): Promise<LaunchExit> {
    const { session, record, settings } = this;
    const { clock, workspaces } = session.ports;
    const since = clock.now();
    for (let tries = 1; ; tries++) {
      record.save({ group: undefined, submitting: true, inSlurm: true });
      const exit = await this.command(launch, record.answerFile, SUBMIT_MINUTES);
      await record.awaitSubmission();
      const answer = readLog(workspaces, record.answerFile);
      const { value: job, error } = read(answer);
      if (job) return this.watch(job, minutes, since);
      if (exit.verdict === 'passed') return error;
      const isAtLimit = exit.verdict === 'failed' && SUBMIT_LIMIT.test(answer);
      if (!isAtLimit || clock.now() > since + settings['queue-minutes'] * 60_000) return exit;
      if (tries === 1) this.progress.say("Slurm's limit on submitted jobs is reached; waiting");
      await clock.sleep(Math.min(tries * settings['poll-seconds'], LONGEST_RESUBMIT_SECONDS) * 1000, session.signal);
      session.context.files.remove(record.answerFile);
      this.tails.delete(record.answerFile);
    }
  }

  /** Follows a submitted job, which may be one that a killed run left, to its end. */
  async watch({ id, log, outputFolder }: Submission, minutes: number, since: number): Promise<LaunchExit> {
    const { session, record, settings: launch, progress, silence } = this;
    this.outputFolder = outputFolder;
    record.save({ slurmJobId: id });
    this.follow(log);
    const say = (message: string): void => progress.say(message);
    say(`submitted as Slurm job ${id}`);
    const tick = async (job: SlurmJob | undefined): Promise<LaunchExit | undefined> => {
      this.slurmJob = job ?? this.slurmJob;
      this.showNewLines();
      if (job?.state === 'PENDING') await progress.whilePending?.(id);
      if (job?.state !== 'RUNNING') silence.reset();
      return silence.check([treeOf(record), ...(outputFolder ? [outputFolder.path] : [])]);
    };
    const recordedEnd = (): SlurmJob | undefined =>
      parseEndFile(id, readLog(session.ports.workspaces, endFileOf(record)));
    const { exit, hasLeftSlurm } = await watch(session, { id, minutes, launch, since, say, tick, recordedEnd });
    if (hasLeftSlurm) record.save({ inSlurm: false });
    if (exit.verdict === 'passed' || !['FAILED', 'CANCELLED'].includes(exit.slurmState ?? '')) return exit;
    if (await hadPrologFailure(session, this.slurmJob, log)) return prologFailed(id);
    if (exit.verdict === 'cancelled') return exit;

    // Slurm creates the log before the job starts. If there is none, the node uses a different file system.
    for (let polls = 0; !session.context.files.exists(log); polls++) {
      if (polls === FILE_SYNC_POLLS) return workspaceUnseen(id, record.stored.work);
      await session.ports.clock.sleep(launch['poll-seconds'] * 1000, session.signal);
    }
    return exit;
  }
}
