import path from 'node:path';
import { ARTIFACTS_FOLDER, type Outcome } from '#schemas/results/outcome.schema.ts';
import type { Bilingual } from '../../core/diagnostic.ts';
import { joinTexts } from '../../core/wording.ts';
import { jobFile } from '../../results/commands/collect.ts';
import { judgeJob, type JobVerdict } from '../../results/judging/job.ts';
import { causeOf } from '../../results/triage/causes.ts';
import { errorInLogs, triage } from '../../results/triage/triage.ts';
import { driverOf } from '../drivers/table.ts';
import type { LaunchExit } from '../launch/exits.ts';
import { workspaceOf, type Assignment } from '../launch/launch.ts';
import { resultScriptMustPass } from '../launch/result-script.ts';
import { FILE_SYNC_POLLS, type Execution } from './execution.ts';
import { findOutputs, keepOthers, KEPT_FOLDER, noOutputs, type JobOutputs } from './job-outputs.ts';
import { runResultScript } from './result-script.ts';
import type { RunSession } from './session.ts';
import { keepSideArtifacts } from './side-artifacts.ts';

export type JobEnd = Pick<
  Outcome,
  'verdict' | 'reason' | 'cancelledInSlurm' | 'cause' | 'files' | 'artifacts' | 'warnings'
>;

interface KeptResults {
  files: string[];
  verdict?: JobVerdict;
  scriptFailures: Bilingual[];
}

/** Copies what a launch has left into `folder`, the job's results folder, and judges it. */
export class Conclusion {
  /** `before` lists the workspace as it was just after the copy. It is absent if the copy did not finish. */
  constructor(
    private readonly session: RunSession,
    private readonly assignment: Assignment,
    private readonly execution: Execution,
    private readonly folder: string,
    private readonly before: Map<string, string> | undefined,
  ) {}

  private outputs(): JobOutputs {
    const { before, execution, assignment } = this;
    if (!before) return noOutputs();
    const workspace = workspaceOf(execution.record, assignment.plan);
    return findOutputs(this.session, assignment, { workspace, before, outputFolder: execution.outputFolder });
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

  private copyResults({ results }: JobOutputs): void {
    for (const [name, file] of results) this.session.context.files.copy(file, path.join(this.folder, name));
  }

  /** Saves the results and logs of a job that Slurm has not yet ended. Returns the results' names. */
  keepSoFar(): string[] {
    const outputs = this.outputs();
    this.copyResults(outputs);
    keepOthers(this.session, this.assignment, outputs, this.folder);
    return [...outputs.results.keys()].sort();
  }

  /** Copies the results out of the workspace first, so that the team's result script can't destroy them. */
  private async keepResults(exit: LaunchExit): Promise<KeptResults> {
    const { session, assignment, folder } = this;
    const { outputs, verdict } = await this.awaitResults(exit);
    this.copyResults(outputs);
    const withRows = new Set(verdict?.measurements.flatMap(({ row, file }) => (row && file !== undefined ? file : [])));
    const script = await runResultScript(session, assignment, this.execution, folder, [...withRows]);
    const files = [...outputs.results.keys(), ...script.files].sort();
    const kept = new Map(files.map((name) => [name, path.join(folder, name)]));
    return { files, verdict: script.files.length > 0 ? this.judge(kept) : verdict, scriptFailures: script.failures };
  }

  async conclude(exit: LaunchExit): Promise<JobEnd> {
    const { session, assignment, folder } = this;
    const { settings } = assignment.plan;
    const log = this.execution.record.logText();
    const { files, verdict, scriptFailures } = await this.keepResults(exit);

    const outputs = this.outputs();
    for (const name of [KEPT_FOLDER, ARTIFACTS_FOLDER]) session.context.files.remove(path.join(folder, name));
    const otherLogs = keepOthers(session, assignment, outputs, folder);
    const side = keepSideArtifacts(session, assignment, outputs, folder);
    const warnings = [...scriptFailures, ...side.warnings];
    const resultWarnings = verdict?.measurements.flatMap((measurement) => measurement.warnings ?? []) ?? [];
    for (const { en } of [...resultWarnings, ...warnings]) session.context.log.warning(en);
    const kept = {
      files,
      ...(side.names.length > 0 && { artifacts: side.names }),
      ...(warnings.length > 0 && { warnings }),
    };

    if (exit.verdict === 'cancelled') {
      const cancelledInSlurm = exit.slurmState === 'CANCELLED' || undefined;
      return { verdict: 'cancelled', reason: exit.reason, cancelledInSlurm, ...kept };
    }
    if (exit.verdict !== 'passed') {
      const { reason, slurmState, blocker } = exit;
      const cause = blocker ? causeOf(blocker, reason.en) : triage({ log, otherLogs, slurmState, reason }, settings);
      return { verdict: 'failed', reason, cause, ...kept };
    }
    if (verdict?.failure) {
      // Many launchers exit 0 after their server has died.
      const isMissing = verdict.failure.cause.id === 'bad-results';
      const cause = (isMissing && errorInLogs({ log, otherLogs }, settings)) || verdict.failure.cause;
      return { verdict: 'failed', ...verdict.failure, cause, ...kept };
    }
    if (scriptFailures.length === 0 || !(resultScriptMustPass(assignment.plan) || assignment.job.row['require-power']))
      return { verdict: 'passed', ...kept };
    const failure = { reason: joinTexts(scriptFailures), cause: causeOf('result-script', '') };
    return { ...(session.interrupted() ?? { verdict: 'failed', ...failure }), ...kept };
  }
}
