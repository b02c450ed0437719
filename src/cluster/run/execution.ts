import path from 'node:path';
import type { Settings } from '../../project/settings/settings.schema.ts';
import { JSON_FLAGS, srtctlSubmissions } from '../drivers/srtctl.ts';
import { exited, notStarted, timedOut, workspaceUnseen, type LaunchExit } from '../launch/exits.ts';
import { logOf, type Launch } from '../launch/launch.ts';
import { sbatchJobId } from '../slurm/sbatch.ts';
import type { LaunchRecord } from './launch-record.ts';
import { readLog, Tail } from './logs.ts';
import type { RunSession } from './session.ts';
import { watch } from './watch-slurm.ts';

const TICK_MS = 200;
const SETUP_MINUTES = 30;
const SUBMIT_MINUTES = 10;
/** How many polls a shared file system gets to show what a node has written. */
export const FILE_SYNC_POLLS = 6;

export interface ProgressSink {
  /** Progress, in a few words. */
  say(news: string): void;
  /** Gets the log's lines as they come, if anyone follows it. */
  show?: (line: string) => void;
}

/** Carries out one launch under a record. Whatever it returns, the record's owner halts what may still run. */
export class Execution {
  /** srt-slurm's log folder, which holds its results. */
  outputFolder?: string;
  private readonly tails: Tail[] = [];

  constructor(
    private readonly session: RunSession,
    private readonly record: LaunchRecord,
    private readonly settings: Settings['launch'],
    private readonly progress: ProgressSink,
  ) {}

  async process(launch: Launch, minutes: number): Promise<LaunchExit> {
    this.write(launch);
    return this.command(launch, logOf(this.record), minutes);
  }

  async sbatch(launch: Launch, minutes: number): Promise<LaunchExit> {
    this.write(launch);
    const { exit: submission, output } = await this.submit(launch);
    const id = sbatchJobId(output);
    if (id === undefined) return submission.verdict === 'passed' ? notStarted('sbatch printed no job id') : submission;
    return this.watch(id, logOf(this.record), minutes);
  }

  async srtctl(launch: Launch, minutes: number): Promise<LaunchExit> {
    this.progress.say('installing srt-slurm');
    // First, since `make setup` asks questions where it finds no srtslurm.yaml.
    this.write(launch);
    for (const argv of launch.setup) {
      const exit = await this.command({ ...launch, argv }, path.join(this.record.folder, 'setup.log'), SETUP_MINUTES);
      if (exit.verdict !== 'passed') return exit;
    }
    const help = path.join(this.record.folder, 'help.txt');
    await this.command({ ...launch, argv: [...launch.argv.slice(0, 2), '--help'] }, help, SUBMIT_MINUTES, false);
    const offered = readLog(this.session.ports.workspaces, help);
    const argv = [...launch.argv, ...JSON_FLAGS.filter((flag) => offered.includes(flag))];

    const { exit: submission, output } = await this.submit({ ...launch, argv });
    const [job, ...others] = srtctlSubmissions(output, launch.cwd);
    if (submission.verdict !== 'passed') return submission;
    if (!job) return notStarted('srtctl printed no job id');
    if (others.length > 0) return notStarted('the recipe is several Slurm jobs; choose one variant in CONFIG_FILE');
    this.outputFolder = job.logs;
    return this.watch(job.id, path.join(job.logs, `sweep_${job.id}.log`), minutes);
  }

  /** Runs a command here once the launch has been halted, and ends whatever that leaves running. */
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

  /** Shows what the logs have gained. */
  showNewLines(toEnd = false): void {
    for (const tail of this.tails) tail.showNewLines(toEnd);
  }

  private write({ files }: Launch): void {
    for (const [file, text] of Object.entries(files)) this.session.context.files.write(file, text);
  }

  private follow(log: string): void {
    const { logs } = this.record.stored;
    if (logs.includes(log)) return;
    this.record.save({ logs: [...logs, log] });
    if (this.progress.show) this.tails.push(new Tail(this.session.ports.workspaces, log, this.progress.show));
  }

  private async command({ argv, cwd, env }: Launch, log: string, minutes: number, isKept = true): Promise<LaunchExit> {
    const { processes, clock } = this.session.ports;
    const early = this.session.stopped();
    if (early) return early;
    if (isKept) this.follow(log);
    const held = await processes.hold(argv, { cwd, env, log });
    try {
      this.record.save({ group: held.id });
    } catch (error) {
      await processes.stopGroup(held.id);
      throw error;
    }
    held.proceed();

    const over = new AbortController();
    void held.exit.then(() => over.abort());
    const deadline = clock.now() + minutes * 60_000;
    while (!over.signal.aborted) {
      const cut = this.session.stopped() ?? (clock.now() > deadline ? timedOut(minutes) : undefined);
      if (cut) return cut;
      await clock.sleep(TICK_MS, over.signal);
      this.showNewLines();
    }
    const { code, signal } = await held.exit;
    return exited(path.basename(argv[0] ?? ''), code, signal);
  }

  /** Even a submission that fails may have left a job, which the record then finds by its tag. */
  private async submit(launch: Launch): Promise<{ exit: LaunchExit; output: string }> {
    const log = path.join(this.record.folder, 'answer.log');
    this.record.save({ group: undefined, submitting: true, inSlurm: true });
    const exit = await this.command(launch, log, SUBMIT_MINUTES);
    return { exit, output: readLog(this.session.ports.workspaces, log) };
  }

  private async watch(id: string, log: string, minutes: number): Promise<LaunchExit> {
    const { session, record, settings: launch } = this;
    record.save({ slurmJobId: id });
    this.follow(log);
    const say = (news: string): void => this.progress.say(news);
    say(`submitted as Slurm job ${id}`);
    const { exit, hasLeftSlurm } = await watch(session, { id, minutes, launch, say, tick: () => this.showNewLines() });
    if (hasLeftSlurm) record.save({ inSlurm: false });
    if (exit.verdict !== 'failed' || exit.slurmState !== 'FAILED') return exit;

    // Slurm creates the log before the job starts, so a node that ran it and left none has another file system.
    for (let polls = 0; !session.context.files.exists(log); polls++) {
      if (polls === FILE_SYNC_POLLS) return workspaceUnseen(id, record.stored.work);
      await session.ports.clock.sleep(launch['poll-seconds'] * 1000, session.signal);
    }
    return exit;
  }
}
