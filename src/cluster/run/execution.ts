import path from 'node:path';
import type { Settings } from '../../project/settings/settings.schema.ts';
import { JSON_FLAGS, srtctlSubmissions } from '../drivers/srtctl.ts';
import { exited, notStarted, timedOut, workspaceUnseen, type Ending } from '../launch/exits.ts';
import { logOf, type Launch } from '../launch/launch.ts';
import { sbatchJobId } from '../slurm/sbatch.ts';
import type { Claim } from './launch-record.ts';
import { readLog, Tail } from './logs.ts';
import type { Session } from './session.ts';
import { watch } from './watch-slurm.ts';

const TICK_MS = 200;
const SETUP_MINUTES = 30;
const SUBMIT_MINUTES = 10;
/** How many polls a shared file system gets to show what a node has written. */
export const SETTLE_POLLS = 6;

export interface Audience {
  /** Progress, in a few words. */
  say(news: string): void;
  /** Gets the log's lines as they come, if anyone follows it. */
  show?: (line: string) => void;
}

/** Carries out one launch under a claim. Whatever it returns, the claim's owner halts what may still run. */
export class Execution {
  /** srt-slurm's log folder, which holds its results. */
  outputs?: string;
  private readonly tails: Tail[] = [];

  constructor(
    private readonly session: Session,
    private readonly claim: Claim,
    private readonly settings: Settings['launch'],
    private readonly audience: Audience,
  ) {}

  async process(launch: Launch, minutes: number): Promise<Ending> {
    this.write(launch);
    return this.command(launch, logOf(this.claim), minutes);
  }

  async sbatch(launch: Launch, minutes: number): Promise<Ending> {
    this.write(launch);
    const { ending: submission, output } = await this.submit(launch);
    const id = sbatchJobId(output);
    if (id === undefined) return submission.verdict === 'passed' ? notStarted('sbatch printed no job id') : submission;
    return this.watch(id, logOf(this.claim), minutes);
  }

  async srtctl(launch: Launch, minutes: number): Promise<Ending> {
    this.audience.say('installing srt-slurm');
    // First, since `make setup` asks questions where it finds no srtslurm.yaml.
    this.write(launch);
    for (const argv of launch.setup) {
      const ending = await this.command({ ...launch, argv }, path.join(this.claim.folder, 'setup.log'), SETUP_MINUTES);
      if (ending.verdict !== 'passed') return ending;
    }
    const help = path.join(this.claim.folder, 'help.txt');
    await this.command({ ...launch, argv: [...launch.argv.slice(0, 2), '--help'] }, help, SUBMIT_MINUTES, false);
    const offered = readLog(this.session.ports.workspaces, help);
    const argv = [...launch.argv, ...JSON_FLAGS.filter((flag) => offered.includes(flag))];

    const { ending: submission, output } = await this.submit({ ...launch, argv });
    const [job, ...others] = srtctlSubmissions(output, launch.cwd);
    if (submission.verdict !== 'passed') return submission;
    if (!job) return notStarted('srtctl printed no job id');
    if (others.length > 0) return notStarted('the recipe is several Slurm jobs; choose one variant in CONFIG_FILE');
    this.outputs = job.logs;
    return this.watch(job.id, path.join(job.logs, `sweep_${job.id}.log`), minutes);
  }

  /** Runs a command here once the launch has been halted, and ends whatever that leaves running. */
  async followUp(launch: Launch, minutes: number): Promise<Ending> {
    const { claim, session } = this;
    claim.save({ group: undefined, submitting: false });
    try {
      return await this.command(launch, path.join(claim.folder, 'follow-up.log'), minutes);
    } finally {
      if (claim.record.group) await session.ports.processes.stopGroup(claim.record.group);
      this.pump(true);
    }
  }

  /** Shows what the logs have gained. */
  pump(toEnd = false): void {
    for (const tail of this.tails) tail.pump(toEnd);
  }

  private write({ files }: Launch): void {
    for (const [file, text] of Object.entries(files)) this.session.context.files.write(file, text);
  }

  private follow(log: string): void {
    const { logs } = this.claim.record;
    if (logs.includes(log)) return;
    this.claim.save({ logs: [...logs, log] });
    if (this.audience.show) this.tails.push(new Tail(this.session.ports.workspaces, log, this.audience.show));
  }

  private async command({ argv, cwd, env }: Launch, log: string, minutes: number, isKept = true): Promise<Ending> {
    const { processes, timer } = this.session.ports;
    const early = this.session.stopped();
    if (early) return early;
    if (isKept) this.follow(log);
    const held = await processes.hold(argv, { cwd, env, log });
    try {
      this.claim.save({ group: held.id });
    } catch (error) {
      await processes.stopGroup(held.id);
      throw error;
    }
    held.proceed();

    const over = new AbortController();
    void held.exit.then(() => over.abort());
    const deadline = timer.now() + minutes * 60_000;
    while (!over.signal.aborted) {
      const cut = this.session.stopped() ?? (timer.now() > deadline ? timedOut(minutes) : undefined);
      if (cut) return cut;
      await timer.sleep(TICK_MS, over.signal);
      this.pump();
    }
    const { code, signal } = await held.exit;
    return exited(path.basename(argv[0] ?? ''), code, signal);
  }

  /** Even a submission that fails may have left a job, which the claim then finds by its tag. */
  private async submit(launch: Launch): Promise<{ ending: Ending; output: string }> {
    const log = path.join(this.claim.folder, 'answer.log');
    this.claim.save({ group: undefined, submitting: true, inSlurm: true });
    const ending = await this.command(launch, log, SUBMIT_MINUTES);
    return { ending, output: readLog(this.session.ports.workspaces, log) };
  }

  private async watch(id: string, log: string, minutes: number): Promise<Ending> {
    const { session, claim, settings: launch } = this;
    claim.save({ slurmJobId: id });
    this.follow(log);
    const say = (news: string): void => this.audience.say(news);
    say(`submitted as Slurm job ${id}`);
    const { ending, left } = await watch(session, { id, minutes, launch, say, tick: () => this.pump() });
    if (left) claim.save({ inSlurm: false });
    if (ending.verdict !== 'failed' || ending.slurmState !== 'FAILED') return ending;

    // Slurm creates the log before the job starts, so a node that ran it and left none has another file system.
    for (let polls = 0; !session.context.files.exists(log); polls++) {
      if (polls === SETTLE_POLLS) return workspaceUnseen(id, claim.record.work);
      await session.ports.timer.sleep(launch['poll-seconds'] * 1000, session.signal);
    }
    return ending;
  }
}
