import { expect, test } from '@jest/globals';
import { DISAGG, editSettings, SINGLE, Site } from '../../workflows/support/site.ts';

const FULL = 'non-canary-full-sweep-enabled';
const MASTER = 'configs/example-master.yaml';
const ON = { 'pull-requests': { 'carry-over': true } };
const widen = (repo) => repo.replace(MASTER, 'conc-end: 16', 'conc-end: 32');
const note = (text) => (repo) => repo.write('notes.md', text);

/** The ends of the names of the jobs that run. */
const running = ({ plan }) =>
  plan.jobs.filter(({ carriedFrom }) => !carriedFrom).map(({ name }) => /c[\d,]+( eval)?$/.exec(name)[0]);

/** A pull request whose first sweep has ended. */
async function sweptOnce({ settings, failing, ...proposal } = {}) {
  const site = await Site.open({ settings: { ...ON, ...settings }, uploads: true });
  site.propose({ keys: [SINGLE, DISAGG], ...proposal });
  const first = site.event('labeled', FULL);
  await site.plan(first);
  await site.conclude(first, { failing });
  const push = async (edit) => {
    site.push(edit);
    const run = site.event('synchronize');
    return { run, ...(await site.plan(run)) };
  };
  return { site, first, push };
}

test('a push runs what changed or did not pass, and every later sweep names the run that measured', async () => {
  const { site, first, push } = await sweptOnce({ failing: 'tp2 c8' });
  const second = await push(widen);
  expect(running(second)).toEqual(['c8', 'c32', 'c32 eval']);
  expect(second.plan.cost).toMatchObject({ total: { jobs: 3 }, carried: { jobs: 3 }, atMerge: { jobs: 6 } });
  expect(second.plan.shards.flatMap(({ jobs }) => jobs)).toHaveLength(3);
  expect(site.comment()).toMatch(
    /3 unchanged jobs are carried over, which saves 0 to [\d.]+ GPU-hours[^]*沿用此前的结果/,
  );
  await site.conclude(second.run);

  const third = await push(note('More\n'));
  expect([running(third), third.outputs.shards, third.outputs.canary]).toEqual([[], '{}', '']);
  expect((await site.conclude(third.run)).outputs.state).toBe('passed');
  const files = (name) => site.github.filesOf(third.run.id, name);
  const rows = JSON.parse(files('results_bmk')['agg_bmk.json']);
  const [one, two] = [first.id, second.run.id];
  expect(rows.map(({ conc, sweepgate }) => `${conc} ${sweepgate.carriedFrom}`).sort()).toEqual(
    [`4 ${one}`, `8 ${two}`, `16 ${one}`, `32 ${two}`, `2 ${one}`, `8 ${one}`].sort(),
  );
  const { id } = third.plan.jobs.find(({ kind }) => kind === 'eval');
  expect(Object.keys(files(`eval_${id}`)).sort()).toEqual([`agg_${id}.json`, 'meta_env.json', 'results_1.json']);
  expect(JSON.parse(files('sweep-report')['report.json']).gpuHours.used).toBe(0);
  expect(files('sweep-report')['report.html']).toContain('<span lang="en">carried over</span>');
  expect(site.github.artifacts.filter(({ runId, name }) => runId === third.run.id && name === 'run-stats')).toEqual([]);
  expect(site.comment()).toContain(`The carried results are from runs ${one}, ${two}.`);
  expect(site.comment().match(/\| carried over 沿用 \|/g)).toHaveLength(7);
});

test('a new launcher or submodule, new rules for results, and the label added anew each run everything', async () => {
  const { site, push } = await sweptOnce({ keys: DISAGG });
  const edited = await push((repo) => repo.append('examples/workload/launch.mjs', '// Retuned.\n'));
  expect(running(edited)).toEqual(['c2,8']);
  await site.conclude(edited.run);

  const moved = await push((repo) => repo.addSubmodule('client', { tool: 'client' }));
  expect([running(moved), moved.stdout]).toEqual([['c2,8'], expect.stringContaining('another commit of client')]);
  await site.conclude(moved.run);

  editSettings(site.repo, { results: { 'score-floors': { toy_sums: 0.95 } } }).commit();
  const judged = await push(note('More\n'));
  expect([running(judged), judged.stdout]).toEqual([['c2,8'], expect.stringContaining('by other settings')]);
  await site.conclude(judged.run);
  expect(running(await site.plan(site.event('labeled', FULL)))).toEqual(['c2,8']);
});

test("nothing comes from a shortened sweep or a fork's own run, or without the setting or the upload", async () => {
  const { site, first, push } = await sweptOnce({ keys: DISAGG, labels: ['agentx-fast'] });
  const again = async (edit, inputs) => {
    site.push(edit);
    site.github.comments[0].body = comment;
    return running(await site.plan(site.event('synchronize'), inputs));
  };
  site.pull.labels = [FULL];
  let comment = site.github.comments[0].body;
  const full = await push(note('1\n'));
  expect([running(full), full.stdout]).toEqual([
    ['c2,8'],
    expect.stringContaining(`run ${first.id} changed the duration`),
  ]);
  await site.conclude(full.run);

  comment = site.github.comments[0].body;
  expect(await again(note('2\n'))).toEqual([]);
  expect(await again(note('3\n'), { upload: false })).toEqual(['c2,8']);
  full.run.headRepo = 'outsider/bench';
  expect(await again(note('4\n'))).toEqual(['c2,8']);
  full.run.headRepo = site.github.repo;
  editSettings(site.repo, { 'pull-requests': { 'carry-over': false } }).commit();
  expect(await again(note('5\n'))).toEqual(['c2,8']);
});

test('the budget counts what will run, and a sweep that left no report loses nothing', async () => {
  const cost = { 'fixed-point-minutes': 5, 'budget-gpu-hours': 0.6 };
  const { site, push } = await sweptOnce({ keys: SINGLE, settings: { cost } });
  const second = await push(widen);
  expect(second.plan.cost).toMatchObject({
    total: { gpuHours: { floor: 0.17 } },
    atMerge: { gpuHours: { floor: 0.67 } },
  });
  const checked = await site.check(second.run);
  expect([checked.status, checked.stdout]).toEqual([0, expect.stringContaining('warning[plan/budget]')]);

  await site.finish(second.run, { 'stage-result': 'failure' });
  expect(running(await push(note('More\n')))).toEqual(['c32', 'c32 eval']);
  expect(await site.plan(site.event('labeled', FULL))).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('above the budget'),
  });
});

test('the jobs that a running sweep has finished are carried over once it is cancelled', async () => {
  const site = await Site.open({ settings: ON, uploads: true });
  site.propose();
  const first = site.event('labeled', FULL);
  await site.plan(first);
  site.github.intercept('actions/cancel-workflow-run', async (_, proceed) => {
    const reply = proceed();
    await site.conclude(first, { absent: 'c16', cancelled: true });
    return reply;
  });
  site.push(note('More\n'));
  expect(running(await site.plan(site.event('synchronize')))).toEqual(['c16']);
  expect(site.comment()).toMatch(new RegExp(`\\[${first.id}\\].*cancelled`));
});
