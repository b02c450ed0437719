import { expect, test } from '@jest/globals';
import { DISAGG, Site } from '../../workflows/support/site.ts';
import { followUp } from '../support/review.ts';

const LABEL = 'full-sweep-enabled';

async function proposed(options) {
  const site = await Site.open({ uploads: true, ...options });
  site.propose({ keys: DISAGG });
  return site;
}

const refuseEdits = ({ github }) => {
  for (const id of ['issues/update-comment', 'issues/create-comment'])
    github.fail(id, { status: 403, message: 'Forbidden', times: Infinity });
};
const decisionOn = async (site, ...event) => (await site.plan(site.event(...event))).outputs.decision;

test.each([
  ['its verdict', false],
  ['anything', true],
])(
  'a sweep that could not write %s passes, does not run again, and is mended by the follow-up',
  async (_, fromStart) => {
    const site = await proposed();
    if (fromStart) refuseEdits(site);
    const run = site.event('labeled', LABEL);
    await site.plan(run);
    refuseEdits(site);
    expect(await site.conclude(run)).toMatchObject({ status: 0, stdout: expect.stringContaining('::warning::') });
    site.github.interceptors = [];
    expect(await decisionOn(site, 'labeled', 'documentation')).toBe('nothing');
    if (!fromStart) expect(await decisionOn(site, 'ready_for_review')).toBe('nothing');
    await followUp(site, run);
    expect(site.comment()).toMatch(/^### ✅ Sweep: passed · 扫描：已通过[^]*1 job: 1 passed[^]*\/reuse-sweep-run/);
  },
);

test('any later follow-up closes a sweep that ended without its report job', async () => {
  const site = await proposed();
  const run = site.event('labeled', LABEL);
  await site.plan(run);
  const later = site.event('labeled', 'documentation');
  site.github.endRun(later.id, 'success');
  await followUp(site, later);
  expect(site.comment()).toContain('Sweep: running');
  site.github.endRun(run.id, 'failure');
  await followUp(site, later);
  expect(site.comment()).toMatch(/Sweep: failed[^]*ended without a report/);
  expect(await decisionOn(site, 'labeled', 'bug')).toBe('nothing');
});

test('a run that is stuck without jobs blocks nothing, but one with queued jobs is cancelled', async () => {
  const site = await proposed();
  const stuck = site.event('labeled', LABEL);
  await site.plan(stuck);
  stuck.status = 'queued';
  const waiting = Object.assign(site.event('labeled', 'bug'), {
    status: 'queued',
    jobs: [{ name: 'a', status: 'queued' }],
  });
  expect(await decisionOn(site, 'reopened')).toBe('sweep');
  expect([stuck.cancelRequests, waiting.cancelRequests]).toEqual([[], ['cancel']]);
});

test('a timeout is a failure with its own words, and a cancellation stays one', async () => {
  const site = await proposed();
  const run = site.event('labeled', LABEL);
  await site.plan(run);
  expect((await site.conclude(run, { stopped: 'c2,8' })).outputs.state).toBe('failed');
  expect(site.comment()).toMatch(/Sweep: failed[^]*The job timed out[^]*任务已超时/);
  expect((await site.conclude(run, { stopped: 'c2,8', cancelled: true })).outputs.state).toBe('cancelled');
  for (const stage of ['gate', 'telemetry', 'stage']) {
    const { outputs } = await site.finish(run, { [`${stage}-result`]: 'cancelled', 'run-cancelled': false });
    expect([outputs.state, site.comment()]).toEqual([
      'failed',
      expect.stringContaining('timed out or lost its runner'),
    ]);
  }
});

test('a conflict in the changelog is explained until it is resolved', async () => {
  const site = await proposed();
  const run = site.event('opened');
  await site.plan(run);
  expect(site.comment()).not.toContain('conflict');
  site.repo.addEntry('toy-fp8-local-agentic').commit();
  await followUp(site, run);
  expect(site.comment()).toMatch(
    /has a conflict · 变更日志有冲突[^]*`perf-changelog.yaml`[^]*sweepgate changelog resolve/,
  );

  site.repo.git('checkout', '-q', 'change');
  expect(() => site.repo.git('merge', '-q', 'main')).toThrow();
  expect(site.repo.run(['changelog', 'resolve']).status).toBe(0);
  site.repo.git('commit', '-q', '--no-edit');
  site.repo.git('checkout', '-q', 'main');
  await site.plan(site.event('synchronize'));
  expect(site.comment()).not.toContain('conflict');
});
