import { describe, expect, test } from '@jest/globals';
import { BUILT_IN } from '../../src/results/baseline/metrics.ts';
import { levelsOf, stepsIn } from '../../src/results/baseline/steps.ts';
import { collectionOf } from '../../src/results/collection.ts';
import { sweepSection } from '../../src/results/report/markdown.ts';
import { sweepFrom } from '../../src/results/sweep.ts';
import { baselineOf, collected, deltaIn, judged, normals, planOf, rate, rowsOf, seriesConfig } from './measured.ts';

const GATE = { baseline: { fail: { 'throughput-percent': 15, 'latency-percent': 30 } } };
const one = (fields, settings, entry) => planOf({ a: seriesConfig([4], fields, entry) }, settings);
const firstLine = (sweep) => sweepSection(sweep).en.split('\n')[0];
const withoutOwnFacts = (rows) => rows.map((row) => ({ ...row, sweepgate: undefined }));

describe('matching', () => {
  const runners = `labels: { gpu-h100: [h_0], fast: [h_0], 'cluster:h': [h_0], gpu-a100: [a_0], 'cluster:a': [a_0], h100-west: [w_0], 'cluster:w': [w_0], any: [h_0, w_0] }
clusters: { h: { gpus-per-node: 8 }, a: { gpus-per-node: 8 }, w: { gpus-per-node: 8 } }`;
  const plan = (fields, entry) =>
    planOf({ a: seriesConfig([4], { runner: 'gpu-h100', ...fields }, entry) }, {}, runners);
  const settings = (...list) => ({ 'additional-settings': list });

  test.each([
    ['another image', { image: 'acme/engine:v9' }, {}, true, true],
    ['another GPU', { runner: 'gpu-a100' }, {}, false, false],
    ['the same GPU in another cluster', { runner: 'h100-west' }, {}, false, true],
    ["the label of the runner's cluster", { runner: 'cluster:h' }, {}, true, false],
    ['another model with the same prefix', { model: 'acme/m-distilled' }, {}, false, false],
    ['another parameter', { params: { batch: 8 } }, {}, false, false],
    ['another setting', {}, settings('EAGER=1'), false, true],
    ['a setting that names an image', {}, settings('DECODE_IMAGE=acme/engine:v9'), true, true],
  ])('%s', (_, fields, entry, own, earlierRelease) => {
    const rows = rowsOf(plan());
    const isCompared = (baseline) => judged(plan(fields, entry), [baseline]).counts.compared === 1;
    expect([isCompared(rows), isCompared(withoutOwnFacts(rows))]).toEqual([own, earlierRelease]);
  });

  test("of a label's clusters, the point's own is used where it has runs", () => {
    const any = plan({ runner: 'any' });
    const runs = [rowsOf(any, () => rate(1), { cluster: 'h' }), rowsOf(any, () => rate(0.5), { cluster: 'w' })];
    const before = (cluster, baseline) =>
      judged(any, baseline, undefined, { cluster }).points[0].baseline.figures.total;
    expect([before('h', runs), before('w', runs), before('w', runs.slice(0, 1))]).toEqual([2400, 1200, 2400]);
  });

  test('configs that differ only in their image each keep their own runs', () => {
    const both = (image) =>
      planOf({ stable: seriesConfig([4], { image }), nightly: seriesConfig([4], { image: `${image}-dev` }) });
    const byConfig = ({ config }) => rate(config === 'stable' ? 1 : 2);
    const { points } = judged(both('acme/engine:v2'), [rowsOf(both('acme/engine:v1'), byConfig)], byConfig);
    expect(points.map((point) => deltaIn(point, 'total').change)).toEqual([0, 0]);
  });
});

describe('with a failing threshold', () => {
  const rows = rowsOf(one());
  const twice = [...rows, { ...rows[0], tput_per_gpu: 1 }];

  test.each([
    ['an ambiguous match', twice, {}, 'failed'],
    ['a missing figure', rows, { mean_ttft_ms: undefined }, 'failed'],
    ['a figure that was NaN', rows, { mean_tpot_ms: null }, 'failed'],
    ["a baseline's missing figure", [{ ...rows[0], tput_per_gpu: null }], {}, 'failed'],
    ['a baseline of zero', [{ ...rows[0], tput_per_gpu: 0 }], {}, 'failed'],
    ['a missing p99, which has no such threshold', [{ ...rows[0], p99_ttft: 1 }], {}, 'passed'],
    ['a point that the baseline lacks', [{ ...rows[0], conc: 5 }], {}, 'passed'],
  ])('%s', (_, baseline, changes, verdict) => {
    expect(judged(one({}, GATE), [baseline], () => changes).verdict).toBe(verdict);
    expect(judged(one(), [baseline], () => changes).verdict).toBe('passed');
  });

  test('the first line says how many points were not compared', () => {
    const sweep = judged(planOf({ a: seriesConfig([4, 8, 16]) }, GATE), [rows]);
    expect(firstLine(sweep)).toContain('2 points were not compared.');
  });

  test('a label accepts a regression, but no failed job', () => {
    const plan = one({}, GATE);
    const details = { baseline: baselineOf(plan, [rows]), labels: ['Regression-Accepted'] };
    const accepted = sweepFrom(
      plan,
      collected(plan, () => rate(0.5)),
      details,
    );
    expect([judged(plan, [rows], () => rate(0.5)).verdict, accepted.verdict]).toEqual(['failed', 'passed']);
    expect(firstLine(accepted)).toMatch(/^⚠️ \*\*Sweep passed with accepted regressions.*-50\.0%/);
    expect(
      sweepFrom(
        plan,
        collected(plan, () => rate(0)),
        details,
      ).verdict,
    ).toBe('failed');
  });
});

describe('noise', () => {
  test('the interval is that of a pooled t test', () => {
    const plan = one();
    const runs = [0.98, 1, 1.02, 1.01, 0.99].map((share) => rowsOf(plan, () => rate(share)));
    // The logarithms have the mean -0.0001 and s = 0.015814. With four figures, t(4) at 0.05 / 8 is 4.3147.
    expect(deltaIn(judged(plan, runs, () => rate(0.9)).points[0], 'total')).toEqual({
      change: -10,
      interval: [-16.5, -3],
      reading: 'regressed',
      level: 'warn',
    });
  });

  test.each([
    [[1, 1.2, 0.8, 1.1, 0.9], 0.8, 'within-noise', 'fine'],
    [[1, 1.001, 0.999, 1, 1], 0.97, 'regressed', 'fine'],
    [[1, 1.001, 0.999, 1, 1], 1.2, 'improved', 'fine'],
    [[1, 1.001, 0.999, 1, 1], 1.6, 'improved', 'warn'],
    [[1, 1.03], 0.5, 'regressed', 'fail'],
    [[1, 1.3], 0.8, 'not-enough-data', 'fine'],
    [[1], 0.8, 'not-enough-data', 'fail'],
  ])('after %j, %d reads %s and is %s', (shares, now, reading, level) => {
    const plan = one({}, GATE);
    const sweep = judged(
      plan,
      shares.map((share) => rowsOf(plan, () => rate(share))),
      () => rate(now),
    );
    expect(deltaIn(sweep.points[0], 'total')).toMatchObject({ reading, level });
    expect(sweepSection(sweep).en.includes('The noise is unknown')).toBe(shares.length === 1);
  });

  test('of 20 sweeps of 60 points, few raise a false alarm, and a slower series and a slower point are found', () => {
    const configs = Array.from({ length: 12 }, (_, index) => [
      `s${index}`,
      seriesConfig([1, 2, 4, 8, 16], { model: `acme/m${index}` }),
    ]);
    const plan = planOf(Object.fromEntries(configs));
    const normal = normals(7);
    const noisy = (share) => (job) => {
      const sigma = job.config === 's0' ? 0.06 : 0.017;
      return { ...rate(share(job) * Math.exp(sigma * normal())), mean_ttft_ms: 250 * Math.exp(2 * sigma * normal()) };
    };
    const runs = Array.from({ length: 8 }, () =>
      rowsOf(
        plan,
        noisy(() => 1),
      ),
    );
    const slower = ({ config, row }) => (config === 's1' ? 0.88 : config === 's2' && row.conc === 4 ? 0.85 : 1);
    const trials = Array.from({ length: 20 }, () =>
      judged(plan, runs, noisy(slower)).points.filter(({ level }) => level !== 'fine'),
    );
    const count = (matches) => trials.filter(matches).length;
    expect(count((marked) => marked.some(({ result }) => slower(result.job) === 1))).toBeLessThanOrEqual(3);
    expect(
      count((marked) => marked.filter(({ result }) => slower(result.job) === 0.88).length >= 3),
    ).toBeGreaterThanOrEqual(18);
    expect(count((marked) => marked.some(({ result }) => slower(result.job) === 0.85))).toBeGreaterThanOrEqual(18);
  });

  test('repeats are one row, and give the noise on either side', () => {
    const [thrice, once] = [one({ repeats: 3 }), one()];
    const spread = (shares) => (job) => rate(shares[thrice.jobs.findIndex(({ id }) => id === job.id)]);
    const rows = rowsOf(thrice, spread([1, 0.8, 1.25]));
    expect(rows).toMatchObject([{ tput_per_gpu: 2400, sweepgate: { repeats: [{ total: 1920 }, { total: 3000 }] } }]);
    for (const { counts, points } of [
      judged(once, [rows], () => rate(0.9)),
      judged(thrice, [rowsOf(once)], spread([0.9, 0.72, 1.125])),
    ]) {
      expect(counts).toMatchObject({ points: 1, compared: 1, warned: 0 });
      expect(deltaIn(points[0], 'total')).toMatchObject({ change: -10, interval: expect.any(Array) });
    }
  });
});

describe('metrics', () => {
  const metrics = {
    peak_memory_gib: { better: 'lower', unit: 'GiB', fail: 20 },
    'cache <hits>': { field: 'cache.hit_rate', better: 'higher' },
    p90_itl_ms: { better: 'lower', unit: 'ms' },
  };
  const usual = { peak_memory_gib: 70, cache: { hit_rate: 0.8 }, p90_itl_ms: 30, p99_ttft_ms: 400 };
  const plan = (fields) => one(fields, { baseline: { metrics } });
  const rows = rowsOf(plan(), () => usual);
  const after = (changes, fields) => judged(plan(fields), [rows], () => ({ ...usual, ...changes }));

  test('watched fields go into the rows', () => {
    expect(rows[0]).toMatchObject({ peak_memory_gib: 70, 'cache.hit_rate': 0.8, p90_itl: 0.03 });
  });

  test.each([
    [{}, undefined, 'fine'],
    [{ peak_memory_gib: 80 }, undefined, 'warn'],
    [{ peak_memory_gib: 90 }, undefined, 'fail'],
    [{ peak_memory_gib: 20 }, undefined, 'fine'],
    [{ peak_memory_gib: undefined }, undefined, 'fail'],
    [{ peak_memory_gib: undefined }, { fail: { peak_memory_gib: 'off' } }, 'fine'],
    [{ peak_memory_gib: 90 }, { fail: { peak_memory_gib: 40 } }, 'warn'],
    [{ cache: { hit_rate: 0.6 } }, undefined, 'warn'],
    [{ p90_itl_ms: 40 }, undefined, 'warn'],
    [{ p99_ttft_ms: 600 }, undefined, 'warn'],
    [rate(0.9), { warn: { 'throughput-percent': 12 } }, 'fine'],
    [rate(0.9), { fail: { 'throughput-percent': 8 } }, 'fail'],
  ])('%j with the thresholds %j is %s', (changes, thresholds, level) => {
    expect(after(changes, { thresholds }).points[0].level).toBe(level);
  });

  test('a baseline from before a metric was watched fails nothing', () => {
    expect(judged(plan(), [rowsOf(one(), () => usual)], () => usual).verdict).toBe('passed');
  });

  test("p99 has a column only when it is marked, and a metric's name stays text", () => {
    const [calm, marked] = [{}, { p99_ttft_ms: 600 }].map((changes) => sweepSection(after(changes)).tables);
    expect(calm).toMatch(/Mean TTFT \(s\).*peak\\_memory\\_gib \(GiB\).*cache &lt;hits&gt;/);
    expect([calm.includes('p99'), marked.includes('p99 TTFT (s)')]).toEqual([false, true]);
  });

  test('a latency target gives a series its best throughput within it', () => {
    const target = (ms) => ({ 'latency-target': { 'tpot-ms': ms } });
    const curve =
      (slowness) =>
      ({ row }) => ({ ...rate(row.conc), mean_tpot_ms: 10 * row.conc * slowness });
    const within = (fields) => {
      const own = planOf({ a: seriesConfig([1, 2, 4, 8], fields) }, { baseline: target(40) });
      return judged(own, [rowsOf(own, curve(1))], curve(1.05));
    };
    expect(within().series[0].withinTarget).toMatchObject({ now: { conc: 2 }, before: { conc: 4 }, change: -50 });
    expect(sweepSection(within()).tables).toContain('| 4,800 c2 (-50.0%) |');
    expect(sweepSection(within(target(10))).tables).toContain('none (was 2,400)');
  });
});

test('a baseline that is out of reach fails a sweep only for thresholds of its kinds of job', () => {
  const verdictWith = (fail) => {
    const plan = planOf({ a: seriesConfig([1]) }, { baseline: { fail } });
    return sweepFrom(plan, collected(plan), { baselineFault: { en: 'down', zh: 'down' } }).verdict;
  };
  expect([verdictWith({ 'score-points': 3 }), verdictWith({ 'latency-percent': 3 })]).toEqual(['passed', 'failed']);
});

test("a job that someone cancels in Slurm is not called GitHub's timeout", () => {
  const plan = planOf({ a: seriesConfig([1]) });
  const verdictOf = (fields) => {
    const outcome = { version: 1, id: plan.jobs[0].id, attempt: 1, verdict: 'cancelled', files: [], ...fields };
    return collectionOf(plan, [{ path: 'job', outcome, files: [] }], false).jobs[0].verdict;
  };
  expect([verdictOf({ cancelledInSlurm: true }), verdictOf({})]).toEqual(['cancelled', 'failed']);
});

test('the report leads with the worst series, then the worst points and the GPU-hours', () => {
  const plan = planOf({
    a: seriesConfig([1, 2]),
    b: seriesConfig([1, 2], { model: 'acme/b' }),
    c: seriesConfig([1, 2], { model: 'acme/c' }),
  });
  const shares = { a: [1, 0.86], b: [0.81, 0.9], c: [3, 3] };
  const { en, zh } = sweepSection(
    judged(plan, [rowsOf(plan)], ({ config, row }) => rate(shares[config][row.conc - 1]), { gpuHours: 0.5 }),
  );
  const [first, , , , ...rest] = en.split('\n');
  expect(first).toMatch(
    /^⚠️ \*\*Sweep passed with marked points\*\*\. Worst series: `b 128_32 tp1`, output throughput -14\.6% over 2 points\./,
  );
  expect(rest.slice(0, 5).map((line) => /`(\w).* (c\d)`/.exec(line).slice(1).join(' '))).toEqual([
    'b c1',
    'a c2',
    'b c2',
    'c c1',
    'c c2',
  ]);
  expect(rest[3]).toContain('too good to be likely');
  expect(rest[6]).toBe('GPU-hours: 3 used, 0 to 48 planned.');
  expect(zh.split('\n')[0]).toMatch(/^⚠️.*`b 128_32 tp1`，输出吞吐量 -14\.6%/);
});

describe('steps', () => {
  const total = { ...BUILT_IN.total, warn: 5 };
  const stepsOf = (values) => stepsIn(values.map(Math.log), total).map(({ index }) => index);

  test.each([
    [[100, 101, 99, 100, 101, 100], []],
    [[100, 101, 99, 100, 101, 100, 88], [6]],
    [
      [100, 101, 100, 80, 81, 80, 60, 61],
      [3, 6],
    ],
    [[100, 100, 100, 100, 97, 97, 97], []],
    [[100, 110, 91, 108, 94, 103, 90], []],
    [[100, 50], [1]],
  ])('%j steps at %j', (values, steps) => expect(stepsOf(values)).toEqual(steps));

  test('noise alone is rarely a step', () => {
    const normal = normals(3);
    const found = Array.from({ length: 300 }, () =>
      stepsIn(
        Array.from({ length: 24 }, () => 0.06 * normal()),
        total,
      ),
    );
    expect(found.filter(({ length }) => length > 0).length).toBeLessThan(12);
  });

  test('a point that is added or dropped does not move its series', () => {
    const run = (points) => new Map(Object.entries(points).map(([conc, value]) => [conc, { total: value }]));
    const levels = levelsOf(
      [{ 1: 100, 2: 400 }, { 1: 100, 2: 400, 4: 900 }, { 4: 900 }, { 2: 200, 4: 450 }].map(run),
      total,
    );
    expect(levels.map((level) => Math.round(Math.exp(level)))).toEqual([200, 200, 200, 100]);
  });
});
