import { describe, expect, test } from '@jest/globals';
import { Bench, DISAGG, ONE } from './support/bench.ts';

async function variablesOf(bench, host) {
  const { jobs } = (await bench.run(['--dry-run'], host)).json();
  const envOf = (pattern) => jobs.find(({ id }) => pattern.test(id))?.env;
  return { single: envOf(/single-c4/), multi: envOf(/disagg/), agentic: envOf(/agentic-c8/) };
}
const inferencex = (launch, preset = 'inferencex-2026-08') =>
  new Bench({ script: '', launch, settings: { preset } }).plan('full-sweep');

describe('launch.env', () => {
  test('is for all jobs or for one kind, and its values stay text', async () => {
    const bench = new Bench({
      launch: {
        env: { A: 'all', B: 'all', RATIO: 'x', 'single-node': { B: 'one', C: '' }, 'multi-node': { B: '$(many)' } },
      },
    });
    bench.repo.replace('configs/sweepgate.yaml', 'RATIO: x', 'RANDOM_RANGE_RATIO: 0.10');
    const { single, multi } = await variablesOf(bench.plan('full-sweep'));
    expect(single).toMatchObject({ A: 'all', B: 'one', C: '', RANDOM_RANGE_RATIO: '0.10', GITHUB_RUN_ID: '' });
    expect([multi.A, multi.B, multi.C]).toEqual(['all', '$(many)', undefined]);
  });

  test("beats the runner's ordinary variables, and nothing else", async () => {
    const env = { HF_HOME: 'env', NAMED: 'env', UNSET: 'env', SITE: 'env', MODEL: 'env', OWN: 'env' };
    const bench = new Bench({ launch: { env, 'pass-env': ['NAMED', 'UNSET'] }, facts: { env: { SITE: 'cluster' } } });
    const { multi } = await variablesOf(bench.addSettings('OWN=row').plan(DISAGG), {
      HF_HOME: 'runner',
      NAMED: 'runner',
    });
    expect(multi).toMatchObject({
      HF_HOME: 'env',
      NAMED: 'runner',
      UNSET: 'env',
      SITE: 'cluster',
      MODEL: 'example/toy-model',
      OWN: 'row',
    });
  });

  test.each([{ RESULT_FILENAME: 'x' }, { 'multi-node': { GITHUB_WORKSPACE: 'x' } }, { 'single-nodes': { A: 'x' } }])(
    'refuses %j at its line',
    (env) => {
      const { status, stderr } = new Bench({ launch: { env } }).repo.run(['plan', '--matrix', ONE]);
      expect([status, stderr]).toEqual([1, expect.stringMatching(/configs\/sweepgate.yaml:\d+:\d+/)]);
    },
  );

  test.each(['inferencex-2026-08', 'inferencex-2026-09'])(
    "%s has the constants of InferenceX's workflows",
    async (preset) => {
      const { single, multi, agentic } = await variablesOf(inferencex({}, preset), { MODAL_TOKEN_ID: 'id-example' });
      const common = {
        RANDOM_RANGE_RATIO: '0.8',
        PYTHONDONTWRITEBYTECODE: '1',
        PYTHONPYCACHEPREFIX: '/tmp/inferencex-pycache',
        SWEBENCH_USE_MODAL: 'true',
        SWEBENCH_GEN_MODE: '',
        REQUIRE_POWER: '0',
        DURATION: '3600',
        MODAL_TOKEN_ID: '***',
      };
      expect(single).toMatchObject({
        ...common,
        HF_HUB_CACHE: '/mnt/hf_hub_cache/',
        RESULT_DIR: '/workspace/results',
        AIPERF_FAILED_REQUEST_THRESHOLD: '0.10',
        TOTAL_CPU_DRAM_GB: '0',
      });
      expect(multi).toMatchObject({ ...common, POWER_PRODUCER_SHA: '', TOTAL_CPU_DRAM_GB: '600' });
      expect([multi.RESULT_DIR, Number(agentic.TOTAL_CPU_DRAM_GB) > 0]).toEqual([undefined, true]);
    },
  );

  test("the runner's own model cache beats the preset's, but not the site's", async () => {
    const cacheOf = async (launch) =>
      (await variablesOf(inferencex(launch), { HF_HUB_CACHE: '/runner' })).single.HF_HUB_CACHE;
    expect([await cacheOf({}), await cacheOf({ env: { HF_HUB_CACHE: '/site' } })]).toEqual(['/runner', '/site']);
  });

  test("a value for all jobs replaces the preset's for one kind", async () => {
    const { single, multi } = await variablesOf(inferencex({ env: { HF_HUB_CACHE: '/ours', RESULT_DIR: null } }));
    expect([single.HF_HUB_CACHE, multi.HF_HUB_CACHE, single.RESULT_DIR, single.SALLOC_EXCLUDE]).toEqual([
      '/ours',
      '/ours',
      undefined,
      'b300-005,b300-006',
    ]);
  });
});

test('a multi-node agentic eval has the concurrency at which it evaluates', async () => {
  const bench = new Bench().plan('test-config --config-keys toy-fp8-local-agentic-wide --no-evals');
  const plan = JSON.parse(bench.repo.read('plan.json'));
  Object.assign(plan.jobs[0].row, { conc: [4, 32], 'eval-conc': 32, 'eval-only': true });
  bench.repo.write('plan.json', JSON.stringify(plan));
  expect((await bench.run(['--dry-run'])).json().jobs[0].env).toMatchObject({ CONC: '32', EVAL_CONC: '32' });
});

test("--runner leaves out the jobs that another runner's launcher is for", async () => {
  const bench = new Bench()
    .edit('configs/runners.yaml', ({ labels }) => Object.assign(labels, { other: ['other_0'] }))
    .edit('configs/example-master.yaml', (configs) => (configs['toy-fp8-local-disagg'].runner = 'other'))
    .plan('full-sweep');
  const configsOf = async (runner) =>
    (await bench.run(['--dry-run', '--runner', runner])).json().jobs.map(({ id }) => id.includes('disagg'));
  expect([await configsOf('other_0'), new Set(await configsOf('local_0'))]).toEqual([[true], new Set([false])]);
  expect((await bench.plan(ONE).run(['--runner', 'other_0'])).stderr).toContain(
    'other_0 has none of the runner labels',
  );
});

test('a job has the submodules of the checkout, and an empty one is named before it starts', async () => {
  const bench = new Bench({ script: 'cat client/tool >"$MARKS/seen" && succeed' }).plan();
  bench.repo.addSubmodule('client', { tool: 'client' });
  expect([(await bench.run()).stderr, bench.mark('seen')]).toEqual([
    expect.not.stringContaining('submodule'),
    'client',
  ]);
  bench.repo.git('submodule', '-q', 'deinit', '-f', 'client');
  expect((await bench.run(['--fresh'])).stderr).toMatch(
    /submodules empty: client; run `git submodule update[^]*started/,
  );
});
