// The plan, announce and conclude bundles against the fake GitHub: what act can't show, since it cancels nothing.
import { beforeAll, describe, expect, test } from '@jest/globals';
import { TOKENS } from '../../support/github/server.ts';
import { DISAGG, editSettings, SINGLE, Site } from '../../workflows/support/site.ts';

const FULL = 'full-sweep-enabled';
const LINK = 'https://github.com/acme/bench/pull/1';

async function proposed(proposal = {}, settings = {}) {
  const site = await Site.open({ settings });
  site.propose({ keys: DISAGG, ...proposal });
  return site;
}

/** A pull request whose sweep has started. */
async function sweeping(proposal) {
  const site = await proposed(proposal);
  const run = site.event('labeled', FULL);
  expect((await site.plan(run)).outputs.decision).toBe('sweep');
  return { site, run };
}

const decisionOn = async (site, ...event) => (await site.plan(site.event(...event))).outputs.decision;
const oneMorePoint = (repo) => repo.addEntry(SINGLE);

describe('check only', () => {
  test.each([
    ['no primary label', { labels: ['all-evals'] }, /add one of the labels `sweep-enabled`[^]*添加以下任一标签/],
    ['a draft', { labels: [FULL], draft: true }, /drafts are not swept[^]*不扫描草稿/],
    ['[skip-sweep]', { labels: [FULL], message: 'Retune\n\n[skip-sweep]' }, /says `\[skip-sweep\]`[^]*最新提交带有/],
    ['no entry', { edit: (repo) => repo.write('notes.md', 'A note\n') }, /needs no sweep[^]*不需要扫描/],
  ])('%s, and the comment says why', async (_, proposal, why) => {
    const site = await proposed(proposal, { 'pull-requests': { 'drafts-sweep': false } });
    expect(await site.plan(site.event('opened'))).toMatchObject({
      status: 0,
      outputs: { decision: 'check-only', plan: '' },
    });
    expect(site.comment()).toMatch(why);
    expect(Object.keys(site.sections())).toEqual(['check']);
  });

  test.each([
    ['a finding', { keys: 'toy-fp8-local-singel' }, /changelog\/unknown-key/],
    ['two primary labels', { labels: [FULL, 'sweep-enabled'] }, /label\/conflict/],
    [
      'a missing launcher',
      { edit: (repo) => repo.addEntry(DISAGG).remove('examples/workload/launch.mjs') },
      /has no launcher[^]*没有启动器/,
    ],
  ])('%s fails a labelled run, and starts nothing', async (_, proposal, shown) => {
    const site = await proposed({ labels: [FULL], ...proposal });
    const { status, outputs, stdout } = await site.plan(site.event('opened'));
    expect({ status, outputs }).toEqual({ status: 1, outputs: {} });
    expect(stdout).toContain('::error::no sweep starts');
    expect(site.comment()).toMatch(shown);
  });

  test.each([
    [{}, 1],
    [{ 'if-present': true }, 0],
    [{ 'if-present': true, 'must-pass': true }, 1],
    [{ jobs: ['agentic'] }, 0],
  ])('a result script that the commit lacks, with %j, gives exit %i', async (processing, status) => {
    const site = await proposed({ labels: [FULL] }, { results: { process: ['sh', 'rows.sh'], processing } });
    expect((await site.plan(site.event('opened'))).status).toBe(status);
    expect(/has no result script[^]*没有结果处理脚本/.test(site.comment())).toBe(status === 1);
  });

  test("a fork's own run neither sweeps nor writes, with its read-only token", async () => {
    const site = await proposed({ labels: [FULL], headRepo: 'outsider/bench' });
    site.github.tokens[TOKENS.actions].permissions = { contents: 'read', actions: 'read', 'pull-requests': 'read' };
    const { status, outputs, stdout } = await site.plan(site.event('synchronize'));
    expect({ status, outputs }).toMatchObject({ status: 0, outputs: { decision: 'check-only', plan: '' } });
    expect(stdout).not.toContain('::warning');
  });

  test("the base branch's budget holds, whatever the pull request makes of it, until the label approves", async () => {
    const edit = (repo) => editSettings(repo, { cost: { 'budget-gpu-hours': 1000 } }).addEntry('toy-fp8-local-agentic');
    const site = await proposed({ labels: [FULL], edit }, { cost: { 'budget-gpu-hours': 0.1 } });
    expect((await site.plan(site.event('opened'))).status).toBe(1);
    expect(site.comment()).toContain('plan/budget');
    expect(await decisionOn(site, 'labeled', 'budget-approved')).toBe('sweep');
  });
});

describe('while a sweep runs', () => {
  test('an unrelated label, a corrected link and a targeted run arrive: it goes on, and its verdict appears', async () => {
    const { site, run } = await sweeping();
    expect(await decisionOn(site, 'labeled', 'documentation')).toBe('nothing');
    site.push((repo) => repo.replace('perf-changelog.yaml', /XXX\n$/, `${LINK}\n`));
    expect(await decisionOn(site, 'synchronize')).toBe('nothing');
    const targeted = site.dispatch({ pr: '1', 'generate-cli-command': `test-config --config-keys ${SINGLE}` });
    expect((await site.plan(targeted)).outputs.decision).toBe('sweep');
    expect(run.cancelRequests).toEqual([]);

    expect((await site.finish(run)).outputs.state).toBe('passed');
    expect(site.comment()).toMatch(/✅ Sweep: passed[^]*⏳ Targeted run: running/);
    expect(await decisionOn(site, 'unlabeled', 'documentation')).toBe('nothing');
    expect(site.sections().sweep.runId).toBe(run.id);
    expect(await decisionOn(site, 'labeled', FULL)).toBe('sweep');
  });

  test('new commits cancel it and wait for its end, and it does not overwrite the newer sweep', async () => {
    const { site, run } = await sweeping();
    const { github } = site;
    const bystanders = [
      github.addRun({ workflow: 'check-changelog.yml', pulls: [1] }),
      github.addRun({ headRepo: 'outsider/bench' }),
      github.addRun({ pulls: [2] }),
    ];
    const deciding = site.event('labeled', 'documentation');
    github.endsOnCancel = false;
    github.intercept(
      'actions/get-workflow-run',
      ({ params }, proceed) => {
        const [reply, asked] = [proceed(), github.run(params.run_id)];
        if (asked.cancelRequests.length > 0) github.endRun(asked.id, 'cancelled');
        return reply;
      },
      Infinity,
    );
    site.push((repo) => repo.append('examples/workload/launch.mjs', '// Retuned.\n'));
    const newer = site.event('synchronize');
    bystanders.push(site.event('labeled', 'bug'));

    expect((await site.plan(newer)).outputs.decision).toBe('sweep');
    expect([run, deciding]).toMatchObject([0, 1].map(() => ({ cancelRequests: ['cancel'], status: 'completed' })));
    expect(github.requestsTo('actions/list-jobs-for-workflow-run')).toHaveLength(2);
    expect(bystanders.flatMap(({ cancelRequests }) => cancelRequests)).toEqual([]);
    await site.finish(run, { 'stage-result': 'failure' });
    expect(site.sections().sweep).toMatchObject({ runId: newer.id, en: expect.stringContaining('Sweep: running') });
    expect(site.comment()).toMatch(new RegExp(`\\| \\[${run.id}\\].*cancelled 已取消`));
  });

  test('a modifier that changes the jobs replaces it', async () => {
    const { site, run } = await sweeping({ keys: SINGLE });
    const { plan } = await site.plan(site.event('labeled', 'evals-only'));
    expect(plan.jobs.map(({ kind }) => kind)).toEqual(['eval']);
    expect(run.cancelRequests).toEqual(['cancel']);
  });

  test.each([
    ['closing the pull request', (site) => Object.assign(site.pull, { state: 'closed' }) && site.event('closed')],
    ['removing the label', (site) => site.event('unlabeled', FULL)],
  ])('%s cancels it', async (_, happen) => {
    const { site, run } = await sweeping();
    expect(await site.plan(happen(site))).toMatchObject({ status: 0, outputs: { decision: 'cancel', plan: '' } });
    expect(run.conclusion).toBe('cancelled');
    expect(site.comment()).toMatch(/Sweep: cancelled[^]*扫描：已取消/);
  });

  test('a re-run of an old run changes nothing', async () => {
    const { site, run } = await sweeping();
    site.push(oneMorePoint);
    const newer = site.event('synchronize');
    await site.plan(newer);
    const before = site.comment();
    expect((await site.plan(Object.assign(run, { attempt: 2, status: 'in_progress' }))).outputs.decision).toBe(
      'nothing',
    );
    expect([site.comment(), newer.cancelRequests]).toEqual([before, []]);
  });
});

test('a re-run of the newest run sweeps again', async () => {
  const { site, run } = await sweeping();
  await site.finish(run, { 'stage-result': 'failure' });
  await site.plan(Object.assign(run, { attempt: 2, status: 'in_progress' }));
  expect(site.sections().sweep.en).toMatch(/Sweep: running[^]*attempt 2/);
});

test('ten runs among 150 other comments leave one of ours, and a marker in another is ignored', async () => {
  const { site, run } = await sweeping();
  const { github } = site;
  const [copied] = github.ourComments(1);
  github.comments.length = 0;
  github.endRun(run.id, 'failure');
  for (let count = 0; count < 150; count++) github.addComment(1, 'outsider', count === 7 ? copied : 'Any news?');
  for (let count = 0; count < 10; count++) expect(await decisionOn(site, 'labeled', FULL)).toBe('sweep');
  expect(github.comments).toHaveLength(151);
  expect(github.comments[7].body).toBe(copied);
  expect(site.comment().match(/cancelled 已取消/g)).toHaveLength(9);
}, 300_000);

test('a token that may not comment still sweeps, and the missing permission is named', async () => {
  const site = await proposed({ labels: [FULL] });
  site.github.tokens[TOKENS.actions].permissions = { contents: 'read', actions: 'read', 'pull-requests': 'read' };
  const { outputs, status, stdout } = await site.plan(site.event('opened'));
  expect([outputs.decision, status]).toEqual(['sweep', 0]);
  expect(stdout).toMatch(/::warning::.*pull-requests: write/);
});

describe('the end of a run that has no report', () => {
  let site, run;
  beforeAll(async () => void ({ site, run } = await sweeping()));

  test.each([
    [{ 'plan-result': 'failure' }, 'failed', /plan could not be saved/],
    [{ 'gate-result': 'failure' }, 'failed', /gate failed with an error/],
    [{ 'gate-result': 'cancelled' }, 'cancelled', /cancelled before/],
    [{ 'stage-result': 'failure' }, 'failed', /could not be staged/],
    [{ 'fetch-result': 'failure' }, 'failed', /could not be collected/],
    [{ 'report-result': 'failure' }, 'failed', /could not be collected/],
    [{ 'gate-result': 'success' }, 'cancelled', /cancelled before/],
  ])('%j is %s', async (stages, state, words) => {
    expect(await site.finish(run, stages)).toMatchObject({ status: 1, outputs: { state } });
    expect(site.sections().sweep).toMatchObject({
      en: expect.stringMatching(words),
      zh: expect.stringContaining('下一步'),
    });
  });
});
