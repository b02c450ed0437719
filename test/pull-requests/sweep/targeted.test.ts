import { beforeAll, describe, expect, test } from '@jest/globals';
import { stagesFor } from '../../workflows/support/expressions.ts';
import { DISAGG, SINGLE, Site, VIEWER } from '../../workflows/support/site.ts';

const command = (keys, flags = '') => ({ 'generate-cli-command': `test-config --config-keys ${keys} ${flags}` });
const AGENTIC = 'toy-fp8-local-agentic';
const shape = ({ jobs }) => jobs.map(({ kind, row }) => `${kind} c${row.conc}`);

describe('the inputs of e2e-tests.yml', () => {
  let site;
  const planned = async (inputs) => (await site.plan(site.dispatch(inputs))).plan;
  beforeAll(async () => {
    site = await Site.open();
    site.propose({ keys: DISAGG });
  });

  test("a command is planned at the workflow's own commit, without a canary or a comment", async () => {
    const plan = await planned({ ...command(SINGLE), 'fail-fast': 'false', pr: '' });
    expect(plan).toMatchObject({ trigger: 'targeted', head: site.repo.git('rev-parse', 'main'), canary: null });
    expect(shape(plan)).toEqual(['benchmark c4', 'benchmark c8', 'benchmark c16', 'eval c16']);
    expect(site.github.comments).toEqual([]);
  });

  test('switches and overrides reach the jobs', async () => {
    const evals = { 'eval-limit': '10', 'eval-framework': 'own', 'eval-suite': 'short' };
    const switches = { 'trim-conc': true, 'all-evals': 'true', 'fail-fast': 'true', 'klaud-run': 'true' };
    const { plan, outputs } = await site.plan(site.dispatch({ ...command(SINGLE), ...switches, ...evals }));
    expect(shape(plan)).toEqual(['benchmark c4', 'eval c4', 'eval c8', 'eval c16']);
    expect(plan.jobs[1].row).toMatchObject({ 'eval-framework': 'own', 'eval-suite': 'short' });
    expect(plan.policy).toMatchObject({ evalLimit: '10', failFast: true });
    for (const { name } of stagesFor(outputs).shards.shards[0].jobs) expect(name).toMatch(/^klaud \| toy/);
    expect(shape(await planned({ ...command(SINGLE), 'evals-only': 'true' }))).toEqual(['eval c16']);
    expect((await planned({ ...command(AGENTIC), 'agentx-fast': 'true' })).jobs[0].row.duration).toBe(1200);
    expect((await planned({ ...command(AGENTIC), 'duration-override': '90' })).jobs[0].row.duration).toBe(90);
  });

  test('the power and SWE-bench inputs become variables of the jobs', async () => {
    const inputs = { 'require-power': true, 'power-producer-sha': 'abc123', 'swebench-gen-mode': 'single-shot' };
    expect((await planned({ ...command(SINGLE), ...inputs, 'pr-labels-json': '["x"]' })).policy).toMatchObject({
      env: { REQUIRE_POWER: '1', POWER_PRODUCER_SHA: 'abc123', SWEBENCH_GEN_MODE: 'single-shot' },
      resultScriptMustPass: true,
    });
    expect((await planned({ ...command(SINGLE), 'require-power': false })).policy).not.toHaveProperty('env');
  });

  test('a push to the default branch may not call it, since its results would become the baseline', async () => {
    const push = site.github.addRun({ event: 'push', branch: 'main', payload: { ref: 'refs/heads/main' } });
    const { status, stdout } = await site.step(push, 'plan', { request: JSON.stringify(command(SINGLE)) });
    expect([status, stdout]).toEqual([2, expect.stringContaining('may not call e2e-tests.yml')]);
  });

  test('the settings say how the jobs check out the commit', async () => {
    const checkoutOf = async (other) => {
      const { outputs } = await other.plan(other.dispatch({ ...command(SINGLE), ref: 'main' }));
      return stagesFor(outputs).shards.shards[0].steps[2];
    };
    expect(await checkoutOf(site)).toMatchObject({ submodules: 'recursive', lfs: 'false' });
    const own = await Site.open({ settings: { checkout: { submodules: false, lfs: true } } });
    expect(await checkoutOf(own)).toMatchObject({ submodules: 'false', lfs: 'true' });
  });

  test('two changelog revisions are planned like a pull request', async () => {
    const plan = await planned({ 'changelog-base-ref': 'main', 'changelog-head-ref': 'change', 'trim-conc': 'true' });
    expect(plan).toMatchObject({
      base: site.repo.git('rev-parse', 'main'),
      head: site.repo.git('rev-parse', 'change'),
    });
    expect(shape(plan)).toEqual(['benchmark c2']);
  });

  test.each([
    [{}, 2, 'say what to run'],
    [{ ...command(SINGLE), 'changelog-base-ref': 'main' }, 2, 'not both'],
    [{ 'changelog-base-ref': 'main', 'changelog-head-ref': 'change', ref: 'main' }, 2, 'different commits'],
    [{ ...command(SINGLE), ref: 'nowhere' }, 1, 'not a commit, branch or tag'],
    [{ ...command(SINGLE), 'duration-override': '1h' }, 2, 'whole number'],
    [{ ...command(SINGLE), 'sweep-label': 'full-sweep-enable' }, 2, 'full-sweep-enabled'],
    [{ ...command(SINGLE, '--no-evals'), 'evals-only': 'true' }, 2, 'excludes'],
    [command(SINGLE, '; id'), 2, 'no shell'],
    [command('toy-fp8-local-singel'), 1, SINGLE],
  ])('%j exits %d', async (inputs, status, words) => {
    expect(await site.plan(site.dispatch(inputs))).toMatchObject({ status, stdout: expect.stringContaining(words) });
  });
});

test('a targeted run goes through the check and the budget, and its refusal reaches the comment', async () => {
  const site = await Site.open({ settings: { cost: { 'budget-gpu-hours': 0.1 } } });
  site.propose({ edit: (repo) => repo.replace('configs/example-master.yaml', 'tp: 16', 'tp: 8') });
  const run = (keys) => site.plan(site.dispatch({ ...command(keys), pr: '1' }));
  expect(await run('toy-fp8-local-agentic-wide')).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('title=recipe/gpus'),
  });
  expect((await run(AGENTIC)).status).toBe(1);
  expect(site.sections().targeted).toMatchObject({
    en: expect.stringContaining('above the budget'),
    zh: expect.stringContaining('预算'),
  });
  site.pull.labels = ['budget-approved', 'evals-only'];
  expect((await run(AGENTIC)).plan.policy).toMatchObject({ approvesBudget: true, evalsOnly: false });
});

test('targeted runs go on side by side, and each keeps its state and its link', async () => {
  const site = await Site.open();
  site.propose();
  const [first, second] = ['One', 'Two'].map((name) =>
    site.dispatch({ ...command(DISAGG), pr: '1', 'test-name': name }),
  );
  await Promise.all([site.plan(first), site.plan(second)]);
  await site.finish(first);
  await site.finish(second, { 'stage-result': 'cancelled' });
  expect(site.comment()).toMatch(/^### ⏹️ Targeted run: cancelled · 定向运行：已取消\n\n.*`Two`/);
  expect(site.comment()).toContain(
    `passed 已通过 | [performance 性能](${VIEWER}/inference?unofficialRun=${first.id}) |`,
  );
});

describe("a fork's approved commit", () => {
  async function approving() {
    const site = await Site.open();
    site.propose({ keys: DISAGG, headRepo: 'outsider/bench', message: '[skip-sweep]' });
    const inputs = { pr: '1', 'sweep-label': 'full-sweep-fail-fast', ref: site.github.headOf(site.pull) };
    return { site, inputs };
  }

  test("is the pull request's sweep, which labels leave alone and a later approval replaces", async () => {
    const { site, inputs } = await approving();
    const run = site.dispatch(inputs);
    expect((await site.plan(run)).plan).toMatchObject({
      trigger: 'approval',
      head: inputs.ref,
      policy: { failFast: true },
    });
    expect(Object.keys(site.sections())).toEqual(['check', 'sweep']);
    expect((await site.plan(site.event('labeled', 'documentation'))).outputs.decision).toBe('nothing');
    expect((await site.plan(site.dispatch({ ...inputs, 'sweep-label': 'mistyped' }))).status).toBe(2);
    expect(site.sections().sweep.runId).toBe(run.id);
    await site.plan(site.dispatch(inputs));
    expect(run.cancelRequests).toEqual(['cancel']);
  });

  test('must be named, and is not swept once the head has moved', async () => {
    const { site, inputs } = await approving();
    expect(await site.plan(site.dispatch({ ...inputs, ref: '' }))).toMatchObject({
      status: 2,
      stdout: expect.stringContaining('`ref`'),
    });
    site.push((repo) => repo.write('notes.md', 'A note\n'));
    expect((await site.plan(site.dispatch(inputs))).outputs).toMatchObject({ decision: 'nothing', plan: '' });
    expect(site.sections().sweep.en).toMatch(/cancelled[^]*\/sweep SHA/);
  });
});
