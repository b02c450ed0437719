import path from 'node:path';
import { ARTIFACTS_FOLDER, LOG_FILE, type Outcome } from '#schemas/results/outcome.schema.ts';
import type { Bilingual } from '../../core/diagnostic.ts';
import { asFailure } from '../../core/failures.ts';
import { OWN_FOLDER } from '../../core/names.ts';
import { joinTexts } from '../../core/wording.ts';
import { jobFile } from '../../results/commands/collect.ts';
import { judgeJob, type JobVerdict } from '../../results/judging/job.ts';
import { isResultFile } from '../../results/rows/result-files.ts';
import { causeOf } from '../../results/triage/causes.ts';
import { triage } from '../../results/triage/triage.ts';
import { driverOf } from '../drivers/table.ts';
import { redactor } from '../launch/environment.ts';
import { notStarted, type LaunchExit } from '../launch/exits.ts';
import { treeOf, workspaceOf, type Assignment } from '../launch/launch.ts';
import { resultScriptMustPass } from '../launch/result-script.ts';
import { Execution, FILE_SYNC_POLLS, type ProgressSink } from './execution.ts';
import { findOutputs, keepOthers, KEPT_FOLDER, noOutputs, type JobOutputs } from './job-outputs.ts';
import { LaunchRecord } from './launch-record.ts';
import { runResultScript } from './result-script.ts';
import type { RunSession } from './session.ts';
import { keepSideArtifacts } from './side-artifacts.ts';
import { sourcedEnvironment } from './sourced.ts';

export type JobEnd = Pick<Outcome, 'verdict' | 'reason' | 'cause' | 'slurmJobId' | 'files' | 'artifacts' | 'warnings'>;

interface KeptResults {
  files: string[];
  verdict?: JobVerdict;
  scriptFailures: Bilingual[];
}

/** One launch of a job, from copying its workspace to its verdict. `folder` is the job's results folder. */
export class LaunchAttempt {
  private readonly record: LaunchRecord;
  private readonly execution: Execution;
  private before?: Map<string, string>;

  constructor(
    private readonly session: RunSession,
    private readonly assignment: Assignment,
    private readonly folder: string,
    progress: ProgressSink,
  ) {
    const { launch } = assignment.plan.settings;
    const redact = redactor(assignment.host, launch.secrets);
    const { show } = progress;
    this.record = LaunchRecord.open(session, { log: path.join(folder, LOG_FILE), secrets: launch.secrets });
    this.execution = new Execution(session, this.record, launch, {
      say: (news) => progress.say(news),
      show: show && ((line) => show(redact(line))),
    });
  }

  async run(): Promise<JobEnd> {
    try {
      const exit = await this.start().catch((error: unknown) => notStarted(asFailure(error).message));
      await this.record.stop();
      this.execution.showNewLines(true);
      return { slurmJobId: this.record.stored.slurmJobId, ...(await this.conclude(exit)) };
    } finally {
      await this.record.close();
    }
  }

  private async start(): Promise<LaunchExit> {
    const { session, assignment, record, execution } = this;
    const { plan, job, target } = assignment;
    const { root } = session.context.git;
    const results = path.relative(root, path.dirname(this.folder));
    const leavesOut = (file: string): boolean =>
      path.basename(file) === OWN_FOLDER || file === results || isResultFile(job, path.posix.relative(plan.root, file));
    await session.ports.workspaces.copy(root, treeOf(record), leavesOut);
    this.before = session.ports.workspaces.list(workspaceOf(record, plan));

    const { value: env, error: exit } = await sourcedEnvironment(session, assignment, execution);
    const driver = driverOf(target);
    return env ? driver.execute(execution, driver.launch(assignment, record, env), assignment) : exit;
  }

  private outputs(): JobOutputs {
    const { before, record, assignment } = this;
    if (!before) return noOutputs();
    const workspace = workspaceOf(record, assignment.plan);
    return findOutputs(this.session, assignment, { workspace, before, outputFolder: this.execution.outputFolder });
  }

  private judge(results: JobOutputs['results']): JobVerdict {
    const found = [...results].map(([name, file]) => jobFile(this.session.context.files, name, file));
    return judgeJob(this.assignment.job, found, this.assignment.plan.settings);
  }

  /** A shared file system may show a node's last writes only a moment later. */
  private async awaitResults(exit: LaunchExit): Promise<{ outputs: JobOutputs; verdict?: JobVerdict }> {
    const { session, assignment } = this;
    const mostPolls = exit.verdict === 'passed' && driverOf(assignment.target).usesSlurm ? FILE_SYNC_POLLS : 0;
    for (let polls = 0; ; polls++) {
      const outputs = this.outputs();
      if (exit.verdict === 'cancelled') return { outputs };
      const verdict = this.judge(outputs.results);
      if (verdict.failure?.cause.id !== 'bad-results' || polls >= mostPolls) return { outputs, verdict };
      await session.ports.clock.sleep(assignment.plan.settings.launch['poll-seconds'] * 1000, session.signal);
    }
  }

  /** Copies the results out of the workspace first, so that the team's result script can't destroy them. */
  private async keepResults(exit: LaunchExit): Promise<KeptResults> {
    const { session, assignment, folder } = this;
    const { outputs, verdict } = await this.awaitResults(exit);
    for (const [name, file] of outputs.results) session.context.files.copy(file, path.join(folder, name));
    const withRows = new Set(verdict?.measurements.flatMap(({ row, file }) => (row && file !== undefined ? file : [])));
    const script = await runResultScript(session, assignment, this.execution, folder, [...withRows]);
    const files = [...outputs.results.keys(), ...script.files].sort();
    const kept = new Map(files.map((name) => [name, path.join(folder, name)]));
    return { files, verdict: script.files.length > 0 ? this.judge(kept) : verdict, scriptFailures: script.failures };
  }

  private failureOf(exit: Exclude<LaunchExit, { verdict: 'passed' }>, log: string): Pick<JobEnd, 'reason' | 'cause'> {
    const { verdict, reason, slurmState, blocker } = exit;
    if (verdict === 'cancelled') return { reason };
    const { settings } = this.assignment.plan;
    return { reason, cause: blocker ? causeOf(blocker, reason.en) : triage({ log, slurmState, reason }, settings) };
  }

  private async conclude(exit: LaunchExit): Promise<JobEnd> {
    const { session, assignment, folder } = this;
    const launcherLog = exit.verdict === 'failed' ? this.record.logText() : '';
    const { files, verdict, scriptFailures } = await this.keepResults(exit);

    const outputs = this.outputs();
    for (const name of [KEPT_FOLDER, ARTIFACTS_FOLDER]) session.context.files.remove(path.join(folder, name));
    const serverLogs = keepOthers(session, assignment, outputs, folder);
    const side = keepSideArtifacts(session, assignment, outputs, folder);
    const warnings = [...scriptFailures, ...side.warnings];
    const resultWarnings = verdict?.measurements.flatMap((measurement) => measurement.warnings ?? []) ?? [];
    for (const { en } of [...resultWarnings, ...warnings]) session.context.log.warning(en);
    const kept = {
      files,
      ...(side.names.length > 0 && { artifacts: side.names }),
      ...(warnings.length > 0 && { warnings }),
    };

    if (exit.verdict !== 'passed')
      return { verdict: exit.verdict, ...this.failureOf(exit, serverLogs + launcherLog), ...kept };
    if (verdict?.failure) return { verdict: 'failed', ...verdict.failure, ...kept };
    if (scriptFailures.length === 0 || !(resultScriptMustPass(assignment.plan) || assignment.job.row['require-power']))
      return { verdict: 'passed', ...kept };
    const failure = { reason: joinTexts(scriptFailures), cause: causeOf('result-script', '') };
    return { ...(session.stopped() ?? { verdict: 'failed', ...failure }), ...kept };
  }
}
