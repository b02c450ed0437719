import { expect, test } from '@jest/globals';
import { stagesFor } from '../../workflows/support/expressions.ts';
import { DISAGG, SINGLE, Site } from '../../workflows/support/site.ts';

async function merging(proposal, settings) {
  const site = await Site.open({ settings });
  site.propose(proposal);
  return site;
}

test("a merge is swept in full, whatever its labels and message, and its pull request's closing does not cancel that", async () => {
  const site = await merging({
    labels: ['sweep-enabled', 'evals-only', 'agentx-fast'],
    keys: [SINGLE, 'toy-fp8-local-agentic'],
  });
  const run = site.merge('Merge [skip-sweep]');
  const { plan, outputs } = await site.plan(run);
  expect(plan).toMatchObject({
    trigger: 'push',
    pullRequest: 1,
    base: run.payload.before,
    head: run.payload.after,
    canary: null,
  });
  expect(plan.jobs.filter(({ kind }) => kind === 'benchmark').map(({ row }) => row.duration ?? row.conc)).toEqual([
    4, 8, 16, 3600, 3600,
  ]);
  expect(outputs['fail-fast']).toBe('false');
  await site.plan(site.event('closed'));
  expect(run.cancelRequests).toEqual([]);
  expect(site.comment()).toMatch(/Sweep: running[^]*after the merge/);
});

test.each([
  ['a setting forbids it', {}, { 'pull-requests': { 'sweep-on-merge': false } }],
  ['it adds no entry', { edit: (repo) => repo.write('notes.md', 'A note\n') }, {}],
])('a merge is not swept when %s', async (_, proposal, settings) => {
  const site = await merging(proposal, settings);
  expect(await site.plan(site.merge())).toMatchObject({ status: 0, outputs: { decision: 'nothing', plan: '' } });
});

test("a merge above the budget needs its pull request's approval", async () => {
  const site = await merging({ keys: 'toy-fp8-local-agentic' }, { cost: { 'budget-gpu-hours': 0.1 } });
  const run = site.merge();
  expect(await site.plan(run)).toMatchObject({ status: 1, stdout: expect.stringContaining('title=plan/budget') });
  site.pull.labels = ['budget-approved'];
  expect((await site.plan(run)).outputs.decision).toBe('sweep');
});

test('a push to another branch is refused, and the first push of all is passed over', async () => {
  const site = await merging();
  const run = site.merge();
  Object.assign(run.payload, { before: '0'.repeat(40) });
  expect((await site.plan(run)).outputs.decision).toBe('nothing');
  Object.assign(run.payload, { ref: 'refs/heads/change' });
  expect(await site.plan(run)).toMatchObject({ status: 2, stdout: expect.stringContaining('only pushes to main') });
});

test('a reuse command spares the sweep of new commits and of the merge, or fails the merge once it no longer holds', async () => {
  const site = await merging({ keys: DISAGG });
  const source = site.event('labeled', 'full-sweep-enabled');
  await site.plan(source);
  await site.finish(source);
  site.github.addComment(1, 'maintainer', '/reuse-sweep-run');
  site.push((repo) => repo.write('notes.md', 'A note\n'));
  expect((await site.plan(site.event('synchronize'))).outputs).toMatchObject({ decision: 'reuse', plan: '' });
  expect(site.sections().sweep.en).toMatch(new RegExp(`Sweep: reused[^]*results of run \\[${source.id}\\]`));
  expect((await site.plan(site.event('labeled', 'documentation'))).outputs.decision).toBe('nothing');

  const run = site.merge();
  const { outputs } = await site.plan(run);
  expect(outputs).toMatchObject({ decision: 'reuse', 'reused-run': String(source.id) });
  expect(Object.keys(stagesFor(outputs, { event: 'push' }))).toEqual(['plan', 'report', 'ingest']);
  expect(await site.finish(run, { 'save-result': 'success' })).toMatchObject({
    status: 0,
    outputs: { state: 'reused' },
  });

  for (const artifact of site.github.artifacts) artifact.expired = true;
  const refused = await site.plan(Object.assign(run, { attempt: 2 }));
  expect(refused).toMatchObject({ status: 1, stdout: expect.stringContaining('no sweep starts') });
  expect(refused.outputs).toEqual({});
});
