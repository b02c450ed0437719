// What InferenceX's launchers leave and its viewer reads, with made-up figures.
import { describe, expect, test } from '@jest/globals';
import { runAction } from '../support/action.ts';
import {
  AGENTIC,
  agenticResult,
  DISAGG,
  EVAL,
  goodFiles,
  SweepInRepo,
  RESULTS,
  servingResult,
  SINGLE,
  WIDE,
} from './support.ts';

const sweep = SweepInRepo.example();

describe('warm-up requests', () => {
  const accounted = (profiled, errors) =>
    agenticResult(2, {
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
  const unstated = servingResult(2, { max_concurrency: undefined });

  test.each([
    ['concurrency_2_req_rate_inf_gpus_12_ctx_4_gen_8.json', unstated],
    ['concurrency_2_req_rate_2.5_gpus_12_ctx_4_gen_8.json', unstated],
    ['c2_gpus_12_ctx_4_gen_8.json', unstated],
    ['ctx1_gen1_c64_conc2_gpus_12_ctx_4_gen_8.json', unstated],
    ['gpus_12_ctx_4_gen_8.json', servingResult(2)],
    ['conc8_gpus_12_ctx_4_gen_8.json', servingResult(2)],
  ])('%s is the point at concurrency 2', (name, content) => {
    const others = {
      'x_c8_gpus_12_ctx_4_gen_8.json': servingResult(8),
      'c2_gpus_12.pytorch.json': [],
      'settings.json': '{',
    };
    const { failure, measurements, notes } = judge({ [name]: content, ...others });
    expect([failure, notes]).toEqual([undefined, []]);
    expect(measurements[0].row).toMatchObject({ conc: 2, tput_per_gpu: 200, output_tput_per_gpu: 100 });
  });

  test.each([
    [unstated, 'states no concurrency'],
    ['{"completed": 4', 'is truncated'],
  ])('a file that fits no point is named in the place of the missing one: %#', (content, words) => {
    expect(
      judge({ 'gpus_12.json': content, 'c8_gpus_12_ctx_4_gen_8.json': servingResult(8) }).failure.reason.en,
    ).toContain(`_gpus_12.json\` ${words}`);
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
    expect(sweep.judgeOne(WIDE, agenticResult(4)).measurements[0].row).toMatchObject({ ...aggregated, prefill_tp: 16 });
    expect(judge({ 'c2_gpus_12.json': servingResult(2) }).measurements[0].row).toMatchObject(aggregated);
  });

  test('such rows find their baseline, also one stored with the decode parallelism', () => {
    const planned = SweepInRepo.example().passAll();
    planned.writeJobFolder(
      job,
      Object.fromEntries([2, 8].map((conc) => [`${job.id}_c${conc}_gpus_12.json`, servingResult(conc)])),
    );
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
  const planned = SweepInRepo.example().passAll();
  const job = planned.job(WIDE);
  planned
    .writeJobFolder(job, goodFiles(job, { is_multinode: false, tp: 16, ep: 16, dp_attention: 'true' }))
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
    [name]: [2, 8].map((conc) => JSON.stringify(servingResult(conc))).join('\n'),
    [`agg_${name}`]: fields,
  });
  expect([failure, measurements.map(({ row }) => row.watts)]).toEqual([undefined, watts]);
  expect(measurements.flatMap((point) => point.warnings)).toHaveLength(warnings);
});

test("report.json keeps a result's other numbers", () => {
  const planned = SweepInRepo.example().passAll({ peak_memory_gib: 71, label: 'x' });
  const { jobs } = planned.run('report', '--format', 'json').json();
  for (const ending of [SINGLE, AGENTIC]) {
    const [{ values }] = jobs.find(({ id }) => id === planned.job(ending).id).metrics;
    expect([values.peak_memory_gib, values.label, values.mean_ttft_ms]).toEqual([71, undefined, undefined]);
  }
});

test("a job's artifact has what the viewer pairs with its other files", async () => {
  const planned = SweepInRepo.example('preset: inferencex-2026-08').passAll();
  const [evaluation, wide] = [planned.job(EVAL), planned.job(WIDE)];
  planned.writeJobFolder(evaluation, {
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
  expect(planned.json(`${await collected(wide)}/${wide.id}_conc4.json`)).toMatchObject(agenticResult(4));
});
