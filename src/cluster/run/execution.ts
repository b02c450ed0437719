import path from 'node:path';
import type { Settings } from '../../project/settings/settings.schema.ts';
import type { SubmissionReader } from '../drivers/driver.ts';
import { exited, timedOut, workspaceUnseen, type LaunchExit } from '../launch/exits.ts';
import { logOf, type Launch } from '../launch/launch.ts';
import { sbatchSubmission } from '../slurm/sbatch.ts';
import type { OutputFolder } from './job-outputs.ts';
import type { LaunchRecord } from './launch-record.ts';
import { readLog, Tail } from './logs.ts';
import type { RunSession } from './session.ts';
import { watch } from './watch-slurm.ts';

const TICK_MS = 200;
const SUBMIT_MINUTES = 10;
/** How many polls to wait for a shared file system to show what a node has written. */
export const FILE_SYNC_POLLS = 6;

export interface ProgressSink {
  /** Progress, in a few words. */
  say(message: string): void;
  /** Receives each new line of the log. Absent if the log is not followed. */
  show?: (line: string) => void;
}

/** The steps from which a driver builds one launch. The record's owner stops any process that is left afterwards. */
export class Execution {
  outputFolder?: OutputFolder;
  private readonly tails: Tail[] = [];

  constructor(
    private readonly session: RunSession,
    readonly record: LaunchRecord,
    private readonly settings: Settings['launch'],
    readonly progress: ProgressSink,
  ) {}

  async process(launch: Launch, minutes: number): Promise<LaunchExit> {
    this.write(launch);
    return this.command(launch, logOf(this.record), minutes);
  }

  async sbatch(launch: Launch, minutes: number): Promise<LaunchExit> {
    this.write(launch);
    return this.submit(launch, sbatchSubmission(this.record), minutes);
  }

  /** What a short command prints, which is left out of the job's log. */
  async outputOf(launch: Launch): Promise<string> {
    const log = path.join(this.record.folder, 'output.txt');
    await this.command(launch, log, SUBMIT_MINUTES, false);
    return readLog(this.session.ports.workspaces, log);
  }

  /** Runs a local command after the launch has been stopped, and ends any process that the command leaves. */
  async followUp(launch: Launch, minutes: number): Promise<LaunchExit> {
    const { record, session } = this;
    record.save({ group: undefined, submitting: false });
    try {
      return await this.command(launch, path.join(record.folder, 'follow-up.log'), minutes);
    } finally {
      if (record.stored.group) await session.ports.processes.stopGroup(record.stored.group);
      this.showNewLines(true);
    }
  }

  showNewLines(toEnd = false): void {
    for (const tail of this.tails) tail.showNewLines(toEnd);
  }

  write({ files }: Launch): void {
    for (const [file, text] of Object.entries(files)) this.session.context.files.write(file, text);
  }

  private follow(log: string): void {
    const { logs } = this.record.stored;
    if (logs.includes(log)) return;
    this.record.save({ logs: [...logs, log] });
    if (this.progress.show) this.tails.push(new Tail(this.session.ports.workspaces, log, this.progress.show));
  }

  async command({ argv, cwd, env }: Launch, log: string, minutes: number, isKept = true): Promise<LaunchExit> {
    const { processes, clock } = this.session.ports;
    const stopped = this.session.stopped();
    if (stopped) return stopped;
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
      const interruption = this.session.stopped() ?? (clock.now() > deadline ? timedOut(minutes) : undefined);
      if (interruption) return interruption;
      await clock.sleep(TICK_MS, finished.signal);
      this.showNewLines();
    }
    const { code, signal } = await child.exit;
    return exited(path.basename(argv[0] ?? ''), code, signal);
  }

  /** Even a submission that fails may have left a job, which the record then finds by its tag. */
  async submit(launch: Launch, read: SubmissionReader, minutes: number): Promise<LaunchExit> {
    const log = path.join(this.record.folder, 'answer.log');
    this.record.save({ group: undefined, submitting: true, inSlurm: true });
    const exit = await this.command(launch, log, SUBMIT_MINUTES);
    const { value: job, error } = read(readLog(this.session.ports.workspaces, log));
    if (!job) return exit.verdict === 'passed' ? error : exit;
    this.outputFolder = job.outputFolder;
    return this.watch(job.id, job.log, minutes);
  }

  async watch(id: string, log: string, minutes: number): Promise<LaunchExit> {
    const { session, record, settings: launch } = this;
    record.save({ slurmJobId: id });
    this.follow(log);
    const say = (message: string): void => this.progress.say(message);
    say(`submitted as Slurm job ${id}`);
    const { exit, hasLeftSlurm } = await watch(session, { id, minutes, launch, say, tick: () => this.showNewLines() });
    if (hasLeftSlurm) record.save({ inSlurm: false });
    if (exit.verdict !== 'failed' || exit.slurmState !== 'FAILED') return exit;

    // Slurm creates the log before the job starts. If there is none, the node uses a different file system.
    for (let polls = 0; !session.context.files.exists(log); polls++) {
      if (polls === FILE_SYNC_POLLS) return workspaceUnseen(id, record.stored.work);
      await session.ports.clock.sleep(launch['poll-seconds'] * 1000, session.signal);
    }
    return exit;
  }
}
