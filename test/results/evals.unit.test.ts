// How lm-eval's results are judged and written as rows, with made-up figures.
import { expect, test } from '@jest/globals';
import { AGENTIC, DISAGG, EVAL, SweepInMemory, evalResult } from './support.ts';

const sweep = SweepInMemory.example();
const august = SweepInMemory.example('preset: inferencex-2026-08');

const tasks = (results, more) => ({ results, ...more });
const exact = (strict, flexible = strict) => ({
  'exact_match,strict-match': strict,
  'exact_match,flexible-extract': flexible,
});
const ofModel = (planned, prefix, content) => {
  const job = planned.job(EVAL);
  return planned.judge({ ...job, row: { ...job.row, 'model-prefix': prefix } }, { 'results.json': content });
};

test('a row has what the viewer keys on', () => {
  const { id } = sweep.job(EVAL);
  const { row } = sweep.judgeOne(EVAL, evalResult(0.95)).measurements[0];
  expect(row).toMatchObject({
    hw: 'local',
    model_prefix: 'toy',
    score_name: 'em_strict',
    source: `eval_8k1k_${id}/results_1.json`,
  });
  expect(row).not.toHaveProperty('prefill_tp');
});

test("under InferenceX's presets a row is spelt as its collector spells it", () => {
  expect(august.judgeOne(EVAL, { ...evalResult(0.95), model_name: 'served' }).measurements[0].row).toMatchObject({
    hw: 'LOCAL',
    model: 'served',
    tp: 2,
    prefill_tp: 2,
    decode_tp: 2,
    prefill_num_workers: 1,
    decode_num_workers: 1,
    decode_dp_attention: 'false',
    em_flexible: null,
  });
  const rowAs = (ending, changes) => {
    const job = august.job(ending);
    return august.judge(
      { ...job, kind: 'eval', row: { ...job.row, ...changes?.(job.row) } },
      { 'results.json': evalResult(0.95) },
    ).measurements[0].row;
  };
  expect(rowAs(AGENTIC)).toMatchObject({ isl: 0, osl: 0, source: expect.not.stringMatching(/\dk\d+k/) });
  expect(rowAs(DISAGG, ({ decode }) => ({ decode: { ...decode, 'dp-attn': true } }))).toMatchObject({
    tp: 4,
    ep: 1,
    decode_tp: 8,
    dp_attention: 'prefill=false,decode=true',
  });
});

test.each([
  [{ 'exact_match,resolved': 0.6 }, { score: 0.6, score_name: 'em_strict', em_strict: 0.6 }],
  [{ 'exact_match,extract_abcd': 0.6 }, { score: 0.6, score_name: 'em_flexible', em_flexible: 0.6 }],
  [
    { 'acc_norm,none': 0.7, 'acc,none': 0.6 },
    { score: 0.6, score_name: 'accuracy' },
  ],
  [
    { 'bleu,none': 31, 'f1,none': 0.6 },
    { score: 0.6, score_name: 'f1' },
  ],
  [
    { 'word_perplexity,none': 7.3, 'bits_per_byte,none': 0.6 },
    { score: null, score_name: null },
  ],
  [{ 'wer,none': 0.1 }, { score: null }],
])('the score of %j', (figures, row) => {
  const { failure, measurements } = sweep.judgeOne(
    EVAL,
    tasks({ own: figures }, { higher_is_better: { own: { wer: false } } }),
  );
  expect([failure, measurements]).toMatchObject([undefined, [{ row, metrics: figures }]]);
});

test.each([
  [
    tasks({ gsm8k: { alias: 'gsm8k' }, arc: exact(0.5) }, { group_subtasks: { gsm8k: [] } }),
    'no score from 0 to 1 for `gsm8k`',
  ],
  [tasks({ gsm8k: { alias: 'gsm8k' }, part: exact(0.5) }, { group_subtasks: { gsm8k: ['part'] } }), undefined],
  [{ ...evalResult(1), 'n-samples': { gsm8k: { original: 0, effective: 0 } } }, 'on no sample'],
])('a task that was not evaluated does not pass its floor: %#', (content, words) => {
  expect(sweep.judgeOne(EVAL, content).failure?.reason.en).toEqual(words && expect.stringContaining(words));
});

test('tasks are judged one by one', () => {
  const { failure, measurements } = sweep.judgeOne(
    EVAL,
    tasks({ gsm8k: exact(0.95), percent: exact(95), text: { 'perplexity,none': 7 } }),
  );
  expect(measurements.map(({ row }) => row?.score)).toEqual([0.95, undefined, null]);
  expect(failure.reason.en).toBe('`results_1.json` has no score from 0 to 1 for `percent`');
  expect(sweep.judgeOne(EVAL, tasks({ gsm8k: { 'perplexity,none': 7 } })).failure.reason.en).toContain('for `gsm8k`');
});

test.each([
  ['qwen3.5', 'gsm8k', 0.94],
  ['glm5', 'gsm8k', 0.94],
  ['glm5.1', 'gsm8k', 0.93],
  ['minimaxm2.5', 'gsm8k', 0.92],
  ['dsr1', 'gsm8k', 0.91],
  ['dsv4', 'gsm8k', 0.91],
  ['gptoss', 'gsm8k', 0.91],
  ['glm5.2', 'gsm8k', 0.9],
  ['dsr1', 'swebench_lite', 0.5],
  ['dsr1', 'gpqa_diamond_cot_n_shot', 0.3],
  ['dsr1', 'any_other', 0.85],
])("InferenceX's floor for %s on %s is %d, under every filter", (prefix, task, floor) => {
  const causes = [exact(floor), exact(floor - 0.001, 1), exact(1, floor - 0.001)].map(
    (figures) => ofModel(august, prefix, tasks({ [task]: figures })).failure?.cause.id,
  );
  expect(causes).toEqual([undefined, 'score-below-floor', 'score-below-floor']);
});

test('of several floors, the one for the model counts, then the exact name, then the longest pattern', () => {
  const own = SweepInMemory.example(
    "results:\n  score-floors: { '*': 0.1, 'mmlu_*': 0.2, mmlu_a: 0.3, 'big/mmlu*': 0.4 }",
  );
  const floor = (prefix, task) =>
    /floor of (\d+)%/.exec(ofModel(own, prefix, evalResult(0, task)).failure.reason.en)[1];
  expect([floor('m', 'x'), floor('m', 'mmlu_b'), floor('m', 'mmlu_a'), floor('big', 'mmlu_a')]).toEqual([
    '10',
    '20',
    '30',
    '40',
  ]);
  expect(ofModel(own, 'm', tasks({ gsm8k: exact(0.95, 0.5) })).failure).toBeUndefined();
});
