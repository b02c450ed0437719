import { describe, expect, test } from '@jest/globals';
import { symlinkSync } from 'node:fs';
import { AWKWARD, Bench, DISAGG, expectedOf, leaks, ONE, PLANTED } from './support/bench.ts';

const OF_THE_RUN = { GITHUB_ACTIONS: 'true', GITHUB_RUN_ID: '77', GITHUB_RUN_ATTEMPT: '2' };

describe('the job contract', () => {
  test('gives each kind of row its variables', async () => {
    const bench = new Bench().plan('full-sweep', 'agentx-fast');
    const { jobs } = (await bench.run(['--dry-run'], { RUNNER_NAME: 'local_1', HF_TOKEN: 'hf_example' })).json();
    const envOf = (pattern) => jobs.find(({ id }) => pattern.test(id)).env;

    expect(envOf(/single-c4/)).toMatchObject({
      RUNNER_NAME: 'local_1',
      RUNNER_TYPE: 'local',
      RESULT_FILENAME: bench.jobs[0].id,
      EXP_NAME: 'toy_8k1k',
      RECIPE_FINGERPRINT: expect.stringMatching(/^[\da-f]{64}$/),
      IMAGE: 'example.com/toy/engine:v1.0.0',
      DISAGG: 'false',
      CONC: '4',
      ISL: '8192',
      OSL: '1024',
      RANDOM_RANGE_RATIO: '0.8',
      SCENARIO_SUBDIR: 'fixed_seq_len/',
      IS_AGENTIC: '0',
      TP: '2',
      GPU_COUNT: '2',
      RUN_EVAL: 'false',
      KV_OFFLOADING: '',
      HF_TOKEN: '***',
    });
    expect(envOf(/single-eval/)).toMatchObject({ RUN_EVAL: 'true', EVAL_ONLY: 'true', CONC: '16' });
    expect(envOf(/agentic-c8/)).toMatchObject({
      IS_AGENTIC: '1',
      ISL: '0',
      MAX_MODEL_LEN: '0',
      DURATION: '1200',
      AIPERF_EXPERIMENTAL_FAST: '1',
      KV_OFFLOADING: 'dram',
      KV_OFFLOAD_BACKEND_METADATA: '{"name":"toy-cache"}',
    });
    expect(envOf(/disagg/)).toMatchObject({
      IS_MULTINODE: 'true',
      CONC_LIST: '2 8',
      PREFILL_TP: '4',
      DECODE_NUM_WORKERS: '1',
      DECODE_DP_ATTN: 'false',
      KV_P2P_TRANSFER: 'http',
      CONFIG_FILE: 'recipes/disagg-1p1d.yaml',
    });
    expect(envOf(/disagg/).TP).toBeUndefined();
    expect(bench.repo.exists('.sweepgate')).toBe(false);
  });

  test('takes each degree of parallelism from its own field, on one node and in both roles', async () => {
    // No two numbers are equal, so a variable that is read from the wrong field or role has a wrong value.
    const single = { tp: 12, pp: 2, 'dcp-size': 3, 'pcp-size': 5, ep: 4, 'dp-attn': true };
    const prefill = { 'num-worker': 7, tp: 18, pp: 8, 'dcp-size': 6, 'pcp-size': 10, ep: 9, 'dp-attn': true };
    const decode = { 'num-worker': 13, tp: 28, pp: 11, 'dcp-size': 14, 'pcp-size': 15, ep: 16, 'dp-attn': false };
    const bench = new Bench({ facts: { 'gpus-per-node': 120 } }).edit('configs/example-master.yaml', (configs) => {
      const scenario = (key) => configs[key].scenarios['fixed-seq-len'][0];
      scenario('toy-fp8-local-single')['search-space'] = [{ ...single, 'conc-list': [1] }];
      scenario('toy-fp8-local-disagg')['search-space'] = [{ prefill, decode, 'conc-list': [1] }];
    });
    bench.plan('test-config --config-keys toy-fp8-local-single toy-fp8-local-disagg --no-evals');
    const { jobs } = (await bench.run(['--dry-run'])).json();
    const envOf = (pattern) => jobs.find(({ id }) => pattern.test(id)).env;

    expect(envOf(/single/)).toMatchObject({
      TP: '12',
      PP_SIZE: '2',
      DCP_SIZE: '3',
      PCP_SIZE: '5',
      EP_SIZE: '4',
      DP_ATTENTION: 'true',
      GPU_COUNT: '120',
    });
    expect(envOf(/disagg/)).toMatchObject({
      PREFILL_NUM_WORKERS: '7',
      PREFILL_TP: '18',
      PREFILL_PP_SIZE: '8',
      PREFILL_DCP_SIZE: '6',
      PREFILL_PCP_SIZE: '10',
      PREFILL_EP: '9',
      PREFILL_DP_ATTN: 'true',
      DECODE_NUM_WORKERS: '13',
      DECODE_TP: '28',
      DECODE_PP_SIZE: '11',
      DECODE_DCP_SIZE: '14',
      DECODE_PCP_SIZE: '15',
      DECODE_EP: '16',
      DECODE_DP_ATTN: 'false',
    });
  });

  test('passes values byte for byte, and only what is allowed', async () => {
    const bench = new Bench({
      script: 'env -0 >"$MARKS/env"; succeed',
      launch: { 'pass-env': ['EXTRA'] },
      facts: { env: { SITE: 'a,b' } },
    });
    bench.addSettings(`X=${AWKWARD}`, "Y=two\nlines 'and' `more` 中文").plan(DISAGG);
    expect((await bench.action('run', { env: { ...PLANTED, ...OF_THE_RUN, EXTRA: 'yes' } }).done).outputs.verdict).toBe(
      'passed',
    );
    const seen = bench.variables('env');
    expect(seen).toMatchObject({ ...expectedOf(bench), Y: "two\nlines 'and' `more` 中文", SITE: 'a,b', EXTRA: 'yes' });
    expect(seen).toMatchObject({ ...OF_THE_RUN, GITHUB_WORKSPACE: expect.stringContaining('.sweepgate/work') });
    expect(leaks(seen)).toEqual([]);
    expect(Object.keys(seen).filter((name) => /^(INPUT|GITHUB)_/.test(name))).toHaveLength(4);
  });

  test.each(['LD_PRELOAD', 'RESULT_FILENAME'])('refuses a plan that sets %s, before any job starts', async (name) => {
    const bench = new Bench({ script: 'echo >"$MARKS/ran"' }).addSettings('HARMLESS=x').plan('full-sweep');
    bench.repo.replace('plan.json', 'HARMLESS', name);
    const { status, stderr } = await bench.run();
    expect([status, bench.mark('ran')]).toEqual([1, '']);
    expect(stderr).toContain(`toy-fp8-local-disagg may not set ${name}`);
  });

  test("no setting lets the runner's token through", () => {
    const { status, stderr } = new Bench({ launch: { secrets: ['GITHUB_TOKEN'] } }).repo.run(['plan', '--matrix', ONE]);
    expect(status).toBe(1);
    expect(stderr).toMatch(/configs\/sweepgate.yaml:\d+:\d+/);
  });

  test('keeps logs with their secrets hidden, and their text inert', async () => {
    const script = 'echo "token $HF_TOKEN"; echo ::error::forged; echo "again $HF_TOKEN" >server.log; succeed';
    const bench = new Bench({ script }).plan();
    const { stdout } = await bench.action('run', { env: PLANTED }).done;
    expect(stdout).toContain('token ***');
    expect(stdout).not.toMatch(/^::error|hf_example/m);
    expect(bench.result('job.log')).toContain('token ***');
    expect(bench.result('kept/server.log')).toBe('again ***\n');
  });

  test('keeps both ends of a log that is too long', async () => {
    const bench = new Bench({
      script: 'echo first; yes a line of filler | head -c 12000000; echo; echo last; succeed',
    }).plan();
    await bench.run();
    expect(bench.result('job.log')).toMatch(/^first\n.*\[sweepgate left out 3.4 MiB\].*\nlast\n$/s);
    expect(bench.result('job.log').length).toBeLessThan(8.1 * 2 ** 20);
  });

  test('takes neither a stale file nor a link for a result', async () => {
    const bench = new Bench({
      script: '[ -z "$LINK" ] || { point >other; ln -s other "$RESULT_FILENAME.json"; }',
      launch: { 'pass-env': ['LINK'] },
    }).plan();
    const stale = `${bench.jobs[0].id}.json`;
    bench.repo.write(stale, '{"completed":9,"num_prompts":9,"total_token_throughput":2,"output_throughput":1}');
    for (const env of [{}, { LINK: '1' }])
      expect(await bench.outcome([], env)).toMatchObject({
        verdict: 'failed',
        cause: { id: 'bad-results' },
        files: [],
      });
    expect(bench.repo.exists(stale)).toBe(true);
  });

  test("keeps parallel evals' fixed file names apart", async () => {
    const script = `echo '{"results":{"t'$CONC'":{"exact_match,strict-match":1}}}' >results.json
      echo >"$MARKS/$CONC"; await 4; await 8; await 16`;
    const bench = new Bench({ script }).plan('test-config --config-keys toy-fp8-local-single --all-evals --evals-only');
    expect((await bench.run(['--parallel', '3'])).status).toBe(0);
    expect(bench.jobs.map((job) => Object.keys(JSON.parse(bench.result('results.json', job)).results))).toEqual([
      ['t4'],
      ['t8'],
      ['t16'],
    ]);
  });

  test('runs in a copy that has uncommitted files, links and what git ignores', async () => {
    const bench = new Bench({ script: 'cat new link venv/tool >"$MARKS/seen"; echo changed >new; succeed' }).plan();
    bench.repo.write('.gitignore', 'venv/\n').write('venv/tool', 'c').write('new', 'a');
    symlinkSync('new', bench.repo.path('link'));
    expect((await bench.run()).status).toBe(0);
    expect([bench.mark('seen'), bench.repo.read('new'), bench.repo.read('venv/tool')]).toEqual(['aac', 'a', 'c']);
  });
});
