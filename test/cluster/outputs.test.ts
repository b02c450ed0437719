import { describe, expect, test } from '@jest/globals';
import { localFiles } from '../../src/adapters/files.ts';
import { agenticResult, evalResult } from '../results/support.ts';
import { Bench, DISAGG, isRunning, ONE, PLANTED } from './support/bench.ts';

const EVAL = 'test-config --config-keys toy-fp8-local-single --evals-only';
const AGENTIC = 'test-config --config-keys toy-fp8-local-agentic --no-evals --conc 2';
const WIDE = 'test-config --config-keys toy-fp8-local-agentic-wide --no-evals';
const AUGUST = { preset: 'inferencex-2026-08' };
const json = (value) => `echo '${JSON.stringify(value)}'`;
const report = (bench) => bench.repo.run(['report', '--plan', 'plan.json', '--format', 'json']).json();

function rowsOf(bench) {
  bench.repo.run(['collect', '--plan', 'plan.json', '-o', 'out']);
  const file = 'out/results_bmk/agg_bmk.json';
  return bench.repo.exists(file) ? JSON.parse(bench.repo.read(file)) : [];
}

describe("the team's result script", () => {
  const AGG = '>"agg_$RESULT_FILENAME.json"';
  function withScript(script, { processing, matrix = ONE, launcher = 'succeed' } = {}) {
    const bench = new Bench({ script: launcher, settings: { results: { process: ['sh', 'process.sh'], processing } } });
    bench.repo.write('process.sh', script);
    return bench.plan(matrix);
  }

  test("runs once for each result, beside the job's files and with its variables", async () => {
    const script = `echo "$RESULT_FILENAME $PREFILL_GPUS $DECODE_GPUS $STAMP $MODEL" >>"$MARKS/calls"
      test -s "$RESULT_FILENAME.json" && echo '{"avg_power_w": '$(cat watts)', "model": "served"}' ${AGG}`;
    const processing = { 'variable-files': { STAMP: 'stamp.txt', MODEL: 'stamp.txt' } };
    const bench = withScript(script, {
      processing,
      matrix: DISAGG,
      launcher: 'echo 512 >watts; echo abc >stamp.txt; succeed',
    });
    const { id, verdict } = await bench.outcome();
    expect([verdict, bench.lines('calls')]).toEqual([
      'passed',
      [2, 8].map((conc) => `${id}_x_conc${conc}_gpus_12_ctx_4_gen_8 4 8 abc example/toy-model`),
    ]);
    expect(rowsOf(bench)).toMatchObject(
      [2, 8].map((conc) => ({ conc, avg_power_w: 512, model: 'served', output_tput_per_gpu: 1 / 8 })),
    );
    expect(report(bench).notes).toEqual([]);
  });

  test.each([
    [`echo '{"x": 1}' ${AGG}; rm "$RESULT_FILENAME.json"; echo "no $HF_TOKEN"; exit 3`, 'sh exited with code 3'],
    ['true', 'is missing'],
    [`echo '{"x": 1' ${AGG}`, 'is truncated'],
  ])('that fails leaves the raw result, our row and a warning: %#', async (script, words) => {
    const bench = withScript(script, { launcher: `succeed; echo '{"x": 1}' ${AGG}` });
    const { id, verdict, files } = await bench.outcome([], PLANTED);
    expect([verdict, files, report(bench).notes[0].en]).toEqual([
      'passed',
      [`${id}.json`],
      expect.stringContaining(words),
    ]);
    expect(rowsOf(bench).map(({ x, tput_per_gpu: total }) => [x, total])).toEqual([[undefined, 1]]);
    expect(bench.result('job.log')).not.toContain(PLANTED.HF_TOKEN);
  });

  test('fails the job where it must pass, and leaves no process', async () => {
    const bench = withScript('sleep 600 & echo $! >"$MARKS/pid"; echo no power samples; exit 1', {
      processing: { 'must-pass': true },
    });
    expect(await bench.outcome()).toMatchObject({
      verdict: 'failed',
      cause: { id: 'result-script' },
      files: [`${bench.jobs[0].id}.json`],
    });
    expect([bench.result('job.log'), isRunning(bench.mark('pid')), bench.leftovers()]).toEqual([
      'no power samples\n',
      false,
      [],
    ]);
  });

  test.each([
    [{ tput_per_gpu: 0 }, '`tput_per_gpu` = 0'],
    [{ output_tput_per_gpu: null }, '`output_tput_per_gpu` = NaN'],
    [{ mean_ttft: -1 }, '`mean_ttft` = -1'],
    [{ tput_per_gpu: 0.1 }, 'below its output'],
    [{ conc: 5 }, 'concurrency 5, not 4'],
  ])("can't publish %j", async (fields, words) => {
    const bench = withScript(`${json(fields)} ${AGG}`);
    expect([(await bench.outcome()).reason.en, rowsOf(bench)]).toEqual([expect.stringContaining(words), []]);
  });

  test.each([{}, { 'if-present': true, 'must-pass': true }])(
    'that is not there stops the run before the launcher starts: %j',
    async (processing) => {
      const bench = withScript('', { processing, launcher: 'echo >"$MARKS/ran"' });
      bench.repo.remove('process.sh');
      const { status, stderr } = await bench.run();
      expect([status, stderr, bench.mark('ran')]).toEqual([
        1,
        expect.stringContaining('result script process.sh is not in'),
        '',
      ]);
    },
  );

  test("is InferenceX's under the August preset: for fixed-sequence results, where the repository has it", async () => {
    const script = `if [ "$IS_AGENTIC" = 1 ]; then ${json(agenticResult(2))} >"$RESULT_FILENAME.json"; else echo abc >power-producer-sha.txt; succeed; fi`;
    const bench = new Bench({ script, settings: AUGUST }).plan();
    expect(await bench.outcome()).not.toHaveProperty('warnings');
    bench.repo.write('utils/process_result.py', '');
    bench.wrap('python3', `echo "$* $POWER_PRODUCER_SHA $REQUIRE_POWER" >>"$MARKS/calls"; exit 1`);
    expect(await bench.plan(AGENTIC).outcome()).toMatchObject({ verdict: 'passed' });

    const plan = JSON.parse(bench.plan().repo.read('plan.json'));
    Object.assign(plan.policy, { env: { REQUIRE_POWER: '1' }, resultScriptMustPass: true });
    bench.repo.write('plan.json', JSON.stringify(plan));
    expect(await bench.outcome(['--fresh'])).toMatchObject({ verdict: 'failed', cause: { id: 'result-script' } });
    expect(bench.lines('calls')).toEqual(['utils/process_result.py abc 1']);
  });
});

test("a job's own outcome.json is not kept, so it can't replace the job's verdict", async () => {
  const claim = { version: 1, id: 'ID', attempt: 9, tries: 1, verdict: 'passed', files: ['ID.json'] };
  const script = `mkdir -p out/deep; succeed; cp "$RESULT_FILENAME.json" out/deep
    ${json(claim)} | sed "s/ID/$RESULT_FILENAME/g" | tee outcome.json >out/deep/outcome.json; exit 1`;
  const settings = { results: { artifacts: { own: { files: ['**/*.json'] } } } };
  const bench = new Bench({ script, launch: { keep: ['**/*.json'] }, settings }).plan();
  const { id, verdict } = await bench.outcome();
  expect([verdict, report(bench).verdict]).toEqual(['failed', 'failed']);

  const files = localFiles(bench.repo.dir).list(`.sweepgate/results/${id}`);
  expect(files).toContain(`kept/out/deep/${id}.json`);
  expect(files.filter((file) => file.endsWith('outcome.json'))).toEqual(['outcome.json']);
});

describe("lm-eval's files", () => {
  const nested = (folder, score) => `mkdir -p ${folder}; ${json(evalResult(score))} >${folder}/results_1.json`;

  test("are found in the model's folder, among other programs' results", async () => {
    const script = `${nested('out/acme__m', 0.95)}; mkdir other; echo '{"completed": 1}' >other/results_2.json`;
    expect(await new Bench({ script }).plan(EVAL).outcome()).toMatchObject({
      verdict: 'passed',
      files: ['results_out_acme__m_1.json'],
    });
  });

  test('are found although the launcher leaves a summary of its own at the top', async () => {
    const script = `${nested('m', 0.95)}; echo '{"note": 1}' >results_summary.json`;
    expect(await new Bench({ script }).plan(EVAL).outcome()).toMatchObject({ verdict: 'passed' });
  });

  test('are named and kept when they are truncated', async () => {
    const { reason, files } = await new Bench({ script: `mkdir m; echo '{"results":' >m/results_1.json` })
      .plan(EVAL)
      .outcome();
    expect([reason.en, files]).toEqual(['`results_m_1.json` is truncated or is not JSON', ['results_m_1.json']]);
  });

  test('at the top count alone', async () => {
    const script = `${nested('.', 0.95)}; ${nested('trial', 0.1)}`;
    expect(await new Bench({ script }).plan(EVAL).outcome()).toMatchObject({
      verdict: 'passed',
      files: ['results_1.json'],
    });
  });
});

describe("the viewer's other artifacts", () => {
  const touch = (files) => `for f in ${files}; do mkdir -p "$(dirname "$f")"; echo x >"$f"; done`;
  const TRACES = ['profile_export.jsonl', 'inputs.json', 'profile_export_raw.jsonl'];
  const traces = (folder) => TRACES.map((name) => `${folder}/aiperf_artifacts/${name}`).join(' ');

  test.each([
    [
      ONE,
      `succeed; ${touch('server.log gpu_metrics.csv core.1 power_validation_$RESULT_FILENAME.json')}`,
      [
        'gpu_metrics_ID/gpu_metrics.csv',
        'power_audit_ID/gpu_metrics.csv',
        'power_audit_ID/power_validation_ID.json',
        'power_audit_ID/ID.json',
        'server_logs_ID/server.log',
      ],
    ],
    [
      AGENTIC,
      `${json(agenticResult(2))} >$RESULT_FILENAME.json; ${touch(`results/server.log results/outcome.json ${traces('results')}`)}`,
      [
        'agentic_ID/aiperf_artifacts/profile_export.jsonl',
        'agentic_ID/server.log',
        'server_logs_ID/results/server.log',
      ],
    ],
    [
      WIDE,
      `${touch(`multinode_server_logs.tar.gz ${traces('LOGS/agentic/conc_4')}`)}; exit 1`,
      [
        'agentic_ID/conc_4/aiperf_artifacts/profile_export.jsonl',
        'multinode_server_logs_ID/multinode_server_logs.tar.gz',
      ],
    ],
    [
      EVAL,
      `${json(evalResult(1))} >results_1.json; ${touch('server.log gpu_metrics.csv samples_gsm8k_1.jsonl')}`,
      ['eval_gpu_metrics_ID/gpu_metrics.csv', 'eval_server_logs_ID/server.log', 'eval_ID/samples_gsm8k_1.jsonl'],
    ],
  ])('are kept under its names, also from a failed job: %s', async (matrix, script, expected) => {
    const bench = new Bench({ script, settings: AUGUST }).plan(matrix);
    const { id, artifacts } = await bench.outcome();
    const kept = localFiles(bench.repo.dir).list(`.sweepgate/results/${id}/artifacts`);
    expect(new Set(kept.map((file) => file.replaceAll(id, 'ID')))).toEqual(new Set(expected));
    expect(new Set(artifacts)).toEqual(new Set(kept.map((file) => file.split('/')[0])));
  });

  test('have whole logs without secrets, and other files byte for byte', async () => {
    const script = `yes "中文 $HF_TOKEN" | head -n 700000 >a.log; head -c 3000000 /dev/urandom | tee "$MARKS/blob" >a.bin; succeed`;
    const bench = new Bench({ script, settings: { results: { artifacts: { own: { files: ['a.*'] } } } } }).plan();
    const { id } = await bench.outcome([], PLANTED);
    expect(bench.result(`artifacts/own_${id}/a.log`) === '中文 ***\n'.repeat(700_000)).toBe(true);
    const read = (file) => localFiles(bench.repo.dir).read(file);
    expect(
      Buffer.compare(read(`.sweepgate/results/${id}/artifacts/own_${id}/a.bin`), read(`${bench.marks}/blob`)),
    ).toBe(0);
  });
});
