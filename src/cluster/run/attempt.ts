import path from 'node:path';
import type { Text } from '../../core/diagnostic.ts';
import { jobFile } from '../../results/commands/collect.ts';
import { judgeJob, type Judgement } from '../../results/judging/job.ts';
import { joinTexts } from '../../results/judging/measurement.ts';
import { ARTIFACTS_FOLDER, LOG_FILE, type Cause, type Outcome } from '../../results/outcome.schema.ts';
import { isResultFile } from '../../results/rows/result-files.ts';
import { causeOf } from '../../results/triage/causes.ts';
import { triage } from '../../results/triage/triage.ts';
import { launchOf, runnerNameOf } from '../drivers/drivers.ts';
import { redactor } from '../launch/environment.ts';
import { notStarted, type Ending } from '../launch/exits.ts';
import { treeOf, workspaceOf, type Assignment } from '../launch/launch.ts';
import { resultScriptMustPass } from '../launch/result-script.ts';
import { asValue } from '../slurm/queue.ts';
import { Execution, SETTLE_POLLS, type Audience } from './execution.ts';
import { emptyHarvest, findHarvest, keepOthers, KEPT_FOLDER, type Harvest } from './job-outputs.ts';
import { Claim } from './launch-record.ts';
import { ResultScript } from './result-script.ts';
import { OWN_FOLDER, type Session } from './session.ts';
import { keepSideArtifacts } from './side-artifacts.ts';

export type JobEnd = Pick<Outcome, 'verdict' | 'reason' | 'cause' | 'slurmJobId' | 'files' | 'artifacts' | 'warnings'>;

const WORKSPACE_UNSEEN: Omit<Cause, 'excerpt'> = {
  id: 'workspace-unseen',
  class: 'blocking',
  summary: { en: "The compute nodes can't see the workspace", zh: '计算节点无法访问工作区' },
  step: {
    en: 'An operator must move the checkout to a file system that the nodes mount.',
    zh: '需要运维人员将检出目录移到计算节点已挂载的文件系统上。',
  },
};

/** One launch of a job, from the copy of its workspace to its verdict. `folder` is its own in the results. */
export class Try {
  private readonly claim: Claim;
  private readonly execution: Execution;
  private before?: Map<string, string>;

  constructor(
    private readonly session: Session,
    private readonly assignment: Assignment,
    private readonly folder: string,
    private readonly audience: Audience,
  ) {
    const { launch } = assignment.plan.settings;
    const redact = redactor(assignment.host, launch.secrets);
    const { show } = audience;
    this.claim = Claim.open(session, { log: path.join(folder, LOG_FILE), secrets: launch.secrets });
    this.execution = new Execution(session, this.claim, launch, {
      say: (news) => audience.say(news),
      show: show && ((line) => show(redact(line))),
    });
  }

  async run(): Promise<JobEnd> {
    try {
      const ending = await this.start().catch((error: unknown) => notStarted(asValue(error).message));
      await this.claim.halt();
      this.execution.pump(true);
      return { slurmJobId: this.claim.record.slurmJobId, ...(await this.conclude(ending)) };
    } finally {
      await this.claim.close();
    }
  }

  private async start(): Promise<Ending> {
    const { session, assignment, claim, execution } = this;
    const { plan, job, site } = assignment;
    const { root } = session.context.repository;
    const results = path.relative(root, path.dirname(this.folder));
    const leavesOut = (file: string): boolean =>
      path.basename(file) === OWN_FOLDER || file === results || isResultFile(job, path.posix.relative(plan.root, file));
    await session.ports.workspaces.copy(root, treeOf(claim), leavesOut);
    this.before = session.ports.workspaces.list(workspaceOf(claim, plan));

    const launch = launchOf(assignment, claim);
    if (site.driver === 'srtctl') return execution.srtctl(launch, job.timeLimitMinutes);
    if (site.driver === 'slurm') return execution.sbatch(launch, job.timeLimitMinutes);
    const { 'cancel-by-runner-name': submits, 'queue-minutes': queueMinutes } = plan.settings.launch;
    this.audience.say('started');
    if (submits) claim.save({ runnerName: runnerNameOf(assignment, claim) });
    return execution.process(launch, job.timeLimitMinutes + (submits ? queueMinutes : 0));
  }

  private harvest(): Harvest {
    const { before, claim, assignment } = this;
    if (!before) return emptyHarvest();
    const workspace = workspaceOf(claim, assignment.plan);
    return findHarvest(this.session, assignment, { workspace, before, outputs: this.execution.outputs });
  }

  private judge(results: Harvest['results']): Judgement {
    const found = [...results].map(([name, file]) => jobFile(this.session.context.files, name, file));
    return judgeJob(this.assignment.job, found, this.assignment.plan.settings);
  }

  /** A shared file system may show a node's last writes only a moment later. */
  private async awaitResults(ending: Ending): Promise<{ harvest: Harvest; judgement?: Judgement }> {
    const { session, assignment } = this;
    const patience = ending.verdict === 'passed' && assignment.site.driver !== 'process' ? SETTLE_POLLS : 0;
    for (let polls = 0; ; polls++) {
      const harvest = this.harvest();
      if (ending.verdict === 'cancelled') return { harvest };
      const judgement = this.judge(harvest.results);
      if (judgement.failure?.cause.id !== 'bad-results' || polls >= patience) return { harvest, judgement };
      await session.ports.timer.sleep(assignment.plan.settings.launch['poll-seconds'] * 1000, session.signal);
    }
  }

  /** Copies the results out of the workspace first, so that nothing that the team's script does can lose them. */
  private async keepResults(
    ending: Ending,
  ): Promise<{ files: string[]; judgement?: Judgement; scriptFailures: Text[] }> {
    const { session, assignment, folder } = this;
    const { harvest, judgement } = await this.awaitResults(ending);
    for (const [name, file] of harvest.results) session.context.files.copy(file, path.join(folder, name));
    const withRows = new Set(
      judgement?.measurements.flatMap(({ row, file }) => (row && file !== undefined ? file : [])),
    );
    const script = await new ResultScript(session, assignment, this.claim, this.execution, folder).run([...withRows]);
    const files = [...harvest.results.keys(), ...script.files].sort();
    const kept = new Map(files.map((name) => [name, path.join(folder, name)]));
    return {
      files,
      judgement: script.files.length > 0 ? this.judge(kept) : judgement,
      scriptFailures: script.failures,
    };
  }

  private failureOf(
    ending: Ending & { verdict: 'failed' | 'cancelled' },
    log: string,
  ): Pick<JobEnd, 'reason' | 'cause'> {
    const { verdict, reason, slurmState, blocker } = ending;
    if (verdict === 'cancelled') return { reason };
    if (blocker === 'workspace-unseen') return { reason, cause: { ...WORKSPACE_UNSEEN, excerpt: reason.en } };
    const { settings } = this.assignment.plan;
    return { reason, cause: blocker ? causeOf(blocker, reason.en) : triage({ log, slurmState, reason }, settings) };
  }

  private async conclude(ending: Ending): Promise<JobEnd> {
    const { session, assignment, folder } = this;
    const launcherLog = ending.verdict === 'failed' ? this.claim.logText() : '';
    const { files, judgement, scriptFailures } = await this.keepResults(ending);

    const harvest = this.harvest();
    for (const name of [KEPT_FOLDER, ARTIFACTS_FOLDER]) session.context.files.remove(path.join(folder, name));
    const serverLogs = keepOthers(session, assignment, harvest, folder);
    const side = keepSideArtifacts(session, assignment, harvest, folder);
    const warnings = [...scriptFailures, ...side.warnings];
    const resultWarnings = judgement?.measurements.flatMap((measurement) => measurement.warnings ?? []) ?? [];
    for (const { en } of [...resultWarnings, ...warnings]) session.context.log.warning(en);
    const outputs = {
      files,
      ...(side.names.length > 0 && { artifacts: side.names }),
      ...(warnings.length > 0 && { warnings }),
    };

    if (ending.verdict !== 'passed')
      return { verdict: ending.verdict, ...this.failureOf(ending, serverLogs + launcherLog), ...outputs };
    if (judgement?.failure) return { verdict: 'failed', ...judgement.failure, ...outputs };
    if (scriptFailures.length > 0 && resultScriptMustPass(assignment.plan))
      return {
        ...(session.stopped() ?? {
          verdict: 'failed',
          reason: joinTexts(scriptFailures),
          cause: causeOf('result-script', ''),
        }),
        ...outputs,
      };
    return { verdict: 'passed', ...outputs };
  }
}
