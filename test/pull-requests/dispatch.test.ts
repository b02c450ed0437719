import { describe, expect, test } from '@jest/globals';
import { parse } from 'yaml';
import { INPUT_NAMES } from '../../src/entry/dispatch-flags.ts';
import { presetSettings } from '../../src/project/settings/read.ts';
import { endRun } from '../../src/pull-requests/end-run.ts';
import { triage } from '../../src/results/triage/triage.ts';
import { runAction } from '../support/action.ts';
import { connect } from '../support/github/connect.ts';
import { TOKENS } from '../support/github/server.ts';
import { Repo } from '../support/repo.ts';
import { editSettings, SINGLE } from '../workflows/support/site.ts';
import { openSite, shipped } from './support/review.ts';

const DISPATCH = 'actions/create-workflow-dispatch';
const WORKFLOW = '.github/workflows/e2e-tests.yml';
const COMMAND = `test-config --config-keys ${SINGLE}`;

const run = ({ repo, github }, ...flags) =>
  repo.start(['dispatch', '--format=json', ...flags], { ...github.env, GH_TOKEN: TOKENS.maintainer }).done;
const dispatch = (site, ...flags) => run(site, '--matrix', COMMAND, ...flags);

describe('starting', () => {
  test('the workflow starts on the default branch, with the measured commit in `ref`', async () => {
    const site = await openSite();
    const head = site.push((repo) => repo.replace('configs/example-master.yaml', 'conc-end: 16', 'conc-end: 32'));
    const flags = ['--ref=change', '--no-gate', '--trim-conc', '--test-name', '$(id) `x`\n::error::y'];
    expect((await dispatch(site, ...flags, '--dry-run')).json()).toMatchObject({ runId: null, head });
    expect(site.github.runs).toEqual([]);

    const started = (await dispatch(site, ...flags)).json();
    expect(site.github.runs).toMatchObject([{ id: started.runId, branch: 'main' }]);
    expect(site.github.runs[0].inputs).toEqual({
      'generate-cli-command': COMMAND,
      'test-name': '$(id) `x`\n::error::y',
      'trim-conc': 'true',
      ref: head,
      'dispatch-id': expect.stringMatching(/^[\da-f]{12}$/),
    });
    const { plan } = await site.plan(site.dispatch(site.github.runs[0].inputs));
    expect([plan.head, plan.jobs.length]).toEqual([head, started.jobs]);
  });

  test('with --carry-over, the budget is left to the run, which knows what it carries', async () => {
    const cost = { 'fixed-point-minutes': 5, 'budget-gpu-hours': 0.1 };
    const site = await openSite({ settings: { cost, 'pull-requests': { 'carry-over': true } } });
    site.propose({ keys: SINGLE });
    const flags = ['--pr=1', '--sweep-label=full-sweep-enabled', '--no-gate', '--dry-run'];
    const results = await Promise.all([run(site, ...flags), run(site, ...flags, '--carry-over')]);
    expect(results.map(({ status }) => status)).toEqual([1, 0]);
  });

  test('the power and SWE-bench flags reach the plan of the run', async () => {
    const site = await openSite();
    const flags = ['--require-power', '--power-producer-sha', 'abc123', '--swebench-gen-mode', 'agentic'];
    expect((await dispatch(site, '--no-gate', ...flags)).status).toBe(0);
    const { plan } = await site.plan(site.dispatch(site.github.runs[0].inputs));
    expect(plan.policy).toMatchObject({
      env: { REQUIRE_POWER: '1', POWER_PRODUCER_SHA: 'abc123', SWEBENCH_GEN_MODE: 'agentic' },
      resultScriptMustPass: true,
    });
  });

  test('every input of the workflow can be given', () => {
    const declared = Object.keys(parse(shipped('e2e-tests.yml')).on.workflow_dispatch.inputs);
    expect([...INPUT_NAMES, 'changelog-head-ref', 'dispatch-id', 'pr-labels-json'].sort()).toEqual(declared.sort());
  });

  test.each([true, false])(
    'two dispatches in one second each get their own run (id in the reply: %s)',
    async (returns) => {
      const site = await openSite();
      const { github } = site;
      github.returnsRunId = returns;
      const arrivals = [];
      const together = (_, proceed) =>
        new Promise((resolve) => arrivals.push(() => resolve(proceed())) === 2 && arrivals.forEach((go) => go()));
      github.intercept(DISPATCH, together, 2);
      const both = (await Promise.all([dispatch(site), dispatch(site)])).map((result) => result.json());
      expect(github.runs).toHaveLength(2);
      expect(both[0].runId).not.toBe(both[1].runId);
      for (const { runId, inputs } of both) expect(github.run(runId).inputs).toEqual(inputs);
    },
  );

  test('a 502 after the dispatch was accepted starts no second run, though the run is listed late', async () => {
    const site = await openSite();
    site.github.fail(DISPATCH, { accepted: true });
    site.github.intercept('actions/list-workflow-runs', () => ({ body: { workflow_runs: [] } }), 2);
    const result = await dispatch(site);
    expect(site.github.runs).toMatchObject([{ id: result.json().runId }]);
    expect(site.github.requestsTo(DISPATCH)).toHaveLength(1);
  });

  test('a 502 without a run is exit 3, and is not sent again', async () => {
    const site = await openSite();
    site.github.fail(DISPATCH);
    const { status, stderr } = await dispatch(site, '--search-seconds=0.3');
    expect([status, site.github.requestsTo(DISPATCH).length]).toEqual([3, 1]);
    expect(stderr).toContain('It was sent once');
  });

  test('an older workflow gets only the inputs that it declares, and none that matters is dropped', async () => {
    const older = shipped('e2e-tests.yml').replace(/^ +(dispatch-id|klaud-run|trim-conc):.*\n/gm, '');
    const site = await openSite({ files: { [WORKFLOW]: older } });
    expect(await dispatch(site, '--trim-conc')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('no input `trim-conc`'),
    });
    expect(Object.keys((await dispatch(site, '--klaud-run')).json().inputs)).toEqual(['generate-cli-command', 'ref']);
  });

  test('mistakes are found before anything is sent', async () => {
    const site = await openSite();
    const local = Repo.clone(site.repo.dir);
    local.commit('Not pushed');
    const cases = [
      [run(site), 2, 'say what to run'],
      [run(site, '--matrix', `${COMMAND}; id`), 2, 'no shell'],
      [run(site, '--matrix', 'test-config --config-keys toy-fp8-local-singel'), 1, SINGLE],
      [run(site, '--base=main'), 1, 'asks for no job'],
      [dispatch(site, '--ref=absent'), 1, 'has no `absent`'],
      [dispatch(site, '--cancel-after=x'), 2, 'a whole number'],
      [dispatch({ github: site.github, repo: local }), 1, 'push it first'],
      [site.repo.start(['dispatch', '--matrix', COMMAND], site.github.env).done, 2, 'set GH_TOKEN'],
    ];
    for (const [result, status, text] of cases)
      expect(await result).toMatchObject({ status, stderr: expect.stringContaining(text) });
    expect(site.github.requestsTo(DISPATCH)).toEqual([]);
  });

  test("the gate and the budget are the default branch's, whatever the measured commit says", async () => {
    const now = new Date().toISOString();
    const summary = { totalNodes: 4, allocatedNodes: 4, mixedNodes: 0, idleNodes: 0, downNodes: 0, otherNodes: 0 };
    const clusters = [
      { clusterId: 'local', status: 'operational', stale: false, observedAt: now, receivedAt: now, summary },
    ];
    const busy = JSON.stringify({
      kind: 'inferencex.status.clusters',
      generatedAt: now,
      data: { available: true, clusters },
    });
    const cost = { 'budget-gpu-hours': 0.1, 'fixed-point-minutes': 2 };
    const settings = { cost, clusters: { local: { capacity: 'telemetry' } }, capacity: { telemetry: 'busy.json' } };
    const site = await openSite({ settings, files: { 'busy.json': busy } });
    site.push((repo) => editSettings(repo, { cost: null, clusters: null }));
    expect(await dispatch(site, '--ref=change')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('above the budget'),
    });
    const gated = await dispatch(site, '--ref=change', '--trim-conc');
    expect(gated).toMatchObject({ status: 1, stderr: expect.stringContaining('local is busy') });
    expect(site.github.runs).toEqual([]);
  });

  test('the action reports on a pull request, and keeps its inputs as text', async () => {
    const site = await openSite();
    site.propose();
    const inputs = {
      token: TOKENS.actions,
      pr: 1,
      'changelog-base-ref': 'main',
      'fail-fast': false,
      'test-name': '@team </details>',
    };
    const { outputs } = await runAction('actions/dispatch', { cwd: site.repo.dir, inputs, env: site.github.env });
    const [started] = site.github.runs;
    expect(outputs).toMatchObject({ 'run-id': String(started.id), head: site.repo.git('rev-parse', 'change') });
    expect(started.inputs).toMatchObject({ pr: '1', 'changelog-head-ref': outputs.head });
    expect(site.comment()).toMatch(/dispatched.*已发起/is);
    expect(site.comment().replace(/`.*?`/g, '')).not.toContain('@team');
  });
});

describe('--watch', () => {
  const MISSING = 'FileNotFoundError: Container image path does not exist: /images/a.sqsh';
  const failure = (details) => ({
    verdict: 'failed',
    cause: triage({ log: '', ...details }, presetSettings('default')),
  });
  const [blocked, passed] = [failure({ log: MISSING }), { verdict: 'passed' }];

  /** Of sixteen jobs, one more ends as `endings` say at each look; after that the run ends as `conclusion`. */
  async function watch(endings, conclusion, ...flags) {
    const site = await openSite();
    const { github } = site;
    let looks = 0;
    const advance = (_, proceed) => {
      const [watched] = github.runs;
      const ending = endings[looks];
      if (looks === 0)
        watched.jobs = Array.from({ length: 16 }, (_, index) => ({ name: `job-${index}`, status: 'queued' }));
      if (watched.status === 'completed') return proceed();
      if (!ending) github.endRun(watched.id, conclusion);
      else {
        const job = watched.jobs[looks++];
        Object.assign(job, { status: 'completed', conclusion: ending.verdict === 'passed' ? 'success' : 'failure' });
        const outcome = { version: 1, id: job.name, attempt: 1, tries: 1, files: [], ...ending };
        github.addArtifact(watched.id, `outcome_${job.name}_1`, {
          'outcome.json': ending.raw ?? outcome,
          'job.log': MISSING,
        });
      }
      return proceed();
    };
    github.intercept('actions/list-jobs-for-workflow-run', advance, Infinity);
    return { ...(await dispatch(site, '--watch', '--poll-seconds=0.01', ...flags)), github, watched: github.runs[0] };
  }

  test('jobs that all miss their image cancel the run early, with one blocking cause', async () => {
    const { status, json, stderr, watched, github } = await watch(
      Array.from({ length: 16 }, () => blocked),
      'failure',
    );
    expect(json()).toMatchObject({
      conclusion: 'cancelled',
      repeated: { cause: { class: 'blocking' }, jobs: ['job-0', 'job-1', 'job-2'] },
    });
    expect([status, watched.cancelRequests]).toEqual([1, ['cancel']]);
    expect(stderr).toContain('Container image path does not exist');
    expect(github.requestsTo('actions/download-artifact')).toHaveLength(3);
  });

  test('transient failures, mixed causes, unreadable outcomes and failures between passes do not', async () => {
    const [lost, other] = [failure({ slurmState: 'NODE_FAIL' }), failure({ log: 'CUDA out of memory' })];
    const endings = [
      lost,
      lost,
      lost,
      blocked,
      blocked,
      other,
      blocked,
      blocked,
      passed,
      blocked,
      { raw: '{' },
      blocked,
    ];
    const { status, json, watched } = await watch(endings, 'failure');
    expect([status, json().conclusion, watched.cancelRequests]).toEqual([1, 'failure', []]);
  });

  test('--cancel-after 0 never cancels', async () => {
    const { json } = await watch([blocked, blocked, blocked, blocked], 'failure', '--cancel-after=0');
    expect(json().conclusion).toBe('failure');
  });

  test('a run that passes shows its progress, and is exit 0', async () => {
    const { status, stderr } = await watch([passed, passed], 'success');
    expect(status).toBe(0);
    expect(stderr).toMatch(/1 passed, 15 queued\n.*14 queued, 2 passed\n.*16 passed\n/);
  });

  test('a cancel that stalls is forced, and jobs that never end are an error', async () => {
    const { github: fake } = await openSite();
    let time = 0;
    const github = { ...connect(fake), clock: { now: () => time, sleep: async () => void (time += 200_000) } };
    const log = { warning: () => {} };
    fake.endsOnCancel = false;
    const stalled = fake.addRun();
    await endRun(github, stalled.id, log);
    expect(stalled.cancelRequests).toEqual(['cancel', 'force']);
    const stuck = fake.addRun({ conclusion: 'cancelled', jobs: [{ name: 'a', status: 'in_progress' }] });
    await expect(endRun(github, stuck.id, log)).rejects.toThrow('have not ended');
  });
});
