import { describe, expect, test } from '@jest/globals';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { describeWith, REAL_DATA } from '../support/needs.ts';
import { Repo } from '../support/repo.ts';
import { projectFiles, seriesConfig } from './measured.ts';
import { agenticResult, goodFiles, SweepInRepo, evalResult } from './support.ts';

const compare = (sweep, baseline = 'base') => sweep.run('compare', '--baseline', baseline, '--format', 'json');

/** The example, with the usual results collected into base/. */
function withBaseline(settings) {
  const sweep = SweepInRepo.example(settings).passAll();
  return { sweep, rows: sweep.rows('base') };
}

function against(sweep, rows) {
  sweep.repo.write('rows.json', JSON.stringify(rows));
  return compare(sweep, 'rows.json').json();
}

describeWith(['real data'], "InferenceX's published Kimi K3 results", () => {
  test('all 35 points match their own rows, with and without offloading', () => {
    const file = path.resolve(REAL_DATA, 'baseline-kimik3-h200.json');
    const published = JSON.parse(readFileSync(file, 'utf8'));
    const selection = 'test-config --config-keys kimik3-fp4-h200-vllm-agentic --no-evals';
    const sweep = new SweepInRepo(Repo.real(), ['--preset', 'inferencex-2026-08', '--matrix', selection]);
    // The file lists the points in the config's order, which gives each its row without any matching.
    const planned = sweep.plan.jobs.map((job) => ({ job, conc: job.row.conc[0] }));
    expect(planned.map(({ conc }) => conc)).toEqual(published.map(({ conc }) => conc));
    for (const [index, { job, conc }] of planned.entries()) {
      const {
        tput_per_gpu: total,
        output_tput_per_gpu: output,
        mean_ttft: ttft,
        mean_tpot: tpot,
      } = published[index].metrics;
      const result = agenticResult(conc, {
        total: total * 1.1,
        output: output * 1.1,
        ttft: ttft * 1.1,
        tpot: tpot * 1.1,
      });
      sweep.writeJobFolder(job, { [`${job.id}_conc${conc}.json`]: result });
    }

    const { points, counts } = compare(sweep, file).json();
    expect(counts).toMatchObject({ points: 35, compared: 35 });
    expect(points.map(({ metrics }) => metrics.total.baseline)).toEqual(
      published.map(({ metrics }) => metrics.tput_per_gpu),
    );
    const balanced = points.slice(10);
    const twins = [8, 10, 12, 14, 16].map((conc) => balanced.filter((point) => point.conc === conc));
    expect(twins.map((pair) => new Set(pair.map(({ metrics }) => metrics.total.baseline)).size)).toEqual([
      2, 2, 2, 2, 2,
    ]);

    const report = sweep.run('report', '--baseline', file).stdout;
    expect(report.match(/ \(\+10\.0%\)/g)).toHaveLength(35 * 4);
    expect(report).toContain('(2026-08-07, image `vllm/vllm-openai:kimi-k3`, [run 30781313910](');

    sweep.repo.write('fewer.json', JSON.stringify(published.slice(1)));
    sweep.writeJobFolder(planned[1].job, {});
    const gaps = sweep.run('report', '--baseline', 'fewer.json').stdout;
    expect(gaps).toMatch(/\| 1 \| 0\.166 \(N\/A\) .*\| not in the baseline 基线中无此测点 \|/);
    expect(gaps).toMatch(/\| 2 \| N\/A \| N\/A \| N\/A \| N\/A \| result missing 结果缺失 \|/);
  });
});

describe('compare', () => {
  test('shows deltas for throughput, latency and scores, whatever the image', () => {
    const { sweep } = withBaseline();
    sweep.changePlan({
      jobs: sweep.plan.jobs.map((job) => ({ ...job, row: { ...job.row, image: 'new', 'recipe-fingerprint': 'new' } })),
    });
    sweep
      .passAll({ output_throughput: 880, mean_ttft_ms: 200 })
      .writeJobFolder(sweep.job('eval'), { 'results.json': evalResult(0.97) });
    const { status, stdout } = sweep.run('compare', '--baseline', 'base');
    expect(status).toBe(0);
    expect(stdout).toMatch(/1D tp8 +2 +110 \(\+10\.0%\) +200 \(\+0\.0%\) +0\.2 \(-20\.0%\) +20 \(\+0\.0%\)/);
    expect(stdout).toContain('97% (+0.5 pp)');
    expect(stdout).toContain('9 points compared, none worse than a threshold');
  });

  test.each([
    [{ output_throughput: 760 }, 'fine', 0],
    [{ output_throughput: 750 }, 'warn', 0],
    [{ total_token_throughput: 1900 }, 'fail', 1],
    [{ mean_tpot_ms: 60 }, 'warn', 0],
    [{ mean_tpot_ms: 11, output_throughput: 1200 }, 'fine', 0],
    [{ mean_tpot_ms: 1, output_throughput: 2000 }, 'warn', 0],
  ])('%j is %s', (changes, level, status) => {
    const { sweep } = withBaseline('baseline:\n  fail: { throughput-percent: 20 }');
    const job = sweep.job('tp2 c4');
    const result = compare(sweep.writeJobFolder(job, goodFiles(job, changes)));
    expect([result.json().points[0].level, result.status]).toEqual([level, status]);
  });

  test.each([
    [0.945, 'fine'],
    [0.944, 'warn'],
    [0.999, 'fine'],
  ])('a score of %d after 0.965 is %s', (score, level) => {
    const { sweep } = withBaseline();
    const { points } = compare(sweep.writeJobFolder(sweep.job('eval'), { 'results.json': evalResult(score) })).json();
    expect(points.find(({ job }) => job === sweep.job('eval').id).level).toBe(level);
  });

  test("a config's thresholds and target and a metric of the team's pass through the plan, and --label accepts", () => {
    const own = { thresholds: { fail: { memory: 20 } }, 'latency-target': { 'tpot-ms': 30 } };
    const settings = { baseline: { metrics: { memory: { field: 'peak_gib', better: 'lower' } } } };
    const sweep = new SweepInRepo(Repo.with(projectFiles({ a: seriesConfig([4], own) }, settings)), [
      '--matrix',
      'full-sweep',
    ]);
    sweep.passAll({ peak_gib: 40 }).rows('base');
    const { status, json } = compare(sweep.passAll({ peak_gib: 60 }));
    expect([status, json().series[0]]).toMatchObject([
      1,
      { changes: { memory: 50 }, withinTarget: { now: { conc: 4 }, change: 0 } },
    ]);
    expect(sweep.run('compare', '--baseline', 'base', '--label', 'regression-accepted')).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/^Sweep passed with accepted regressions/),
    });
  });

  test('a row with another number of workers is no baseline', () => {
    const { sweep, rows } = withBaseline();
    const row = rows.find(({ disagg }) => disagg);
    const changes = [{}, { prefill_num_workers: 2 }, { decode_num_workers: 2 }];
    expect(changes.map((change) => against(sweep, [{ ...row, ...change }]).counts.compared)).toEqual([1, 0, 0]);
  });

  test("reads the API's form of a single-node row, and rescales disaggregated agentic output", () => {
    const sweep = SweepInRepo.example('baseline:\n  framework-names: { toy-engine: toy }');
    const wide = sweep.job('dpa c4');
    Object.assign(wide.row, { disagg: true, runner: 'cluster:Local-west' }).decode['num-worker'] = 3;
    sweep.changePlan({}).passAll();
    const role = (name, tp, ep, workers) => ({
      [`${name}_tp`]: tp,
      [`${name}_ep`]: ep,
      [`${name}_dp_attention`]: ep > 1,
      [`${name}_num_workers`]: workers,
    });
    const shared = {
      model: 'toy',
      hardware: 'local',
      framework: 'toy',
      precision: 'fp8',
      spec_method: 'none',
      offload_mode: 'off',
      conc: 4,
    };
    const { points } = against(sweep, [
      {
        ...shared,
        benchmark_type: 'single_turn',
        isl: 8192,
        osl: 1024,
        is_multinode: false,
        disagg: false,
        ...role('prefill', 2, 1, 0),
        ...role('decode', 2, 1, 0),
        metrics: { output_tput_per_gpu: 320 },
      },
      {
        ...shared,
        benchmark_type: 'agentic_traces',
        isl: null,
        osl: null,
        is_multinode: true,
        disagg: true,
        ...role('prefill', 16, 16, 1),
        ...role('decode', 16, 16, 3),
        metrics: { output_tput_per_gpu: 40 / 3 },
      },
    ]);
    const changes = points.filter(({ baseline }) => baseline).map(({ job, metrics }) => [job, metrics.output.change]);
    expect(changes).toEqual([
      [sweep.job('tp2 c4').id, 25],
      [wide.id, 0],
    ]);
  });

  test('keeps apart what differs, takes the newest date, and does not guess between rivals', () => {
    const {
      sweep,
      rows: [row],
    } = withBaseline();
    const others = [
      { pp: 2 },
      { ep: 2 },
      { dp_attention: 'true' },
      { precision: 'fp4' },
      { spec_decoding: 'mtp' },
      { osl: 8 },
      { hw: 'h200' },
    ];
    expect(
      against(
        sweep,
        others.map((other) => ({ ...row, ...other })),
      ).counts.compared,
    ).toBe(0);
    const dated = [2, 3, 1].map((day) => ({ ...row, date: `2026-08-0${day}`, tput_per_gpu: day }));
    expect(against(sweep, dated).points[0].metrics.total.baseline).toBe(3);
    expect(against(sweep, [row, { ...row, tput_per_gpu: 1 }]).points[0].unmatched).toBe('ambiguous');
    expect(against(sweep, [{ ...row, tput_per_gpu: 0 }]).points[0].metrics.total).toEqual({ value: 1200, baseline: 0 });
  });

  test('says what is wrong with a baseline', () => {
    const { sweep, rows } = withBaseline();
    sweep.repo
      .write('cut.json', JSON.stringify(rows).slice(0, 99))
      .write('map.json', '{}')
      .write('junk.json', '[1, {}]');
    sweep.repo.write('some.json', JSON.stringify([rows[0], { conc: 1 }]));
    const cases = [
      ['cut.json', 1, '`cut.json` is truncated'],
      ['map.json', 1, 'not a list of result rows'],
      ['junk.json', 1, '2 of 2, starting with row 1'],
      ['some.json', 0, '1 of 2, starting with row 2'],
      ['nope.json', 1, '`nope.json` is missing'],
      ['configs', 1, 'has no agg_bmk.json'],
      ['api:2026-02-30', 2, 'must name days'],
      ['run:latest', 2, 'must name run ids'],
      ['api', 1, 'needs the setting `baseline.api`'],
    ];
    for (const [baseline, status, text] of cases)
      expect(compare(sweep, baseline)).toMatchObject({ status, stderr: expect.stringContaining(text) });
  });
});
