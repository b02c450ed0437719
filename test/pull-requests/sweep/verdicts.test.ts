import { expect, test } from '@jest/globals';
import { Repo } from '../../support/repo.ts';
import { DISAGG, Site } from '../../workflows/support/site.ts';

const schedule = (site) =>
  site.github.addRun({ event: 'schedule', branch: 'main', payload: { schedule: '43 2 * * *' } });

test.each([
  [[], 0, 'the setting `schedule.configs` is empty', undefined],
  [['*-disagg', 'gone'], 0, 'no config matches `gone`', [DISAGG]],
  [['gone'], 1, 'no config matches `gone`', undefined],
])('a schedule with the configs %j', async (configs, status, words, swept) => {
  const site = await Site.open({ settings: { schedule: { configs } } });
  const { plan, ...result } = await site.plan(schedule(site));
  expect(result).toMatchObject({ status, stdout: expect.stringContaining(words) });
  expect(plan?.jobs.map(({ config }) => config)).toEqual(swept);
});

test('`init` writes the time of the schedule', () => {
  const repo = Repo.with({ 'configs/sweepgate.yaml': "schedule: { cron: '*/30 4 * * 1-5' }\n" });
  expect(repo.run(['init']).status).toBe(0);
  expect(repo.read('.github/workflows/run-sweep.yml')).toContain("- cron: '*/30 4 * * 1-5' #");
});

test("a pull request's run can't write the history", async () => {
  const site = await Site.open({ settings: { history: { branch: 'data' } } });
  site.propose({ keys: DISAGG });
  const run = site.event('labeled', 'sweep-enabled');
  await site.plan(run);
  expect(await site.step(run, 'history')).toMatchObject({
    status: 2,
    stdout: expect.stringContaining('only a push to the default branch'),
  });
});

test('the history refuses a plan that is not what the plan job wrote', async () => {
  const site = await Site.open({
    settings: { history: { branch: 'data' }, schedule: { configs: [DISAGG] } },
    uploads: true,
  });
  const run = schedule(site);
  await site.plan(run);
  expect(await site.step(run, 'history', { digest: '0'.repeat(64) })).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('a job of this run has changed it'),
  });
});

test('a label accepts a regression without a new sweep, and the comment is not green', async () => {
  const site = await Site.open({ settings: { baseline: { fail: { 'throughput-percent': 50 } } } });
  site.propose({ keys: DISAGG });
  const run = site.event('labeled', 'full-sweep-enabled');
  const { plan } = await site.plan(run);
  const workspace = new Repo(run.workspace);
  const results = workspace.path('results');
  await site.repo.start(['run', '--plan', workspace.path('.sweepgate/plan.json'), '--results', results]).done;
  workspace.run(['collect', '--plan', '.sweepgate/plan.json', '--results', results, '--output', 'rows']);
  const faster = JSON.parse(workspace.read('rows/results_bmk/agg_bmk.json')).map((row) => ({
    ...row,
    tput_per_gpu: row.tput_per_gpu * 4,
  }));
  site.github.addArtifact(
    site.github.addRun({ event: 'push', branch: 'main', conclusion: 'success' }).id,
    'results_bmk',
    { 'agg_bmk.json': faster },
  );
  const report = async () => {
    const { outputs } = await site.step(run, 'report', { plan: '.sweepgate/plan.json', results });
    await site.step(run, 'conclude', { 'plan-result': 'success', 'save-result': 'success', report: outputs.report });
    site.github.endRun(run.id, outputs.verdict === 'passed' ? 'success' : 'failure');
    return outputs.verdict;
  };
  expect([plan.jobs.length, await report()]).toEqual([1, 'failed']);
  expect(site.comment()).toContain('add the label `regression-accepted` and re-run the failed report job');

  expect((await site.plan(site.event('labeled', 'regression-accepted'))).outputs.decision).toBe('nothing');
  run.attempt++;
  expect(await report()).toBe('passed');
  expect(site.comment()).toMatch(/### ⚠️ Sweep: passed with accepted regressions[^]*Worst series.*-75\.0%/);
});

test("the sweep after a merge keeps the pull request's acceptance, and drops its repeats", async () => {
  const site = await Site.open();
  site.propose({ keys: DISAGG, labels: ['regression-accepted', 'repeat-3'] });
  const { plan } = await site.plan(site.merge());
  expect([plan.policy.acceptsRegression, plan.jobs.length]).toEqual([true, 1]);
});
