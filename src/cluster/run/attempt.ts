import path from 'node:path';
import { greatest } from 'd3-array';
import type { Outcome } from '#schemas/results/outcome.schema.ts';
import { asFailure, InputError } from '../../core/failures.ts';
import { parseJson, toJson } from '../../core/json.ts';
import type { Plan } from '../../plan/plan.schema.ts';
import { openPlan } from '../../plan/read.ts';
import { isResultFile } from '../../results/rows/result-files.ts';
import type { Submission } from '../drivers/driver.ts';
import { driverOf } from '../drivers/table.ts';
import { redactor } from '../launch/environment.ts';
import { notStarted, PASSED, STOPS, type LaunchExit } from '../launch/exits.ts';
import { treeOf, workspaceOf, type Assignment, type LaunchDir } from '../launch/launch.ts';
import { Conclusion, type JobEnd } from './conclusion.ts';
import { Execution, type ProgressSink } from './execution.ts';
import type { LaunchRecord } from './launch-record.ts';
import { namesIn } from './node-health.ts';
import type { RunSession } from './session.ts';
import { sourcedEnvironment } from './sourced.ts';

export type LaunchEnd = JobEnd & Pick<Outcome, 'slurmJobId' | 'nodes' | 'queueSeconds' | 'runSeconds'>;

/** Stores how a launch has ended. It may be called twice; the second call knows more. */
export type EndSink = (end: LaunchEnd) => Promise<Outcome>;

/** With these two files in its folder, another process can conclude a launch. */
const planFileOf = ({ folder }: LaunchDir): string => path.join(folder, 'plan.json');
const listingFileOf = ({ folder }: LaunchDir): string => path.join(folder, 'before.json');

/** The plan of a launch, with its job alone. Undefined if its workspace never was complete, or has been removed. */
export const storedPlan = ({ context }: RunSession, dir: LaunchDir): Plan | undefined =>
  context.files.exists(planFileOf(dir)) ? openPlan(context, planFileOf(dir)) : undefined;

/** One launch of a job, from copying its workspace to its verdict. `folder` is the job's results folder. */
export class LaunchAttempt {
  private readonly execution: Execution;
  private readonly startedAt: number;

  constructor(
    private readonly session: RunSession,
    private readonly assignment: Assignment,
    private readonly record: LaunchRecord,
    private readonly folder: string,
    progress: ProgressSink,
  ) {
    const { launch } = assignment.plan.settings;
    const redact = redactor(assignment.host, launch.secrets);
    const { show } = progress;
    this.startedAt = session.ports.clock.now();
    this.execution = new Execution(session, record, launch, {
      ...progress,
      show: show && ((line) => show(redact(line))),
    });
  }

  /** Starts the job in its own copy of the snapshot, and waits for it. */
  async start(snapshot: string): Promise<LaunchExit> {
    const { session, assignment, record, execution } = this;
    const { plan, job, target } = assignment;
    const { workspaces } = session.ports;
    const isOldResult = (file: string): boolean => isResultFile(job, path.posix.relative(plan.root, file));
    await workspaces.copy(snapshot, treeOf(record), isOldResult, session.signal);
    const stopped = session.stopped();
    if (stopped) return stopped;
    session.context.files.write(listingFileOf(record), JSON.stringify([...workspaces.list(workspaceOf(record, plan))]));
    session.context.files.write(planFileOf(record), toJson({ ...plan, jobs: [job], canary: null, shards: [] }));

    const { value: env, error: exit } = await sourcedEnvironment(session, assignment, execution);
    const driver = driverOf(target);
    return env ? driver.execute(execution, driver.launch(assignment, record, env), assignment) : exit;
  }

  /** Takes over from a killed run. Its Slurm job is watched to its end if `isAwaited`, and is cancelled otherwise. */
  async resume(submission: Submission | undefined, isAwaited: boolean): Promise<LaunchExit> {
    const { record, execution } = this;
    execution.outputFolder = submission?.outputFolder;
    if (record.stored.hasPassed) return PASSED;
    if (!submission || !isAwaited) return { verdict: 'cancelled', reason: STOPS.killed };
    record.save({ owner: this.session.ports.processes.self });
    return execution.watch(submission, this.assignment.job.timeLimitMinutes, this.startedAt);
  }

  /** Waits for `start` or `resume`, and saves what the job has left. The workspace is removed only if that works. */
  async finish(launching: Promise<LaunchExit>, store: EndSink): Promise<Outcome> {
    const { record } = this;
    const outcome = await launching
      .catch((error: unknown) => notStarted(asFailure(error).message))
      .then((exit) => this.save(exit, store))
      .catch(async (error: unknown) => {
        await record.stop();
        throw new InputError(`${asFailure(error).message}; ${record.retain()}`);
      });
    await record.close();
    return outcome;
  }

  private async save(exit: LaunchExit, store: EndSink): Promise<Outcome> {
    const { session, assignment, record, execution } = this;
    const listing = session.context.files.read(listingFileOf(record));
    const before = listing && new Map(parseJson(listingFileOf(record), listing) as [string, string][]);
    const conclusion = new Conclusion(session, assignment, execution, this.folder, before);
    if (exit.verdict === 'passed') record.save({ hasPassed: true });

    // Slurm may take 30 s to end a job, and a runner kills a cancelled step after 10 s.
    if ((await record.halt()) !== undefined && exit.verdict !== 'passed') {
      record.save({ isCancelled: true });
      const files = conclusion.keepSoFar();
      record.saveLogs();
      await store({ verdict: exit.verdict, reason: exit.reason, files, ...(await this.usage()) });
    }
    await record.stop();
    execution.showNewLines(true);
    const end = await conclusion.conclude(exit);
    record.saveLogs();
    return store({ ...end, ...(await this.usage()) });
  }

  /** From the launch's Slurm job, or the longest that its launcher has submitted, or else its process. */
  private async usage(): Promise<Omit<LaunchEnd, keyof JobEnd>> {
    const { execution, record } = this;
    const { slurmJobId } = record.stored;
    // Earlier launches on this runner gave their jobs the same name.
    const since = Math.floor((record.stored.openedAt ?? 0) / 1000);
    const listed = record.slurmJobs.filter(({ submittedAt = 0 }) => submittedAt >= since);
    const job = greatest(
      [...listed, ...(execution.slurmJob ? [execution.slurmJob] : [])],
      (one) => one.runSeconds ?? 0,
    );
    if (!job) return { slurmJobId, runSeconds: execution.processSeconds };
    const { nodeList, submittedAt, startedAt, runSeconds } = job;
    const queueSeconds = nodeList && submittedAt && startedAt ? startedAt - submittedAt : undefined;
    return { slurmJobId, nodes: await namesIn(this.session, [nodeList]), queueSeconds, runSeconds };
  }
}
