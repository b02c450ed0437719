import { afterAll, describe, expect, test } from '@jest/globals';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { branchOf, markerOf } from '../../src/pull-requests/refresh/candidate.ts';
import { readPoints } from '../../src/results/baseline/baseline.ts';
import { baselineSection } from '../../src/results/report/baseline.ts';
import { readSummary } from '../../src/results/report/summary.ts';
import { runAction } from '../support/action.ts';
import { startGitHub, TOKENS } from '../support/github/server.ts';
import { SweepInRepo } from './support.ts';

const OUTPUT = '.sweepgate/report';
const halved = (rows) => rows.map((row) => ({ ...row, tput_per_gpu: row.tput_per_gpu / 2 }));

async function pullRequest(settings) {
  const sweep = SweepInRepo.example(settings).passAll();
  const fake = await startGitHub({});
  const pull = fake.addPull({ number: 7 });
  const entries = [{ 'config-keys': ['toy-*'], description: ['Retune.'], 'pr-link': 'XXX' }];
  sweep.changePlan({ repo: fake.repo, pullRequest: 7, entries, base: 'b'.repeat(40), head: 'c'.repeat(40) });
  const addSweep = (rows, fields = {}, artifact = {}) => {
    fake.skew += 60_000;
    const { id } = fake.addRun({ event: 'push', branch: 'main', conclusion: 'success', ...fields });
    if (rows) fake.addArtifact(id, 'results_bmk', { 'agg_bmk.json': rows }, artifact);
    return id;
  };
  /** Runs the action, and uploads the frozen baseline as the workflow does. */
  const report = async (inputs = {}, run = { event: 'pull_request', branch: 'change' }) => {
    const id = addSweep(undefined, run);
    const env = { ...fake.env, GITHUB_RUN_ID: String(id) };
    const result = await runAction('actions/report', {
      cwd: sweep.repo.dir,
      env,
      inputs: { plan: 'plan.json', token: TOKENS.actions, ...inputs },
    });
    const { report: file, 'baseline-artifact': name } = result.outputs;
    if (name)
      fake.addArtifact(id, name, { 'baseline.json': sweep.repo.read(`${OUTPUT}/sweep-baseline/baseline.json`) });
    return { ...result, id, json: file && readSummary(file, Buffer.from(sweep.repo.read(file))) };
  };
  return { sweep, fake, pull, addSweep, report, rows: sweep.rows() };
}

describe('actions/report', () => {
  test("writes the summary and every artifact, with the pull request's real link", async () => {
    const { sweep, fake, report } = await pullRequest('viewer: https://viewer.example.com/');
    const { status, outputs, summary, json, id } = await report();
    expect([status, outputs.verdict, outputs['baseline-artifact']]).toEqual([0, 'passed', '']);
    expect(summary).toContain(`(https://viewer.example.com/inference?unofficialRun=${id})`);
    expect(json.comment.en).toContain('There is no baseline');
    expect(json.jobs[3]).toMatchObject({ verdict: 'passed', points: [2, 8] });
    expect(sweep.json(`${OUTPUT}/changelog-metadata/changelog_metadata.json`)).toMatchObject({
      base_ref: 'b'.repeat(40),
      head_ref: 'c'.repeat(40),
      entries: [{ 'pr-link': `${fake.web}/pull/7` }],
    });
    for (const file of ['results_bmk/agg_bmk.json', 'run-stats/run_stats.json', 'sweep-report/report.html'])
      expect(sweep.repo.exists(`${OUTPUT}/${file}`)).toBe(true);
  });

  test("pieces a baseline together from the default branch's pushes, and freezes it", async () => {
    const { fake, addSweep, report, rows } = await pullRequest();
    const older = addSweep(rows);
    const newer = addSweep(halved(rows.slice(0, 2)));
    addSweep(rows.map((row) => ({ ...row, precision: 'fp4' })));
    addSweep(rows, { event: 'workflow_dispatch' });
    addSweep(rows, { branch: 'other' });
    addSweep(rows, {}, { expired: true });
    const first = await report();
    expect(first.json).toMatchObject({ baseline: `run:${newer},${older}`, counts: { compared: 8 } });
    expect(first.outputs['baseline-artifact']).toBe('sweep-baseline-7');
    expect(first.summary.match(/\(\+100\.0%\)/g)).toHaveLength(2);
    expect(first.summary).toContain(`[run ${older}](${fake.web}/actions/runs/${older})`);

    const newest = addSweep(rows);
    const fork = addSweep(undefined, { event: 'pull_request', headRepo: 'outsider/bench' });
    fake.addArtifact(fork, 'sweep-baseline-7', { 'baseline.json': { version: 1, reference: `run:${newest}` } });
    expect((await report()).json.baseline).toBe(first.json.baseline);
    expect((await report({ baseline: 'runs' })).json.baseline).toBe(`run:${newest}`);
  });

  test("a scheduled sweep is a baseline too, but not another workflow's scheduled run", async () => {
    const { addSweep, report, rows } = await pullRequest("schedule: { configs: ['*'] }");
    addSweep(rows);
    const nightly = addSweep(rows, { event: 'schedule' });
    addSweep(rows, { event: 'schedule', workflow: 'own-nightly.yml' });
    expect((await report()).json.baseline).toBe(`run:${nightly}`);
  });

  test('a frozen baseline gains the points that it lacked, and keeps those that it had', async () => {
    const { addSweep, report, rows } = await pullRequest();
    const partial = addSweep(halved(rows.slice(0, 1)));
    expect((await report()).json.counts.compared).toBe(1);
    const whole = addSweep(rows);
    const { json, summary } = await report();
    expect(json).toMatchObject({ baseline: `run:${partial},${whole}`, counts: { compared: 8 } });
    expect(summary.match(/\(\+100\.0%\)/g)).toHaveLength(1);
  });

  test('an ambiguous match in the newest run fails a failing threshold, and no older run is used instead', async () => {
    const { addSweep, report, rows } = await pullRequest('baseline:\n  fail: { throughput-percent: 30 }');
    addSweep(rows);
    addSweep([rows[0], ...halved([rows[0]])]);
    const { outputs, json } = await report();
    expect([outputs.verdict, json.counts.unchecked]).toEqual(['failed', 1]);
  });

  test('an image refresh keeps the baseline that it was opened with', async () => {
    const { pull, addSweep, report, rows } = await pullRequest();
    const baseline = `run:${addSweep(rows)}`;
    addSweep(rows);
    const candidate = { version: 1, config: 'toy', from: 'toy:v1', image: 'toy:v2', baseline };
    Object.assign(pull, { head: branchOf(candidate), body: markerOf(candidate) });
    expect((await report()).json.baseline).toBe(baseline);
  });

  test("finds a pull request's results once a merge has reused them", async () => {
    const { addSweep, report, rows } = await pullRequest();
    const source = addSweep(rows, { event: 'pull_request', branch: 'earlier' });
    const merge = await report({ 'reused-run': source, results: 'nothing' }, {});
    expect([merge.status, merge.outputs.verdict]).toEqual([0, 'passed']);
    expect((await report()).json.baseline).toBe(`run:${source}`);
  });

  test.each([
    ['', 0, 'passed'],
    ['baseline:\n  fail: { latency-percent: 30 }', 1, 'failed'],
  ])(
    'a baseline out of reach costs no report, and fails only where thresholds could: %j',
    async (settings, status, verdict) => {
      const { report } = await pullRequest(settings);
      const result = await report({ baseline: 'run:99' });
      expect([result.status, result.outputs.verdict, result.json.counts.measured]).toEqual([status, verdict, 9]);
      expect(result.summary).toMatch(/The baseline could not be read: .*无法读取基线/s);
    },
  );

  test.each([
    ['false', 'failed', 'never got a runner'],
    ['true', 'cancelled', '8 cancelled'],
  ])('without outcomes and with cancelled: %s, the step fails', async (cancelled, verdict, text) => {
    const { report } = await pullRequest();
    const { status, outputs, summary } = await report({ results: 'nothing', cancelled });
    expect([status, outputs.verdict]).toEqual([1, verdict]);
    expect(summary).toContain(text);
  });

  test('the command line reads a run too', async () => {
    const { sweep, fake, addSweep, rows } = await pullRequest();
    const args = ['compare', '--plan', 'plan.json', '--baseline', `run:${addSweep(halved(rows))}`];
    const { stdout } = await sweep.repo.start(args, { ...fake.env, GH_TOKEN: TOKENS.maintainer }).done;
    expect(stdout).toContain('1,200 (+100.0%)');
  });
});

describe('a baseline from the API', () => {
  const servers = [];
  afterAll(() => servers.forEach((server) => server.close()));

  async function withApi(answer, names = '{ toy: Toy 1&2 }') {
    const asked = [];
    const server = createServer((request, response) => {
      asked.push(request.url);
      const [status, body] = answer(new URL(request.url, 'http://localhost').searchParams, asked.length);
      response.writeHead(status, { connection: 'close' }).end(JSON.stringify(body));
    });
    servers.push(server.listen(0, '127.0.0.1'));
    await once(server, 'listening');
    const api = `http://127.0.0.1:${server.address().port}/v1/`;
    const sweep = SweepInRepo.example(`baseline: { source: api, api: '${api}', model-names: ${names} }`).passAll();
    const compare = (...args) => sweep.repo.start(['compare', '--plan', 'plan.json', '--format', 'json', ...args]).done;
    return { sweep, asked, compare };
  }

  test('the newest rows give a reference to their days, which reads the same rows again', async () => {
    const { sweep, asked, compare } = await withApi((query, count) =>
      count === 1 ? [503, {}] : [200, rows.filter(({ date }) => date === (query.get('date') ?? date))],
    );
    const rows = sweep.rows().map((row, index) => ({ ...row, date: index < 2 ? '2026-08-07' : '2026-07-01' }));
    rows.push({ ...rows[0], hw: 'h200', date: '2026-09-09' });
    const first = (await compare()).json();
    expect(first).toMatchObject({ baseline: 'api:2026-08-07,2026-07-01', counts: { compared: 8 } });
    expect((await compare('--baseline', first.baseline)).json()).toEqual(first);
    expect(asked.slice(1)).toEqual(
      ['', '&date=2026-08-07&exact=true', '&date=2026-07-01&exact=true'].map(
        (rest) => `/v1/benchmarks?model=Toy+1%262${rest}`,
      ),
    );
  });

  test('a refusal is exit 3, and is not asked again', async () => {
    const { asked, compare } = await withApi(() => [400, {}]);
    expect(await compare()).toMatchObject({ status: 3, stderr: expect.stringContaining('HTTP 400') });
    expect(asked).toHaveLength(1);
  });

  test('a model without a display name is named', async () => {
    const { asked, compare } = await withApi(() => [200, []], '{}');
    expect((await compare()).stderr).toContain('`toy` has no name in the setting `baseline.model-names`');
    expect(asked).toEqual([]);
  });
});

test('a baseline can be shown before any job has run', () => {
  const sweep = SweepInRepo.example().passAll();
  const file = { name: 'rows', read: () => Buffer.from(JSON.stringify(sweep.rows().slice(1))) };
  const { en, zh, tables } = baselineSection(sweep.plan, {
    reference: 'run:1',
    ...readPoints(file, {}, sweep.plan.settings),
  });
  expect([en, zh]).toEqual([expect.stringContaining('7 of 8 planned points'), expect.stringContaining('7 个有基线')]);
  expect(tables).toContain('| 8 | 400 | 1,200 | 0.25 | 20 |');
  expect(tables).toContain('not in the baseline');
});
