import { describe, expect, test } from '@jest/globals';
import { appendFileSync } from 'node:fs';
import { runAction } from '../support/action.ts';
import {
  AGENTIC,
  agenticResult,
  DISAGG,
  EVAL,
  goodFiles,
  SweepInRepo,
  RESULTS,
  evalResult,
  servingResult,
  SINGLE,
  WIDE,
} from './support.ts';

describe('collect', () => {
  test('makes a row of each kind of result', () => {
    const sweep = SweepInRepo.example().passAll();
    const single = sweep.job(SINGLE);
    sweep.writeJobFolder(single, goodFiles(single, { 'p99.9_tpot_ms': 40, std_tpot_ms: 0, median_e2el_ms: 1500 }));
    expect(sweep.run('collect', '-o', 'out')).toMatchObject({
      status: 0,
      stdout: '8 of 8 jobs passed. Results for 9 of 9 points.\n',
    });
    const rows = sweep.json('out/results_bmk/agg_bmk.json');
    expect(rows).toHaveLength(8);
    expect(rows[0]).toEqual({
      hw: 'local',
      model: 'example/toy-model',
      infmax_model_prefix: 'toy',
      image: single.row.image,
      framework: 'toy-engine',
      precision: 'fp8',
      spec_decoding: 'none',
      disagg: false,
      is_multinode: false,
      isl: 8192,
      osl: 1024,
      conc: 4,
      recipe_fingerprint: single.row['recipe-fingerprint'],
      tp: 2,
      pp: 1,
      dcp_size: 1,
      pcp_size: 1,
      ep: 1,
      dp_attention: 'false',
      tput_per_gpu: 1200,
      output_tput_per_gpu: 400,
      input_tput_per_gpu: 800,
      mean_ttft: 0.25,
      mean_tpot: 0.02,
      mean_intvty: 50,
      'p99.9_tpot': 0.04,
      'p99.9_intvty': 25,
      std_tpot: 0,
      sweepgate: { version: 1, config: 'toy-fp8-local-single', cluster: 'local' },
      median_e2el: 1.5,
    });
    expect(rows.find((row) => row.disagg)).toMatchObject({
      kv_p2p_transfer: 'http',
      prefill_tp: 4,
      decode_num_workers: 1,
      num_prefill_gpu: 4,
      num_decode_gpu: 8,
      tput_per_gpu: 200,
      output_tput_per_gpu: 100,
      input_tput_per_gpu: 400,
    });
    expect(rows.at(-1)).toMatchObject({ ...agenticResult(4), scenario_type: 'agentic-coding', prefill_tp: 16 });
    expect(sweep.json('out/eval_results_all/agg_eval_all.json')).toMatchObject([
      {
        hw: 'local',
        conc: 16,
        task: 'gsm8k',
        score: 0.965,
        score_se: 0.005,
        em_strict: 0.965,
        em_strict_se: 0.005,
        n_eff: 1319,
      },
    ]);
    expect(sweep.json('out/run-stats/run_stats.json')).toEqual({ local: { n_success: 8, total: 8 } });
  });

  test('names a truncated, a missing and a duplicate result, and keeps the others', () => {
    const sweep = SweepInRepo.example().passAll();
    const [single, disagg, other] = [SINGLE, DISAGG, AGENTIC].map((name) => sweep.job(name));
    sweep.writeJobFolder(single, { [`${single.id}.json`]: JSON.stringify(servingResult(4)).slice(0, 60) });
    sweep.repo.remove(`${RESULTS}/${other.id}/${other.id}.json`);
    sweep.writeJobFolder(disagg, { ...goodFiles(disagg), [`${disagg.id}_y_conc8_gpus_12.json`]: servingResult(8) });
    const { status, stdout } = sweep.run('collect');
    expect(status).toBe(1);
    expect(stdout).toContain(`\`${single.id}.json\` is truncated`);
    expect(stdout).toContain(`\`${other.id}.json\` is missing`);
    expect(stdout).toContain(`\`${disagg.id}_y_conc8_gpus_12.json\` are different results`);
    expect(stdout).toContain('5 of 8 jobs passed. Results for 6 of 9 points.');
    expect(sweep.rows().map(({ conc }) => conc)).toEqual([8, 16, 2, 8, 4]);
  });

  test('the highest attempt wins at any depth, even when it is unreadable', () => {
    const sweep = SweepInRepo.example().passAll();
    const [single, wide] = [sweep.job(SINGLE), sweep.job(WIDE)];
    sweep.writeJobFolder(single, {}, { verdict: 'failed' });
    sweep.writeJobFolder(
      single,
      goodFiles(single, { output_throughput: 2 }),
      { attempt: 10 },
      `a/outcome_${single.id}_10`,
    );
    sweep.writeJobFolder(single, {}, { verdict: 'failed', attempt: 2 }, `z/outcome_${single.id}_2`);
    sweep.repo.write(`${RESULTS}/outcome_${single.id}_3/outcome.json`, '{');
    sweep.repo.write(`${RESULTS}/outcome_${wide.id}_2/outcome.json`, '{"version": 1');
    sweep.writeJobFolder({ ...single, id: 'from-another-plan' });
    const { stdout, stderr } = sweep.run('collect');
    expect(stdout).toContain(`\`outcome_${wide.id}_2/outcome.json\` is truncated`);
    expect(stdout).toContain('7 of 8 jobs passed');
    expect(stderr).toMatch(/_3\/outcome.json` is truncated.*from-another-plan/s);
    expect(sweep.rows()[0].output_tput_per_gpu).toBe(1);
  });

  test('two different outcomes of one attempt publish nothing, and two copies of one count once', () => {
    const sweep = SweepInRepo.example().passAll();
    const [single, wide] = [sweep.job(SINGLE), sweep.job(WIDE)];
    sweep.writeJobFolder(single, goodFiles(single), { tries: 2 }, `copy/${single.id}`);
    sweep.writeJobFolder(wide, goodFiles(wide), {}, `copy/${wide.id}`);
    const { status, stdout } = sweep.run('collect');
    expect([status, stdout]).toEqual([1, expect.stringContaining('are different outcomes of attempt 1')]);
    expect(stdout).toContain('7 of 8 jobs passed. Results for 8 of 9 points.');
  });

  test("an outcome can't name a file outside its folder", () => {
    const sweep = SweepInRepo.example().passAll();
    const job = sweep.job(EVAL);
    sweep.repo.write('secret.json', JSON.stringify(evalResult(1)));
    sweep.writeJobFolder(job, {}, { files: ['results/../../../../secret.json'] });
    expect(sweep.run('collect').stdout).toContain('`results*.json` is missing');
  });

  test('leaves no empty artifact, not even from an earlier call', () => {
    const sweep = SweepInRepo.example().passAll();
    expect(sweep.rows()).not.toEqual([]);
    for (const job of sweep.plan.jobs) sweep.writeJobFolder(job, {}, { verdict: 'failed' });
    expect(sweep.run('collect', '-o', 'out', '--format', 'json').json().counts).toMatchObject({
      failed: 8,
      measured: 0,
    });
    expect(['results_bmk', 'eval_results_all', 'run-stats'].map((name) => sweep.repo.exists(`out/${name}`))).toEqual([
      false,
      false,
      true,
    ]);
  });

  test('a folder or a plan that is not there is an error', () => {
    const sweep = SweepInRepo.example();
    expect(sweep.run('collect', '--results', 'typo')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('no folder typo'),
    });
    expect(sweep.repo.run(['report', '--plan', 'nope.json']).stderr).toContain('there is no plan nope.json');
  });

  test('a result with every generated text, larger than a string can be, needs a heap of 64 MiB', () => {
    const large = SweepInRepo.example().passAll();
    const { id } = large.job(SINGLE);
    large.writeJobFolder(large.job(SINGLE), { [`${id}.json`]: '{"generated_texts": [' });
    const file = large.repo.path(`${RESULTS}/${id}/${id}.json`);
    const texts = Buffer.from(`"${'some \\"words\\" ] '.repeat(60)}",`.repeat(10_000));
    for (let size = 0; size < 2 ** 29; size += texts.length) appendFileSync(file, texts);
    appendFileSync(file, `""], ${JSON.stringify(servingResult(4)).slice(1)}`);
    const { status } = large.repo.run(['collect', '--plan', 'plan.json', '-o', 'out'], {
      NODE_OPTIONS: '--max-old-space-size=64',
    });
    large.repo.remove(RESULTS);
    expect([status, large.json('out/results_bmk/agg_bmk.json')[0].tput_per_gpu]).toEqual([0, 1200]);
  });

  test("actions/collect writes one job's artifact under the viewer's name", async () => {
    const sweep = SweepInRepo.example().passAll();
    sweep.writeJobFolder(sweep.job(WIDE), {}, { verdict: 'failed' });
    const outputsFor = async (name) => {
      const { id } = sweep.job(name);
      const { status, outputs } = await runAction('actions/collect', {
        cwd: sweep.repo.dir,
        inputs: { plan: 'plan.json', job: id },
      });
      expect(status).toBe(0);
      return { id, ...outputs };
    };
    const [fixed, agent, evaluation, failed] = await Promise.all([DISAGG, AGENTIC, EVAL, WIDE].map(outputsFor));
    expect([fixed.artifact, agent.artifact, evaluation.artifact, failed.artifact]).toEqual([
      `bmk_${fixed.id}`,
      `bmk_agentic_${agent.id}`,
      `eval_${evaluation.id}`,
      '',
    ]);
    expect(sweep.json(`${fixed.path}/agg_${fixed.id}.json`).map(({ conc }) => conc)).toEqual([2, 8]);
    expect(sweep.json(`${evaluation.path}/results_1.json`)).toEqual(evalResult(0.965));
    expect(sweep.json(`${evaluation.path}/meta_env.json`)).toMatchObject({ hw: 'local', conc: 16 });
  });
});
