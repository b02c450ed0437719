// What InferenceX's launchers leave and its viewer reads, with made-up figures.
import { describe, expect, test } from '@jest/globals';
import { runAction } from '../support/action.ts';
import {
  AGENTIC,
  agentic,
  DISAGG,
  EVAL,
  goodFiles,
  Planned,
  RESULTS,
  scored,
  serving,
  SINGLE,
  WIDE,
} from './support.ts';

const sweep = Planned.example();
const august = Planned.example('preset: inferencex-2026-08');
const english = (texts) => texts.map(({ en }) => en);

describe('warm-up requests', () => {
  const accounted = (profiled, errors) =>
    agentic(2, {
      num_requests_total: 140,
      num_requests_successful: profiled,
      request_accounting: {
        records_total: 140,
        records_warmup_dropped: 40,
        records_profiled: profiled,
        records_error_dropped: errors,
      },
    });

  test('are neither sent nor failed, even those that had an error', () => {
    expect(sweep.judgeOne(AGENTIC, accounted(90, 30)).measurements[0].row).toMatchObject({ num_requests_total: 140 });
    expect(sweep.judgeOne(AGENTIC, accounted(89, 11)).failure.reason.en).toContain('11 of 100 requests failed');
    expect(sweep.judgeOne(AGENTIC, accounted(0, 100)).failure.reason.en).toContain('no request succeeded');
  });
});

describe('multi-node results', () => {
  const job = sweep.job(DISAGG);
  const judge = (files) =>
    sweep.judge(
      job,
      Object.fromEntries(Object.entries(files).map(([rest, content]) => [`${job.id}_${rest}`, content])),
    );
  const unstated = serving(2, { max_concurrency: undefined });

  test.each([
    ['concurrency_2_req_rate_inf_gpus_12_ctx_4_gen_8.json', unstated],
    ['concurrency_2_req_rate_2.5_gpus_12_ctx_4_gen_8.json', unstated],
    ['c2_gpus_12_ctx_4_gen_8.json', unstated],
    ['ctx1_gen1_c64_conc2_gpus_12_ctx_4_gen_8.json', unstated],
    ['gpus_12_ctx_4_gen_8.json', serving(2)],
    ['conc8_gpus_12_ctx_4_gen_8.json', serving(2)],
  ])('%s is the point at concurrency 2', (name, content) => {
    const others = { 'x_c8_gpus_12_ctx_4_gen_8.json': serving(8), 'c2_gpus_12.pytorch.json': [], 'settings.json': '{' };
    const { failure, measurements, notes } = judge({ [name]: content, ...others });
    expect([failure, notes]).toEqual([undefined, []]);
    expect(measurements[0].row).toMatchObject({ conc: 2, tput_per_gpu: 200, output_tput_per_gpu: 100 });
  });

  test.each([
    [unstated, 'states no concurrency'],
    ['{"completed": 4', 'is truncated'],
  ])('a file that fits no point is named in the place of the missing one: %#', (content, words) => {
    expect(judge({ 'gpus_12.json': content, 'c8_gpus_12_ctx_4_gen_8.json': serving(8) }).failure.reason.en).toContain(
      `_gpus_12.json\` ${words}`,
    );
  });

  test("rows have the roles' hardware, and no decode parallelism where one engine does both", () => {
    const { prefill, decode } = job.row;
    const mixed = {
      ...job,
      row: { ...job.row, prefill: { ...prefill, hardware: 'h200' }, decode: { ...decode, hardware: 'b200' } },
    };
    expect(sweep.judge(mixed, goodFiles(job)).measurements[0].row).toMatchObject({
      prefill_hw: 'h200',
      decode_hw: 'b200',
      decode_tp: 8,
    });
    const aggregated = {
      decode_tp: 0,
      decode_ep: 0,
      decode_pp: 1,
      decode_dcp_size: 1,
      decode_pcp_size: 1,
      num_decode_gpu: 0,
    };
    expect(sweep.judgeOne(WIDE, agentic(4)).measurements[0].row).toMatchObject({ ...aggregated, prefill_tp: 16 });
    expect(judge({ 'c2_gpus_12.json': serving(2) }).measurements[0].row).toMatchObject(aggregated);
  });

  test('such rows find their baseline, also one stored with the decode parallelism', () => {
    const planned = Planned.example().passAll();
    planned.leave(job, Object.fromEntries([2, 8].map((conc) => [`${job.id}_c${conc}_gpus_12.json`, serving(conc)])));
    const rows = planned.rows();
    for (const baseline of [
      rows,
      rows.map((row) => (row.is_multinode ? { ...row, decode_tp: 8, decode_ep: 1 } : row)),
    ]) {
      planned.repo.write('before.json', JSON.stringify(baseline));
      expect(planned.run('compare', '--baseline', 'before.json', '--format', 'json').json().counts.compared).toBe(8);
    }
  });
});

test('an agentic row that a multi-node recipe spells as single-node finds its baseline', () => {
  const planned = Planned.example().passAll();
  const job = planned.job(WIDE);
  planned
    .leave(job, goodFiles(job, { is_multinode: false, tp: 16, ep: 16, dp_attention: 'true' }))
    .run('collect', '-o', 'before');
  expect(planned.run('compare', '--baseline', 'before', '--format', 'json').json().counts.compared).toBe(9);
});

test.each([
  [{ conc: 8, watts: 1 }, [undefined, 1], 1],
  [{ watts: 1 }, [undefined, undefined], 2],
])("of a file's several points, the script's %j goes only to the one that it names", (fields, watts, warnings) => {
  const job = sweep.job(DISAGG);
  const name = `${job.id}_gpus_12_ctx_4_gen_8.json`;
  const { failure, measurements } = sweep.judge(job, {
    [name]: [2, 8].map((conc) => JSON.stringify(serving(conc))).join('\n'),
    [`agg_${name}`]: fields,
  });
  expect([failure, measurements.map(({ row }) => row.watts)]).toEqual([undefined, watts]);
  expect(measurements.flatMap((point) => point.warnings)).toHaveLength(warnings);
});

describe('evals', () => {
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
    const { row } = sweep.judgeOne(EVAL, scored(0.95)).measurements[0];
    expect(row).toMatchObject({
      hw: 'local',
      model_prefix: 'toy',
      score_name: 'em_strict',
      source: `eval_8k1k_${id}/results_1.json`,
    });
    expect(row).not.toHaveProperty('prefill_tp');
  });

  test("under InferenceX's presets a row is spelt as its collector spells it", () => {
    expect(august.judgeOne(EVAL, { ...scored(0.95), model_name: 'served' }).measurements[0].row).toMatchObject({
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
        { 'results.json': scored(0.95) },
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
    [{ ...scored(1), 'n-samples': { gsm8k: { original: 0, effective: 0 } } }, 'on no sample'],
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
    const own = Planned.example("results:\n  score-floors: { '*': 0.1, 'mmlu_*': 0.2, mmlu_a: 0.3, 'big/mmlu*': 0.4 }");
    const floor = (prefix, task) => /floor of (\d+)%/.exec(ofModel(own, prefix, scored(0, task)).failure.reason.en)[1];
    expect([floor('m', 'x'), floor('m', 'mmlu_b'), floor('m', 'mmlu_a'), floor('big', 'mmlu_a')]).toEqual([
      '10',
      '20',
      '30',
      '40',
    ]);
    expect(ofModel(own, 'm', tasks({ gsm8k: exact(0.95, 0.5) })).failure).toBeUndefined();
  });

  test.each([
    ['', scored(0.95), []],
    ['preset: inferencex-2026-08', scored(0.95), []],
    ['', scored(0.1, 'gsm8k_cot'), ['`gsm8k_cot` has no floor', 'match no task of this sweep: `gsm8k`']],
    [
      'results: { score-floors: { gms8k: 0.99, tyo/gsm8k: 0.99, toy/gsm8k: 0.9 } }',
      scored(0.95),
      ['sweep: `gms8k`, `tyo/gsm8k`'],
    ],
    ['', { ...scored(1), 'n-samples': { gsm8k: { original: 1319, effective: 5 } } }, ['only 5 of its 1,319 samples']],
    ['', tasks({ gsm8k: exact(1), text: { 'perplexity,none': 7 } }), ['`text` has no score from 0 to 1']],
  ])('what a score does not prove is noted: %#', (settings, content, notes) => {
    const planned = Planned.example(settings).passAll();
    planned.leave(planned.job(EVAL), { 'results_1.json': content }).run('collect', '-o', 'before');
    const report = planned.run('report', '--baseline', 'before', '--format', 'json').json();
    expect([report.verdict, english(report.notes)]).toEqual([
      'passed',
      notes.map((words) => expect.stringContaining(words)),
    ]);
  });
});

test("report.json keeps a result's other numbers", () => {
  const planned = Planned.example().passAll({ peak_memory_gib: 71, label: 'x' });
  const { jobs } = planned.run('report', '--format', 'json').json();
  for (const ending of [SINGLE, AGENTIC]) {
    const [{ values }] = jobs.find(({ id }) => id === planned.job(ending).id).metrics;
    expect([values.peak_memory_gib, values.label, values.mean_ttft_ms]).toEqual([71, undefined, undefined]);
  }
});

test("a job's artifact has what the viewer pairs with its other files", async () => {
  const planned = Planned.example('preset: inferencex-2026-08').passAll();
  const [evaluation, wide] = [planned.job(EVAL), planned.job(WIDE)];
  planned.leave(evaluation, {
    ...goodFiles(evaluation),
    'meta_env.json': { isl: '8192', recipe_fingerprint: '', eval_concs: [16] },
  });
  planned.repo.write(
    `${RESULTS}/${evaluation.id}/artifacts/eval_${evaluation.id}/samples_gsm8k_1.jsonl`,
    '{"doc_id":0}',
  );
  const collected = async ({ id }) =>
    (await runAction('actions/collect', { cwd: planned.repo.dir, inputs: { plan: 'plan.json', job: id } })).outputs
      .path;
  const folder = await collected(evaluation);
  expect(planned.json(`${folder}/samples_gsm8k_1.jsonl`)).toEqual({ doc_id: 0 });
  expect(planned.json(`${folder}/meta_env.json`)).toMatchObject({
    isl: '8192',
    eval_concs: [16],
    disagg: false,
    prefill_tp: 2,
  });
  expect(planned.json(`${await collected(wide)}/${wide.id}_conc4.json`)).toMatchObject(agentic(4));
});
