import { beforeAll, expect, test } from '@jest/globals';
import { describeWith } from '../../support/needs.ts';
import { Repo } from '../../support/repo.ts';
import { stagesFor } from '../../workflows/support/expressions.ts';
import { editSettings, SINGLE, Site } from '../../workflows/support/site.ts';

const MASTER = 'configs/example-master.yaml';
const upTo = (count) => `conc-list: [${Array.from({ length: count }, (_, index) => index + 1).join(', ')}]`;
const widened = (count) => (repo) =>
  repo.replace(MASTER, 'conc-start: 4, conc-end: 16', upTo(count)).addEntry(SINGLE, 'no-evals: true');

/** Holds the plan job's outputs to GitHub's limits, and gives the sizes of the shards. */
function shardSizes({ outputs, plan }) {
  expect(Object.entries(outputs).flat().join('').length).toBeLessThan(500_000);
  const { canary, shards } = stagesFor(outputs);
  const all = [...canary.shards, ...shards.shards];
  expect(all.flatMap(({ jobs }) => jobs.map(({ id }) => id)).sort()).toEqual(plan.jobs.map(({ id }) => id).sort());
  for (const { jobs, steps } of all) {
    expect(new Set(jobs.map((job) => job['runs-on'].join())).size).toBe(1);
    expect(Math.max(...jobs.map((job) => job['timeout-minutes']))).toBeLessThanOrEqual(7200);
    // A step's inputs are environment variables.
    expect(JSON.stringify(steps).length).toBeLessThan(2000);
  }
  return shards.shards.map(({ jobs }) => jobs.length);
}

test('the largest sweep is cut into shards of 256, and one more job is refused with advice', async () => {
  const site = await Site.open({ settings: { jobs: { 'time-limit-minutes': 5000 } } });
  site.propose({ labels: ['full-sweep-enabled'], edit: widened(1200) });
  const run = site.event('opened');
  expect(shardSizes(await site.plan(run))).toEqual([256, 256, 256, 256, 175]);
  // No job reports, as when the runners are gone.
  const report = await site.step(run, 'report', { plan: '.sweepgate/plan.json' });
  await site.finish(run, { report: report.outputs.report, 'report-result': 'failure', 'save-result': 'success' });
  expect(site.github.ourComments(1)[0].length).toBeLessThanOrEqual(65_536);
  expect(site.comment()).toMatch(/Sweep: failed · 扫描：失败[^]*never got a runner[^]*未分配到 runner/);

  site.push((repo) => repo.replace(MASTER, '1200]', '1200, 1201]'));
  expect((await site.plan(site.event('synchronize'))).status).toBe(1);
  expect(site.sections().check).toMatchObject({
    en: expect.stringMatching(/1,201 jobs.*split it.*`toy-\*` \(1,201\)/),
    zh: expect.stringContaining('拆分为多个 PR'),
  });
});

test('jobs whose names and labels outgrow the outputs are refused', async () => {
  const site = await Site.open({
    settings: { jobs: { 'runner-labels': ['a', 'b', 'c'].map((letter) => letter.repeat(150)) } },
  });
  site.propose({ labels: ['full-sweep-enabled'], edit: widened(1000) });
  expect(await site.plan(site.event('opened'))).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('outputs hold 500,000'),
  });
});

test.each([
  [50, ''],
  [51, expect.stringContaining('the last of 51 jobs on `local` waits at least 24.5 hours for its 2 runners')],
])('plan warns when the last of %d one-hour jobs can not start within a day', (count, stderr) => {
  const repo = Repo.example();
  editSettings(repo, { cost: { 'fixed-point-minutes': 60 }, jobs: { 'time-limit-minutes': 120 } }).commit();
  expect(widened(count)(repo).run(['plan', '--base', 'main'])).toMatchObject({ status: 0, stderr });
});

describeWith(['real data'], "InferenceX's configs", () => {
  let site;
  beforeAll(async () => {
    const repo = Repo.real();
    repo.git('checkout', '-q', '-B', 'main');
    repo.write('configs/sweepgate.yaml', 'preset: inferencex-2026-08\nlaunch: { command: [hostname] }\n').commit();
    site = await Site.open({ repo });
  });

  test('`dsr1-*` is planned within every limit', async () => {
    site.propose({ labels: ['full-sweep-enabled'], keys: 'dsr1-*' });
    const planned = await site.plan(site.event('opened'));
    expect(planned.plan.jobs.length).toBeGreaterThan(600);
    expect(Math.max(...shardSizes(planned))).toBeLessThanOrEqual(256);
    expect(site.comment()).toMatch(/Sweep: running · 扫描：运行中[^]*The check passed.*检查已通过/);
  });

  test('`*` is planned with a warning for workflows, and printed for InferenceX', () => {
    const repo = Repo.clone(site.repo.dir).addEntry('*');
    expect(repo.run(['plan', '--base', 'main'])).toMatchObject({
      status: 0,
      stderr: expect.stringMatching(/a workflow can't.*2,465 jobs.*split it.*`dsr1-\*`/),
    });
    expect(
      repo.run(['plan', '--base', 'main', '--format', 'inferencex']).json().single_node['8k1k'].length,
    ).toBeGreaterThan(256);
  });
});
