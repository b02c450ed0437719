import path from 'node:path';
import { launchOf, runnerNameOf } from '../../launch/drivers.ts';
import { notStarted, type Ending } from '../../launch/endings.ts';
import { redactor } from '../../launch/environment.ts';
import { treeOf, workspaceOf, type Assignment } from '../../launch/launch.ts';
import { isResultFile } from '../../launch/result-files.ts';
import { causeOf } from '../../results/causes.ts';
import { judgeJob, RESULT_LIMIT } from '../../results/judge.ts';
import { LOG_FILE, type Cause, type Outcome } from '../../results/outcome.schema.ts';
import { triage } from '../../results/triage.ts';
import { Claim } from './claim.ts';
import { Execution, SETTLE_POLLS, type Audience } from './execution.ts';
import { findHarvest, keepOthers, KEPT_FOLDER, type Harvest } from './harvest.ts';
import { asValue } from './queue.ts';
import { OWN_FOLDER, type Session } from './session.ts';

export type JobEnd = Pick<Outcome, 'verdict' | 'reason' | 'cause' | 'slurmJobId' | 'files'>;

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
    if (!before) return { results: new Map(), others: new Map() };
    const workspace = workspaceOf(claim, assignment.plan);
    return findHarvest(this.session, assignment, { workspace, before, outputs: this.execution.outputs });
  }

  private judge({ results }: Harvest): Pick<JobEnd, 'reason' | 'cause'> | undefined {
    const { files } = this.session.context;
    const found = [...results].map(([name, file]) => ({ name, read: () => files.read(file, RESULT_LIMIT) }));
    return judgeJob(this.assignment.job, found, this.assignment.plan.settings).failure;
  }

  private async conclude(ending: Ending): Promise<JobEnd> {
    const { session, assignment, folder } = this;
    const { settings } = assignment.plan;
    let harvest = this.harvest();
    let failure = ending.verdict === 'passed' ? this.judge(harvest) : undefined;
    // A shared file system may show a node's last writes only a moment later.
    const patience = assignment.site.driver === 'process' ? 0 : SETTLE_POLLS;
    for (let polls = 0; failure?.cause?.id === 'bad-results' && polls < patience; polls++) {
      await session.ports.timer.sleep(settings.launch['poll-seconds'] * 1000, session.signal);
      harvest = this.harvest();
      failure = this.judge(harvest);
    }

    const files = [...harvest.results.keys()].sort();
    for (const [name, file] of harvest.results) {
      // One byte over the limit is enough for a reader to refuse the file by name.
      session.context.files.write(
        path.join(folder, name),
        session.ports.workspaces.slice(file, 0, RESULT_LIMIT + 1)?.bytes ?? '',
      );
    }
    session.context.files.remove(path.join(folder, KEPT_FOLDER));
    const serverLogs = keepOthers(session, assignment, harvest, folder);

    if (ending.verdict === 'passed')
      return failure ? { verdict: 'failed', ...failure, files } : { verdict: 'passed', files };
    const { verdict, reason, slurmState, blocker } = ending;
    if (verdict === 'cancelled') return { verdict, reason, files };
    if (blocker === 'workspace-unseen')
      return { verdict, reason, cause: { ...WORKSPACE_UNSEEN, excerpt: reason.en }, files };
    const cause = blocker
      ? causeOf(blocker, reason.en)
      : triage({ log: serverLogs + this.claim.logText(), slurmState, reason }, settings);
    return { verdict, reason, cause, files };
  }
}
