// The results here are made up, in the shapes that each client's source writes.
import { describe, expect, test } from '@jest/globals';
import { Ajv } from 'ajv';
import fc from 'fast-check';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { objectsIn } from '../../src/results/rows/stream.ts';
import { ROOT } from '../support/repo.ts';
import { AGENTIC, agenticResult, DISAGG, fileOf, SweepInMemory, servingResult, SINGLE } from './support.ts';

const sweep = SweepInMemory.example();
const judge = (content) => sweep.judgeOne(SINGLE, content);
const lines = (...results) => results.map((result) => `${JSON.stringify(result)}\n`).join('');

// One run as four clients would save it: 40 requests of 8,192 and 1,024 tokens in 80 s, at concurrency 4.
const TOKENS = { total_input_tokens: 327_680, total_output_tokens: 40_960, duration: 80 };
const LATENCIES = { mean_ttft_ms: 250, median_ttft_ms: 240, p99_ttft_ms: 400, mean_tpot_ms: 8 };

const vllm = (changes) => ({
  model_id: 'example/toy-model',
  num_prompts: 40,
  request_rate: 'inf',
  max_concurrency: 4,
  completed: 40,
  failed: 0,
  ...TOKENS,
  request_goodput: null,
  output_throughput: 512,
  total_token_throughput: 4608,
  max_concurrent_requests: 8,
  ...LATENCIES,
  mean_e2el_ms: 8000,
  ...changes,
});

const sglang = (changes) => ({
  backend: 'sglang',
  max_concurrency: 4,
  server_info: { internal_states: [{ memory: [1, 2] }] },
  completed: 40,
  ...TOKENS,
  input_throughput: 4096,
  output_throughput: 512,
  total_throughput: 4608,
  ...LATENCIES,
  mean_e2e_latency_ms: 8000,
  concurrency: 3.9,
  accept_length: null,
  ...changes,
});

const aiperf = (changes) => ({
  request_throughput: { unit: 'requests/sec', avg: 0.5 },
  request_latency: { unit: 'sec', avg: 8 },
  request_count: { unit: 'requests', avg: 40 },
  time_to_first_token: { unit: 'ms', avg: 250, p50: 240, p99: 400, min: 100 },
  inter_token_latency: { unit: 'ms', avg: 8 },
  output_token_throughput: { unit: 'tokens/sec', avg: 512 },
  output_sequence_length: { unit: 'tokens', avg: 1024 },
  input_sequence_length: { unit: 'tokens', avg: 8192 },
  // AIPerf 0.1 writes null for each metric that it did not measure.
  error_request_count: null,
  goodput: null,
  input_config: { loadgen: { concurrency: 4 } },
  was_cancelled: false,
  error_summary: [],
  ...changes,
});
const phases = (concurrency) => ({
  input_config: {
    phases: [
      { name: 'main', kind: 'profiling', concurrency },
      { name: 'w', kind: 'warmup', concurrency: 1 },
    ],
  },
});

const summary = (mean, more) => ({
  successful: { mean, ...more },
  errored: { mean: 0 },
  total: { mean: mean * 1.1, max: 4 },
});
const guidellmRun = (streams = 4, metrics = {}) => ({
  config: { strategy: { type_: 'concurrent', streams, max_concurrency: streams } },
  metrics: {
    request_totals: { successful: 40, errored: 0, incomplete: 4, total: 44 },
    request_concurrency: summary(3.5),
    request_latency: summary(8),
    prompt_token_count: summary(8192),
    output_token_count: summary(1024),
    time_to_first_token_ms: summary(250, { median: 240, percentiles: { p99: 400 } }),
    time_per_output_token_ms: summary(8.3),
    inter_token_latency_ms: summary(8),
    output_tokens_per_second: summary(512),
    tokens_per_second: summary(4608),
    ...metrics,
  },
  requests: { successful: [{ output: 'a ] "b" }' }], errored: [], incomplete: [], total: null },
});
const guidellm = (...benchmarks) => ({ metadata: { version: 2 }, benchmarks });
const {
  config: args,
  metrics: { request_totals: totals, ...oldMetrics },
} = guidellmRun();

describe('each client', () => {
  test.each([
    ['vLLM', vllm()],
    ['vLLM, appending', lines(vllm({ output_throughput: 1 }), vllm()).trim()],
    ['SGLang', lines(sglang()).replace('{', '{"request_rate": Infinity,')],
    ['SGLang without a total', lines(sglang({ total_throughput: undefined }))],
    ['SGLang after a warm-up run', lines(sglang({ completed: 1 }), sglang(), sglang({ max_concurrency: 1 }))],
    ['AIPerf', aiperf()],
    ['AIPerf with phases', aiperf({ ...phases(4), total_token_throughput: { unit: 'tokens/sec', avg: 4608 } })],
    ['GuideLLM', guidellm(guidellmRun(2), guidellmRun(4), guidellmRun(8))],
    ['GuideLLM 0.3', guidellm({ args, request_totals: totals, metrics: oldMetrics })],
  ])('%s gives the same row', (_, content) => {
    const { measurements, failure } = judge(content);
    expect(failure).toBeUndefined();
    expect(measurements[0].row).toMatchObject({
      conc: 4,
      tput_per_gpu: 2304,
      output_tput_per_gpu: 256,
      input_tput_per_gpu: 2048,
      mean_ttft: 0.25,
      median_ttft: 0.24,
      p99_ttft: 0.4,
      mean_tpot: 0.008,
      mean_intvty: 125,
      mean_e2el: 8,
    });
  });

  test.each([
    [vllm({ failed: 10 }), '10 of 50 requests failed'],
    [sglang({ output_lens: Array.from({ length: 50 }, () => 0) }), '10 of 50 requests failed'],
    [aiperf({ error_request_count: { avg: 10 } }), '10 of 50 requests failed'],
    [guidellm(guidellmRun(4, { request_totals: { successful: 40, errored: 10 } })), '10 of 50 requests failed'],
    [{ error_request_count: { avg: 10 } }, 'no request succeeded'],
    [aiperf({ request_count: null, request_latency: null, error_request_count: { avg: 10 } }), 'no request succeeded'],
    [sglang({ max_concurrency: 8 }), 'concurrency 8, not 4'],
    [aiperf({ input_config: { loadgen: { concurrency: 8 } } }), 'concurrency 8, not 4'],
    [aiperf(phases(8)), 'concurrency 8, not 4'],
    [guidellm({ ...guidellmRun(), config: { strategy: { type_: 'synchronous' } } }), 'concurrency 1, not 4'],
    [sglang({ total_output_tokens: 400 }), 'output length of 10 tokens'],
    [aiperf({ input_sequence_length: { avg: 550 } }), 'input length of 550 tokens'],
    [guidellm(guidellmRun(4, { output_token_count: summary(16) })), 'output length of 16 tokens'],
    [guidellm(guidellmRun(4, { request_concurrency: { total: { max: 1 } } })), 'peak concurrency of 1'],
    [aiperf({ was_cancelled: true }), 'interrupted'],
    [guidellm(), 'holds no benchmark'],
    [lines(sglang(), sglang()).slice(0, -9), 'is truncated'],
  ])('is held to the same limits: %#', (content, reason) => {
    expect(judge(content).failure.reason.en).toContain(reason);
  });

  test('an appended run that is passed over is noted', () => {
    expect(judge(lines(sglang(), sglang(), sglang({ max_concurrency: 9 }))).notes.map(({ en }) => en)).toEqual([
      expect.stringContaining('2 runs at concurrency 4, of which the last counts'),
      expect.stringContaining('concurrency 9, which was not planned'),
    ]);
  });

  test("one file may hold all of a multi-node job's concurrencies", () => {
    const job = sweep.job(DISAGG);
    const { measurements } = sweep.judge(job, {
      [`${job.id}_gpus_12_ctx_4_gen_8.json`]: lines(servingResult(8), servingResult(2)),
    });
    expect(measurements.map(({ row }) => row.conc)).toEqual([2, 8]);
  });
});

describe('the least that a result must hold', () => {
  test.each([
    [SINGLE, {}, '`num_prompts`, `completed`, `output_throughput`, `total_token_throughput`'],
    [SINGLE, { completed: 9, num_prompts: 9 }, '`output_throughput`, `total_token_throughput`'],
    [
      SINGLE,
      { request_count: { avg: 9 } },
      '`request_throughput.avg`, `input_sequence_length.avg`, `output_token_throughput.avg`',
    ],
    [
      AGENTIC,
      { num_requests_total: 9 },
      '`num_requests_successful`, `request_metrics.throughput.per_gpu.total_tput_tps`, `request_metrics.throughput.per_gpu.output_tput_tps`',
    ],
  ])('is named at once: %#', (job, content, fields) => {
    expect(sweep.judgeOne(job, content).failure.reason.en).toMatch(new RegExp(`json\` lacks ${fields}$`));
  });

  test.each([
    ['result', SINGLE, servingResult(4)],
    ['agentic-result', AGENTIC, agenticResult(2)],
  ])('is what schemas/%s.json requires', (name, job, whole) => {
    const schema = JSON.parse(readFileSync(path.join(ROOT, `schemas/${name}.json`), 'utf8'));
    const least = Object.fromEntries(schema.required.map((field) => [field, whole[field]]));
    expect([new Ajv().validate(schema, whole), sweep.judgeOne(job, least).failure]).toEqual([true, undefined]);
    for (const field of schema.required)
      expect(sweep.judgeOne(job, { ...least, [field]: undefined }).failure.reason.en).toContain(field);
  });
});

describe('reading in pieces', () => {
  const pruned = (value, key) => {
    if (Array.isArray(value)) return key === 'wanted' ? value.map((item) => pruned(item)) : [];
    if (typeof value !== 'object' || value === null) return value;
    return Object.fromEntries(Object.entries(value).map(([inner, item]) => [inner, pruned(item, inner)]));
  };

  test('gives what JSON.parse gives, less the lists that are not wanted, wherever the pieces end', () => {
    const text = fc.string({ unit: fc.constantFrom('"', '\\', '[', ']', '{', '}', ':', '中', '😀', '\n', 'a') });
    const { object } = fc.letrec((tie) => ({
      object: fc.dictionary(fc.oneof(fc.constant('wanted'), text), tie('value'), { maxKeys: 3 }),
      value: fc.oneof({ maxDepth: 4 }, text, fc.integer(), fc.array(tie('value'), { maxLength: 3 }), tie('object')),
    }));
    fc.assert(
      fc.property(
        fc.array(object, { minLength: 1, maxLength: 3 }),
        fc.integer({ min: 3, max: 40 }),
        fc.nat(2),
        (objects, size, indent) => {
          const content = objects.map((one) => JSON.stringify(one, null, indent)).join('\r\n');
          expect(objectsIn(fileOf('x', content, size), ['wanted'])).toEqual(objects.map((one) => pruned(one)));
        },
      ),
      { numRuns: 300 },
    );
  });
});
