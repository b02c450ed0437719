// What act gets wrong (fail-fast, cancellation, empty matrices), judged with GitHub's own expression evaluator.
import { beforeAll, describe, expect, test } from '@jest/globals';
import { evaluate, expand, stagesFor, workflow } from './support/expressions.ts';
import { DISAGG, Site } from './support/site.ts';

const ALL = ['plan', 'gate', 'admitted', 'stage', 'canary', 'shards', 'report'];
const ids = (...args) => Object.keys(stagesFor(...args));

describe('a sweep with a gate and images to stage', () => {
  let site, outputs, plan;
  beforeAll(async () => {
    const local = { driver: 'slurm', 'control-runner': 'login' };
    site = await Site.open({
      settings: { clusters: { local }, jobs: { 'runner-labels': ['self-hosted'], 'time-limit-minutes': 720 } },
    });
    site.repo.append('configs/runners.yaml', '    slurm: { squash: { dir: /images, import: submit-host } }\n').commit();
    site.propose({ keys: 'toy-*' });
    ({ outputs, plan } = await site.plan(site.event('labeled', 'full-sweep-fail-fast')));
  });

  test('runs every stage, and every job once, on its runner and at the measured commit', () => {
    const { gate, stage, canary, shards, ...others } = stagesFor(outputs);
    expect(Object.keys(others)).toEqual(['plan', 'admitted', 'report']);
    const control = { cluster: 'local', 'runs-on': ['self-hosted', 'login'] };
    expect([gate.items, stage.items]).toMatchObject([[control], [{ ...control, commit: plan.head }]]);
    expect(canary.shards[0].jobs.map(({ id }) => id)).toEqual([plan.canary]);
    const all = [...canary.shards, ...shards.shards];
    const jobs = all.flatMap((shard) => shard.jobs);
    expect(jobs).toHaveLength(plan.jobs.length);
    for (const { id, name, row, timeLimitMinutes } of plan.jobs) {
      const job = jobs.find((item) => item.id === id);
      expect(job).toMatchObject({ name, 'runs-on': ['self-hosted', row.runner] });
      expect(job['timeout-minutes']).toBeGreaterThan(3 * timeLimitMinutes);
    }
    for (const { steps } of all) expect(steps).toContainEqual({ digest: outputs['plan-digest'] });
    for (const { steps } of all) expect(steps).toContainEqual(expect.objectContaining({ ref: plan.head }));
    expect(shards.shards.map((shard) => shard['max-parallel'])).toEqual([2, 2]);
  });

  test.each([
    ['full-sweep-fail-fast-no-canary', true, false],
    ['full-sweep-enabled', false, true],
    ['sweep-enabled', false, false],
  ])('%s has fail-fast %s in both matrices, and a canary: %s', async (label, failFast, hasCanary) => {
    site.pull.labels = [];
    const { canary, shards } = stagesFor((await site.plan(site.event('labeled', label))).outputs);
    expect([shards, ...shards.shards].map((strategy) => strategy['fail-fast'])).toEqual([failFast, failFast, failFast]);
    expect(canary !== undefined).toBe(hasCanary);
  });

  test.each(['plan', 'gate', 'stage', 'canary'])(
    'only the report follows once %s fails, times out or is cancelled',
    (id) => {
      const expected = [...ALL.slice(0, ALL.indexOf(id) + 1), 'report'];
      expect(ids(outputs, { results: { [id]: 'failure' } })).toEqual(expected);
      expect(ids(outputs, { results: { [id]: 'cancelled' } })).toEqual(expected);
      expect(ids(outputs, { cancelAfter: id })).toEqual(expected.toSpliced(-1, 0, 'stopped'));
    },
  );

  test('a comment that could not be written stops nothing', () => {
    expect(ids(outputs, { results: { admitted: 'failure' } })).toEqual(ALL);
  });

  test.each([
    ['fail', { results: { shards: 'failure' } }, false],
    ['time out', { results: { shards: 'cancelled' } }, false],
    ['are cancelled with the run', { results: { shards: 'cancelled' }, cancelAfter: 'shards' }, true],
  ])('when shards %s, the report is told whether the run was cancelled', (_, ending, cancelled) => {
    const { needs } = stagesFor(outputs, ending).report;
    const told = workflow('sweep-stages.yml').jobs.report.steps.flatMap((step) => step.with?.['run-cancelled'] ?? []);
    expect(told.map((value) => expand(value, { needs }))).toEqual([cancelled, cancelled]);
  });
});

test('with `evals-last`, the evals are shards of their own, which start however the others ended', async () => {
  const site = await Site.open({ settings: { labels: { modifiers: { last: { 'evals-last': true } } } } });
  site.propose({ keys: 'toy-*', labels: ['last', 'full-sweep-enabled'] });
  const step = workflow('sweep-stages.yml').jobs.plan.steps.find(({ id }) => id === 'plan');
  const run = site.event('opened');
  const { outputs, plan } = await site.plan(run, { 'last-shards': step.with['last-shards'] });
  const stages = stagesFor(outputs, { results: { shards: 'failure' } });
  const kindsIn = ({ shards }) =>
    new Set(shards.flatMap(({ jobs }) => jobs.map(({ id }) => plan.jobs.find((job) => job.id === id).kind)));
  expect([stages.shards, stages['last-shards']].map(kindsIn)).toEqual([new Set(['benchmark']), new Set(['eval'])]);
  expect(stages['last-shards'].needs).toHaveProperty('shards');
  for (const stop of [{ results: { canary: 'failure' } }, { cancelAfter: 'shards' }])
    expect(ids(outputs, stop)).not.toContain('last-shards');

  // A workflow from an earlier release has no such job, and must still start the evals.
  site.github.endRun(run.id, 'cancelled');
  const earlier = await site.plan(site.event('synchronize'));
  expect(kindsIn(stagesFor(earlier.outputs).shards)).toEqual(new Set(['benchmark', 'eval']));
});

describe('no matrix is ever empty', () => {
  test.each([
    ['without a label', { keys: DISAGG }, ['plan']],
    [
      'with an empty plan',
      { labels: ['full-sweep-enabled'], edit: (repo) => repo.write('notes.md', 'A note\n') },
      ['plan'],
    ],
    ['when the canary is the only job', { labels: ['full-sweep-enabled'], keys: DISAGG }, ['plan', 'canary', 'report']],
    ['with no gate, staging or canary', { labels: ['sweep-enabled'], keys: DISAGG }, ['plan', 'shards', 'report']],
  ])('%s', async (_, proposal, expected) => {
    const site = await Site.open();
    site.propose(proposal);
    const { status, outputs } = await site.plan(site.event('opened'));
    expect(status).toBe(0);
    expect(ids(outputs)).toEqual(expected);
  });

  test('when the plan job fails before it has outputs', () => {
    expect(ids({}, { results: { plan: 'failure' } })).toEqual(['plan']);
  });
});

test.each([
  [{ 'test-name': 'Smoke', 'generate-cli-command': 'full-sweep', 'dispatch-id': 'a1' }, 'e2e Test - Smoke a1'],
  [{ 'generate-cli-command': 'full-sweep' }, 'e2e Test - full-sweep'],
])('a targeted run with %j is named %s', (inputs, name) => {
  expect(expand(workflow('e2e-tests.yml')['run-name'], { inputs }).trim()).toBe(name);
});

test.each([
  ['Run Sweep', 'pull_request', 'failure', true],
  ['Run Sweep', 'push', 'success', false],
  ['Run Sweep', 'schedule', 'success', false],
  ['Check changelog', 'pull_request', 'success', false],
  ['Check changelog', 'merge_group', 'success', true],
  ['Review events', 'pull_request_review', 'success', true],
  ['Review events', 'pull_request', 'skipped', false],
  [undefined, undefined, undefined, true],
])('after a run of %s on %s that ended in %s, the follow-up runs: %s', (name, event, conclusion, runs) => {
  const github = { event: name ? { workflow_run: { name, event, conclusion } } : {} };
  expect(evaluate(workflow('follow-up.yml').jobs['follow-up'].if, { github })).toBe(runs);
});

test.each([
  [{ review: { state: 'approved' } }, true],
  [{ review: { state: 'dismissed' } }, true],
  [{ review: { state: 'commented' } }, false],
  [{ changes: { base: { ref: { from: 'main' } } } }, true],
  [{ changes: { title: { from: 'Old' } } }, false],
])('the event %j updates the sign-off: %s', (event, updates) => {
  expect(Boolean(evaluate(workflow('review-events.yml').jobs.note.if, { github: { event } }))).toBe(updates);
});
