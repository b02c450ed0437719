import { expect, test } from '@jest/globals';
import { DISAGG } from '../../workflows/support/site.ts';
import { openSite } from '../support/review.ts';

const LABEL = 'full-sweep-enabled';

test("with `dispatch-sweeps`, only the default branch's workflows start jobs", async () => {
  const site = await openSite({
    settings: { 'pull-requests': { 'dispatch-sweeps': true, 'carry-over': true } },
    uploads: true,
  });
  site.propose({ keys: DISAGG });
  /** Plays the pull request's run, which stays open, and the plan job of the run that it dispatches. */
  const sweep = async (...event) => {
    const own = site.event(...event);
    const { outputs } = await site.step(own, 'plan', { upload: true });
    expect(outputs).toMatchObject({ decision: 'dispatch', plan: '', shards: '{}' });
    expect(site.comment()).toMatch(/^### ⏳ Sweep: dispatched/);
    const run = site.github.runs.at(-1);
    expect(run).toMatchObject({
      branch: 'main',
      workflow: 'e2e-tests.yml',
      inputs: { ref: own.headSha, 'sweep-label': LABEL },
    });
    const { plan } = await site.plan(Object.assign(run, { status: 'in_progress', payload: { inputs: run.inputs } }));
    expect(own.cancelRequests).toEqual([]);
    site.github.endRun(own.id, 'success');
    return { run, carried: plan.cost.carried?.jobs ?? 0 };
  };

  const first = await sweep('labeled', LABEL);
  await site.conclude(first.run);
  expect((await site.plan(site.event('labeled', 'documentation'))).outputs.decision).toBe('nothing');
  site.push((repo) => repo.write('notes.md', 'More\n'));
  const second = await sweep('synchronize');
  const third = await sweep('labeled', LABEL);
  expect([first, second, third].map(({ carried }) => carried)).toEqual([0, 1, 0]);
  expect([second.run.conclusion, third.run.status]).toEqual(['cancelled', 'in_progress']);
  await site.plan(site.event('unlabeled', LABEL));
  expect(third.run.conclusion).toBe('cancelled');
});

test('a label that is swapped while its sweep is being dispatched gives only the new sweep', async () => {
  const site = await openSite({ settings: { 'pull-requests': { 'dispatch-sweeps': true } } });
  site.propose({ keys: DISAGG });
  const first = site.event('labeled', LABEL);
  // This run is created now, and so is older than the one that the first run dispatches.
  const swapped = site.event('labeled', 'sweep-enabled');
  site.pull.labels = [LABEL];
  await site.step(first, 'plan');
  const old = site.github.runs.at(-1);
  site.pull.labels = ['sweep-enabled'];
  expect((await site.step(swapped, 'plan')).outputs.decision).toBe('dispatch');
  expect(site.github.runs.at(-1).inputs).toMatchObject({ 'sweep-label': 'sweep-enabled' });
  const { outputs } = await site.plan(Object.assign(old, { status: 'in_progress', payload: { inputs: old.inputs } }));
  expect(outputs).toMatchObject({ decision: 'nothing', plan: '' });
});
