import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { AGENTIC, agenticResult, DISAGG, EVAL, SweepInMemory, evalResult, servingResult, SINGLE } from './support.ts';

describe("judging a job's files", () => {
  const sweep = SweepInMemory.example('results:\n  score-floors: { toy/gpqa: 0.3, gpqa: 0.8 }');
  const judge = (job, files) => sweep.judge(job, files);
  const judgeOne = (name, content) => sweep.judgeOne(name, content);

  test.each([
    [SINGLE, servingResult(4, { completed: 95 }), undefined],
    [SINGLE, servingResult(4, { completed: 94 }), 'request-errors'],
    [SINGLE, { completed: 0, num_prompts: 0 }, 'request-errors'],
    [AGENTIC, agenticResult(2, { num_requests_successful: 90 }), undefined],
    [AGENTIC, agenticResult(2, { num_requests_successful: 89 }), 'request-errors'],
    [EVAL, evalResult(0.9), undefined],
    [EVAL, evalResult(0.899), 'score-below-floor'],
    [EVAL, evalResult(0.31, 'gpqa'), undefined],
    [
      EVAL,
      { results: { group: { alias: 'group' }, gpqa: { 'acc_stderr,none': 'N/A', 'acc,none': 0.2 } } },
      'score-below-floor',
    ],
  ])('limits and floors %#', (name, content, id) => {
    expect(judgeOne(name, content).failure?.cause.id).toBe(id);
  });

  test.each([
    [SINGLE, '', 'is empty'],
    [SINGLE, [], 'holds no JSON object'],
    [SINGLE, servingResult(8), 'measured at concurrency 8, not 4'],
    [SINGLE, servingResult(4, { output_throughput: -1 }), 'output_throughput'],
    [SINGLE, JSON.stringify(servingResult(4)).replace('2400', 'NaN'), 'total_token_throughput'],
    [AGENTIC, agenticResult(2, { request_metrics: {} }), 'throughput'],
    [
      AGENTIC,
      JSON.stringify(agenticResult(2, { x: 'here' })).replace('"here"', '['.repeat(9000) + ']'.repeat(9000)),
      'too deeply',
    ],
    [EVAL, evalResult(96.5), 'no score from 0 to 1'],
    [EVAL, { results: {} }, 'has no scores'],
  ])('unusable results %#', (name, content, reason) => {
    expect(judgeOne(name, content).failure).toMatchObject({
      cause: { id: 'bad-results' },
      reason: { en: expect.stringContaining(reason) },
    });
  });

  test("reads Python's Infinity, a byte order mark and UTF-16", () => {
    const text = JSON.stringify(servingResult(4, { note: 'NaN "x"' })).replace(
      '{',
      '{"request_rate": Infinity, "std_itl_ms": NaN,',
    );
    for (const content of [text, `\ufeff${text}`, Buffer.from(`\ufeff${text}`, 'utf16le')])
      expect(judgeOne(SINGLE, content).measurements[0].row.tput_per_gpu).toBe(1200);
  });

  test('without roles in the file name, all GPUs are prefill GPUs; an unplanned point is left out', () => {
    const job = sweep.job(DISAGG);
    const files = Object.fromEntries(
      [2, 8, 9].map((conc) => [`${job.id}_a_conc${conc}_gpus_16.json`, servingResult(conc)]),
    );
    const { measurements, notes, failure } = judge(job, files);
    expect(failure).toBeUndefined();
    expect(notes).toHaveLength(1);
    expect(measurements[1].row).toMatchObject({
      num_prefill_gpu: 16,
      num_decode_gpu: 0,
      output_tput_per_gpu: 50,
      input_tput_per_gpu: 100,
    });
  });

  test('an eval of every concurrency owes a file for each', () => {
    const disagg = sweep.job(DISAGG);
    const job = { ...disagg, kind: 'eval', row: { ...disagg.row, 'eval-all-concs': true } };
    expect(judge(job, { 'results_conc2.json': evalResult(0.95) }).failure.reason.en).toBe(
      '`results*conc8.json` is missing',
    );
  });

  test('no content makes it throw, and every cut of a file fails', () => {
    const whole = JSON.stringify(servingResult(4));
    const fields = fc.dictionary(
      fc.constantFrom(...Object.keys({ ...servingResult(1), ...agenticResult(1), ...evalResult(1) })),
      fc.jsonValue(),
    );
    const damaged = fields.map((changes) => ({
      ...servingResult(4),
      ...agenticResult(2),
      ...evalResult(1),
      ...changes,
    }));
    fc.assert(
      fc.property(
        fc.constantFrom(SINGLE, AGENTIC, EVAL),
        fc.oneof(damaged, fc.json(), fc.uint8Array().map(Buffer.from)),
        (name, content) => {
          for (const { row, problem } of judgeOne(name, content).measurements) expect(row ?? problem).toBeDefined();
        },
      ),
      { numRuns: 500 },
    );
    for (let length = 0; length < whole.length; length++)
      expect(judgeOne(SINGLE, whole.slice(0, length)).failure).toBeDefined();
  });
});
