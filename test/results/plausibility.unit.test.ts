import { describe, expect, test } from '@jest/globals';
import { stringify } from 'yaml';
import { mergeOver } from '../../src/core/values.ts';
import { AGENTIC, agenticResult, goodFiles, SweepInMemory, servingResult, SINGLE, WIDE } from './support.ts';

const sweep = SweepInMemory.example();
const lengths = (input, output) =>
  servingResult(4, { total_input_tokens: input * 100, total_output_tokens: output * 100 });
const python = (result) => JSON.stringify(result).replace(/"(-?Infinity|NaN)"/, '$1');
const withTotal = (row, rate) =>
  mergeOver(row, { request_metrics: { throughput: { total: { tokens_per_second: rate } } } });
const warningsOf = ({ measurements }) => measurements.flatMap(({ warnings = [] }) => warnings.map(({ en }) => en));

const IMPOSSIBLE = [
  ['throughput', SINGLE, servingResult(4, { output_throughput: 0 }), '`output_throughput` = 0'],
  ['throughput', SINGLE, servingResult(4, { total_token_throughput: 700 }), 'below its output'],
  ['throughput', AGENTIC, agenticResult(2, { output: 0 }), '`output_tput_tps` = 0'],
  ['throughput', AGENTIC, agenticResult(2, { total: 3, output: 400 }), 'below its output'],
  ['requests', SINGLE, servingResult(4, { num_prompts: 10 }), '100 successful requests of 10 sent'],
  ['latency', SINGLE, servingResult(4, { mean_ttft_ms: 0 }), '`mean_ttft_ms` = 0'],
  ['latency', SINGLE, servingResult(4, { 'p99.9_tpot_ms': -3 }), '`p99.9_tpot_ms` = -3'],
  ['latency', SINGLE, python(servingResult(4, { mean_tpot_ms: 'Infinity' })), '`mean_tpot_ms` = Infinity'],
  ['latency', SINGLE, python(servingResult(4, { median_e2el_ms: '-Infinity' })), '`median_e2el_ms` = -Infinity'],
  ['latency', SINGLE, servingResult(4, { mean_itl_ms: 'inf' }), '`mean_itl_ms` = Infinity'],
  ['latency', AGENTIC, agenticResult(2, { ttft: 0 }), '`mean_ttft` = 0'],
  ['input-length', SINGLE, lengths(4095, 1024), 'input length of 4,095 tokens, where 8,192 are planned'],
  ['input-length', SINGLE, lengths(12_289, 1024), 'input length of 12,289 tokens'],
  ['output-length', SINGLE, lengths(8192, 511), 'output length of 511 tokens, where 1,024 are planned'],
  ['output-length', SINGLE, lengths(8192, 1537), 'output length of 1,537 tokens'],
  [
    'requests',
    SINGLE,
    servingResult(4, { num_prompts: 3, completed: 3 }),
    'count of 3, below the planned concurrency of 4',
  ],
  ['requests', AGENTIC, agenticResult(2, { num_requests_total: 1, num_requests_successful: 1 }), 'count of 1'],
  [
    'peak-concurrency',
    SINGLE,
    servingResult(4, { max_concurrent_requests: 1 }),
    'peak concurrency of 1, where 4 is planned',
  ],
];

describe("a result that can't be true", () => {
  const at = (level) =>
    SweepInMemory.example(
      stringify({ results: { plausibility: Object.fromEntries(IMPOSSIBLE.map(([id]) => [id, level])) } }),
    );
  const [warning, off] = [at('warn'), at('off')];

  test.each(IMPOSSIBLE)('fails `%s` and has no row, unless the site relaxes that: %#', (id, job, content, words) => {
    const { failure, measurements } = sweep.judgeOne(job, content);
    expect([failure.cause.id, measurements[0].row]).toEqual(['implausible-result', undefined]);
    expect(failure.reason.en).toContain(words);
    expect(/`results\.plausibility\.(.+)`/.exec(failure.reason.zh)[1]).toBe(id);

    const [warned, ignored] = [warning.judgeOne(job, content), off.judgeOne(job, content)];
    expect([warned.failure, warningsOf(warned)]).toEqual([undefined, [failure.reason.en]]);
    expect([ignored.failure, warningsOf(ignored)]).toEqual([undefined, []]);
  });

  test.each([
    lengths(4096, 512),
    lengths(12_288, 1536),
    servingResult(4, { num_prompts: 4, completed: 4, max_concurrent_requests: 2 }),
    servingResult(4, { std_ttft_ms: 0, median_itl_ms: 0, queue_wait_ms: 0 }),
    python(servingResult(4, { mean_itl_ms: 'NaN', max_concurrency: null, max_concurrent_requests: null })),
    servingResult(4, { model_id: '/models/anything' }),
    servingResult(4, { model_id: 'served-name' }),
  ])('is not one at the limits, or without the facts: %#', (content) => {
    const judged = sweep.judgeOne(SINGLE, content);
    expect([judged.failure, warningsOf(judged)]).toEqual([undefined, []]);
  });

  test('a single output token has no time per token, and the length tolerance is a setting', () => {
    const job = sweep.job(SINGLE);
    const prefillOnly = { ...job, row: { ...job.row, osl: 1 } };
    expect(sweep.judge(prefillOnly, goodFiles(job, { mean_tpot_ms: 0, mean_itl_ms: 0 })).failure).toBeUndefined();
    const strict = SweepInMemory.example('results:\n  plausibility: { length-tolerance: 0.1 }');
    expect(strict.judgeOne(SINGLE, lengths(7000, 1024)).failure.reason.en).toContain('7,000');
  });
});

describe('a result of something else than was planned', () => {
  test.each([
    [
      AGENTIC,
      agenticResult(2, { image: 'example.com/toy/engine:v0' }),
      '`image` = `example.com/toy/engine:v0` instead of `example.com/toy/engine:v1.0.0`',
    ],
    [AGENTIC, agenticResult(2, { model: 'other' }), '`model` = `other`'],
    [AGENTIC, agenticResult(2, { tp: 8, dp_attention: true }), '`tp` = `8` instead of `4`, `dp_attention` = `true`'],
    [WIDE, agenticResult(4, { num_prefill_gpu: 8 }), 'for each of 8 GPUs, where the job has 16'],
    [
      WIDE,
      withTotal(agenticResult(4, { total: 500, num_prefill_gpu: 16 }), 2000),
      'for each of 4 GPUs, where the job has 16',
    ],
    [
      AGENTIC,
      agenticResult(2, { hw: 'mi300x', disagg: true }),
      '`hw` = `mi300x` instead of `cluster:local`, `disagg` = `true`',
    ],
    [SINGLE, servingResult(4, { model_id: 'example/smaller' }), '`model` = `example/smaller`'],
  ])('is a warning: %#', (job, content, words) => {
    const judged = sweep.judgeOne(job, content);
    expect([judged.failure, warningsOf(judged)]).toEqual([undefined, [expect.stringContaining(words)]]);
  });

  test.each([
    [
      AGENTIC,
      agenticResult(2, {
        image: 'example.com#toy/engine:v1.0.0',
        model: '/scratch/weights',
        tp: '4',
        dp_attention: false,
      }),
    ],
    [AGENTIC, agenticResult(2, { image: '/images/engine.sqsh', model: 'toy-model', kv_offload_backend: null })],
    [WIDE, agenticResult(4, { tp: 16, decode_tp: 16, decode_dp_attention: 'false', decode_num_workers: 0 })],
  ])('is not one that a launcher spells in its own way: %#', (job, content) => {
    expect(warningsOf(sweep.judgeOne(job, content))).toEqual([]);
  });

  test("a cluster's alias for a model may stand for any", () => {
    const job = sweep.job(SINGLE);
    expect(warningsOf(sweep.judge({ ...job, row: { ...job.row, model: 'toy-fp8' } }, goodFiles(job)))).toEqual([]);
  });

  test('a variable that never reached the container erases nothing', () => {
    const { row } = sweep.judgeOne(AGENTIC, agenticResult(2, { image: '', recipe_fingerprint: '', own: '' }))
      .measurements[0];
    expect(row).toMatchObject({
      image: sweep.job(AGENTIC).row.image,
      recipe_fingerprint: expect.stringMatching(/^\w{64}$/),
      own: '',
    });
  });
});
