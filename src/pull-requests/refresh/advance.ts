import {
  progressValidator,
  REFRESH_VERSION,
  type Candidate,
  type Progress,
  type Smoke,
} from '#schemas/pull-requests/refresh/progress.schema.ts';
import { Failure, InputError, toResult } from '../../core/failures.ts';
import { readVersioned } from '../../core/json.ts';
import { shortened } from '../../core/wording.ts';
import { hasLabel } from '../../plan/policy.ts';
import type { PullRequest } from '../../ports/github.ts';
import { Project } from '../../project/project.ts';
import { readSections, writeSection } from '../comment/store.ts';
import { readCandidate, type CandidateReport } from './candidate.ts';
import { configPlan, gateBlockers, type RefreshContext } from './context.ts';
import { linkCommit } from './link.ts';
import { refreshSection } from './section.ts';
import { activeRuns, resultOf, sendSmoke, smokeRun, unexplained } from './smoke.ts';
import { dueStep, type CandidateState, type RefreshStep } from './steps.ts';

/** More than any normal sequence of steps. It ends the loop if someone keeps undoing the steps. */
const MOST_STEPS = 12;

type Pause = Pick<CandidateReport, 'state' | 'reason'>;

/** Takes the steps that are due on one candidate's pull request. */
class CandidateRunner {
  private progress: Progress = { version: REFRESH_VERSION, smokes: [] };

  constructor(
    private readonly context: RefreshContext,
    private pull: PullRequest,
    private readonly report: CandidateReport,
  ) {}

  async run(): Promise<Pause> {
    const { steps } = this.report;
    const { settings } = this.context.base.project;
    const isHandedOff = hasLabel(this.pull.labels, settings.refresh['hand-off-label']);
    const { value: candidate, error } = toResult(Failure, () => readCandidate(this.pull.body, this.pull.head.ref));
    if (error && (isHandedOff || this.pull.state === 'closed')) return { state: 'handed-off' };
    if (error) throw error;
    Object.assign(this.report, { config: candidate.config, image: candidate.image });
    await this.loadProgress();
    while (steps.length < MOST_STEPS) {
      const step = dueStep(await this.readState(), settings);
      if (step.take === 'rest') return { state: step.why === 'finished' ? this.finalState() : step.why };
      const pause = this.context.dryRun ? { state: 'due' as const } : await this.take(step, candidate);
      if (pause?.state !== 'waiting') steps.push(step.take);
      if (pause) return pause;
    }
    return { state: 'waiting', reason: 'the pull request keeps changing' };
  }

  private finalState(): CandidateReport['state'] {
    if (this.pull.state === 'closed') return 'closed';
    return this.progress.link && !this.progress.ending ? 'labelled' : 'handed-off';
  }

  private async loadProgress(): Promise<void> {
    const data = (await readSections(this.context.commenter, this.pull.number)).refresh?.data;
    if (data === undefined) return;
    const bytes = Buffer.from(JSON.stringify(data));
    this.progress = readVersioned("the comment's refresh section", bytes, progressValidator, REFRESH_VERSION);
  }

  /** Before every step, so that a hand-off label or a new commit counts at once. */
  private async readState(): Promise<CandidateState> {
    const { github } = this.context;
    const pull = (this.pull = await github.pulls.get(this.pull.number));
    const { progress } = this;
    const run = progress.finished ? undefined : await smokeRun(github, pull, progress);
    return {
      now: github.clock.now(),
      open: pull.state === 'open',
      draft: pull.draft,
      labels: pull.labels,
      // The pull request's own head lags behind a push.
      head: await github.branches.tip(pull.head.ref),
      progress,
      run: run && { id: run.id, ended: run.status === 'completed' },
      activeRuns: progress.ending && !progress.finished ? await activeRuns(github, pull, progress) : [],
    };
  }

  private async saveProgress(change: Partial<Progress>): Promise<void> {
    const { commenter, base } = this.context;
    this.progress = { ...this.progress, ...change };
    const content = refreshSection(commenter, this.progress, base.project.settings.refresh);
    // No writer: even a re-run of an old refresh run acts on the present state.
    await writeSection(commenter, this.pull.number, { section: 'refresh', content });
  }

  private saveSmoke(change: Partial<Smoke>): Promise<void> {
    const last = this.progress.smokes.at(-1);
    const smokes = this.progress.smokes.map((smoke) => (smoke === last ? { ...smoke, ...change } : smoke));
    return this.saveProgress({ smokes });
  }

  private async dispatch(commit: string, again: boolean, candidate: Candidate): Promise<Pause | undefined> {
    const { github, base, git } = this.context;
    const smokes = [...this.progress.smokes.slice(0, again ? -1 : undefined), { commit, sentAt: github.clock.now() }];
    const tree = git.treeAt(git.commitOf(commit));
    const { value: plan, error } = toResult(InputError, () =>
      configPlan(new Project(tree, base.project.settings), candidate.config, true),
    );
    if (error) {
      const why = shortened(error.message, 500);
      const summary = { en: `this commit can't be planned: ${why}`, zh: `无法为此提交生成计划：${why}` };
      this.progress = { ...this.progress, smokes, link: undefined };
      await this.saveSmoke({ result: { at: github.clock.now(), ...unexplained('unplannable', summary) } });
      return undefined;
    }
    const reason = await gateBlockers(this.context, plan);
    if (reason !== undefined) return { state: 'waiting', reason };
    await this.saveProgress({ smokes, link: undefined });
    await this.saveSmoke({ run: await sendSmoke(this.context, this.pull, candidate, this.progress) });
    return undefined;
  }

  private async link(head: string): Promise<void> {
    const link = await linkCommit(this.context, this.pull.number, head);
    await this.saveProgress({ link });
    // If someone has pushed meanwhile, this does nothing, and the next `readState` finds their commit.
    if (link.commit !== head) this.context.git.remote.push(this.pull.head.ref, link.commit, head);
  }

  private async cancel(runs: number[], force: boolean): Promise<Pause | undefined> {
    const { github } = this.context;
    for (const id of runs) await github.runs.cancel(id, { force });
    const after = await Promise.all(runs.map((id) => github.runs.get(id)));
    return after.some((run) => run && run.status !== 'completed') ? { state: 'cancelling' } : undefined;
  }

  private async take(step: Exclude<RefreshStep, { take: 'rest' }>, candidate: Candidate): Promise<Pause | undefined> {
    if (step.take === 'dispatch') return this.dispatch(step.commit, step.again, candidate);
    if (step.take === 'cancel') return this.cancel(step.runs, step.force);
    await this.act(step);
    return undefined;
  }

  private async act(step: Exclude<RefreshStep, { take: 'rest' | 'dispatch' | 'cancel' }>): Promise<unknown> {
    const { github, base } = this.context;
    const { pull } = this;
    switch (step.take) {
      case 'note-run':
        return this.saveSmoke({ run: step.run });
      case 'note-result':
        return this.saveSmoke({
          run: step.run,
          result: { ...(await resultOf(github, step.run)), at: github.clock.now() },
        });
      case 'link':
        return this.link(step.commit);
      case 'mark-ready':
        return github.pulls.markReady(pull);
      case 'label':
        return github.pulls.addLabels(pull.number, [base.project.settings.refresh['sweep-label']]);
      case 'end':
        return this.saveProgress({ ending: { reason: step.reason, at: github.clock.now() } });
      case 'close':
        return github.pulls.update(pull.number, { state: 'closed' });
      case 'delete-branch':
        return github.branches.remove(pull.head.ref);
      case 'finish':
        return this.saveProgress({ finished: true });
    }
  }
}

/** Fills in `report` as it goes, so that it is true even after an error. */
export async function advanceCandidate(
  context: RefreshContext,
  pull: PullRequest,
  report: CandidateReport,
): Promise<void> {
  report.pullRequest = pull.number;
  Object.assign(report, await new CandidateRunner(context, pull, report).run());
}
