import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { parse, stringify } from 'yaml';
import { mergeOver } from '../../../src/core/values.ts';
import { sectionsOf } from '../../../src/pull-requests/comment/body.ts';
import { goodFiles } from '../../results/support.ts';
import { runAction } from '../../support/action.ts';
import { startGitHub, TOKENS } from '../../support/github/server.ts';
import { Repo } from '../../support/repo.ts';
import { scratchFolder } from '../../support/scratch.ts';

export const SINGLE = 'toy-fp8-local-single';
export const DISAGG = 'toy-fp8-local-disagg';
export const VIEWER = 'https://viewer.example.com';
const PLAN = '.sweepgate/plan.json';
const SETTINGS = 'configs/sweepgate.yaml';

export function editSettings(repo, settings) {
  return repo.write(SETTINGS, stringify(mergeOver(parse(repo.read(SETTINGS)), settings)));
}

/** A repository and its fake GitHub. A test acts on both as a contributor would, and then plays the runs that follow. */
export class Site {
  /**
   * With the example's files. `installed` makes it with `init`, which copies the bundle and is only needed by act. With
   * `uploads`, the plan job uploads through the artifact service, as in the shipped workflow.
   */
  static async open({ settings = {}, installed = false, uploads = false, repo } = {}) {
    const site = Object.assign(new Site(), { uploads });
    site.repo = repo ?? (installed ? Repo.with({ 'README.md': 'Benchmarks\n' }) : Repo.example());
    if (installed && site.repo.run(['init', '--example']).status !== 0) throw new Error('init failed');
    if (!repo) editSettings(site.repo, { viewer: VIEWER, ...settings }).commit('Set up sweepgate');
    site.github = await startGitHub({ git: site.repo.dir });
    return site;
  }

  /** Commits on the pull request's branch. */
  push(edit, message = 'Retune') {
    const { repo } = this;
    repo.git('checkout', '-q', ...(repo.git('branch', '--list', 'change') ? [] : ['-b']), 'change');
    edit(repo);
    const head = repo.commit(message);
    repo.git('checkout', '-q', 'main');
    return head;
  }

  /** Opens pull request 1, which by default adds an entry for one config. */
  propose({ keys = SINGLE, edit = (repo) => repo.addEntry(keys), message, ...fields } = {}) {
    this.push(edit, message);
    return (this.pull = this.github.addPull(fields));
  }

  /** A run for a `pull_request` event. `labeled` and `unlabeled` change the labels too. */
  event(action, label) {
    const { github, pull } = this;
    if (action === 'labeled') pull.labels = [...new Set([...pull.labels, label])];
    if (action === 'unlabeled') pull.labels = pull.labels.filter((name) => name !== label);
    const [sha, number] = [github.headOf(pull), pull.number];
    const payload = { action, number, label: label && { name: label }, pull_request: { number, head: { sha } } };
    return github.addRun({ payload, headSha: sha, headRepo: pull.headRepo, pulls: [number], ownCommit: sha });
  }

  /** A run of e2e-tests.yml. */
  dispatch(inputs) {
    return this.github.addRun({
      workflow: 'e2e-tests.yml',
      event: 'workflow_dispatch',
      branch: 'main',
      payload: { inputs },
    });
  }

  /** Merges the pull request, and gives the run for that push. */
  merge(message = 'Merge') {
    const { repo, github } = this;
    const before = repo.git('rev-parse', 'main');
    repo.git('merge', '-q', '--no-ff', '-m', message, 'change');
    const after = repo.git('rev-parse', 'main');
    github.merge(this.pull.number, after);
    return github.addRun({
      event: 'push',
      branch: 'main',
      headSha: after,
      payload: { ref: 'refs/heads/main', before, after },
    });
  }

  envOf(run) {
    const GITHUB_SHA = run.ownCommit ?? this.repo.git('rev-parse', 'main');
    const ids = {
      GITHUB_RUN_ID: String(run.id),
      GITHUB_RUN_ATTEMPT: String(run.attempt),
      GITHUB_EVENT_NAME: run.event,
    };
    return { ...this.github.env, ...ids, GITHUB_SHA };
  }

  /** Spawns one of the bundles in the run's workspace, a shallow clone. */
  step(run, action, inputs = {}, env = {}) {
    run.workspace ??= Repo.clone(`file://${this.repo.dir}`, '--depth=1', '--no-checkout').dir;
    const given = /^(save-|download-)/.test(action) ? inputs : { token: TOKENS.actions, ...inputs };
    return runAction(`actions/${action}`, {
      cwd: run.workspace,
      inputs: given,
      env: { ...this.envOf(run), ...env },
      event: run.payload,
    });
  }

  /** Plays the plan job. A run with nothing more to do ends there. */
  async plan(run, given = {}) {
    const inputs = { upload: this.uploads, ...given };
    const result = await this.step(run, 'plan', inputs, inputs.upload ? this.github.service.envOf(run, 'plan') : {});
    if (!result.outputs.plan) {
      this.github.endRun(run.id, result.status === 0 ? 'success' : 'failure');
      return result;
    }
    const plan = JSON.parse(readFileSync(path.join(run.workspace, result.outputs.plan), 'utf8'));
    if (!inputs.upload) this.github.addArtifact(run.id, 'sweepgate-plan', { 'plan.json': plan });
    return { ...result, plan };
  }

  /** Plays the rest: the jobs with the example's workload, unless `stages` says that it never came to them. */
  async finish(run, stages) {
    const inputs = { 'plan-result': 'success', 'report-result': 'skipped', ...stages };
    if (!stages) {
      const measured = Repo.clone(this.repo.dir, '--branch', 'change');
      const [plan, results] = [path.join(run.workspace, '.sweepgate/plan.json'), scratchFolder()];
      await measured.start(['run', '--plan', plan, '--results', results]).done;
      const { status, outputs } = await this.step(run, 'report', { plan, results });
      Object.assign(inputs, {
        report: outputs.report,
        'report-result': status ? 'failure' : 'success',
        'save-result': 'success',
      });
      const output = new Repo(path.join(run.workspace, '.sweepgate/report'));
      const names = readdirSync(output.path('sweep-report'));
      const files = Object.fromEntries(names.map((name) => [name, output.read(`sweep-report/${name}`)]));
      this.github.addArtifact(run.id, 'sweep-report', files);
      this.github.addArtifact(run.id, 'results_bmk', { 'agg_bmk.json': output.read('results_bmk/agg_bmk.json') });
    }
    const result = await this.step(run, 'conclude', inputs);
    this.github.endRun(run.id, result.status === 0 ? 'success' : 'failure');
    return result;
  }

  /**
   * Plays the report job after made-up jobs. They pass, but for those whose names end in `failing`, `stopped` (by a
   * signal) or `absent`. `cancelled` is about the whole run.
   */
  async conclude(run, { failing, stopped, absent, cancelled = false } = {}) {
    const { github } = this;
    const workspace = new Repo(run.workspace);
    const { jobs } = JSON.parse(workspace.read(PLAN));
    for (const job of jobs.filter(({ carriedFrom, name }) => !carriedFrom && !name.endsWith(absent))) {
      const verdict = job.name.endsWith(failing) ? 'failed' : job.name.endsWith(stopped) ? 'cancelled' : 'passed';
      const files = verdict === 'passed' ? goodFiles(job) : {};
      const outcome = {
        version: 1,
        id: job.id,
        attempt: 1,
        tries: 1,
        verdict,
        cluster: 'local',
        gpuHours: 1,
        files: Object.keys(files),
      };
      github.addArtifact(run.id, `outcome_${job.id}_1`, { 'outcome.json': outcome, ...files });
    }
    const env = github.service.envOf(run, 'report');
    const { status, outputs } = await this.step(run, 'report', { plan: PLAN, 'run-cancelled': cancelled }, env);
    const saved = await this.step(run, 'save-report', { 'baseline-artifact': outputs['baseline-artifact'] }, env);
    const results = {
      'report-result': status ? 'failure' : 'success',
      'save-result': saved.status ? 'failure' : 'success',
    };
    const result = await this.step(run, 'conclude', { report: outputs.report, 'run-cancelled': cancelled, ...results });
    github.endRun(run.id, cancelled ? 'cancelled' : result.status === 0 ? 'success' : 'failure');
    return result;
  }

  /** Plays check-changelog.yml for the run's event. */
  check(run) {
    const cwd = Repo.clone(`file://${this.repo.dir}`, '--depth=1', '--no-checkout').dir;
    return runAction('.', { cwd, inputs: { token: TOKENS.actions }, env: this.envOf(run), event: run.payload });
  }

  /** What the one comment shows. */
  comment() {
    const comments = this.github.ourComments(this.pull.number);
    if (comments.length !== 1) throw new Error(`there are ${comments.length} comments of ours`);
    return comments[0].replace(/^.*\n\n/, '');
  }

  sections() {
    return sectionsOf(this.github.ourComments(this.pull.number)[0] ?? '');
  }
}
