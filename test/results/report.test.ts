import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { marked } from 'marked';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { localFiles } from '../../src/adapters/files.ts';
import { readPoints } from '../../src/results/baseline/baseline.ts';
import { sweepOf } from '../../src/results/commands/report.ts';
import { reportPage } from '../../src/results/report/html/page.ts';
import { sweepSection } from '../../src/results/report/markdown.ts';
import { triage } from '../../src/results/triage/triage.ts';
import { describeWith, findProgram } from '../support/needs.ts';
import { judged, planOf, rate, rowsOf, seriesConfig } from './measured.ts';
import { DISAGG, EVAL, goodFiles, SweepInRepo, RESULTS, evalResult, servingResult } from './support.ts';

const HOSTILE = '</details></pre><img src=//example.com/x onerror=alert(1)> @maintainer [a](b) | ``` \n::error::x';

function failHostilely(sweep, job) {
  const text = { en: HOSTILE, zh: HOSTILE };
  const cause = { id: 'x', class: 'workload', summary: text, step: text, excerpt: `\`\`\`\n${HOSTILE}` };
  return sweep.writeJobFolder(job, {}, { verdict: 'failed', cause });
}

/** The example with `count` jobs of one series. */
function manyJobs(count) {
  const sweep = SweepInRepo.example();
  const [first] = sweep.plan.jobs;
  const jobs = Array.from({ length: count }, (_, index) => ({
    ...first,
    id: `job-${index}`,
    name: `job ${index}`,
    row: { ...first.row, conc: index + 1 },
  }));
  return sweep.changePlan({ jobs });
}

describe('report', () => {
  test('has both languages, each number once, and a link for each kind of result', () => {
    const sweep = SweepInRepo.example('viewer: https://viewer.example.com').passAll();
    const { status, stdout } = sweep.run('report', '--run-id', '42');
    expect(status).toBe(0);
    expect(stdout).toMatch(
      /^✅ \*\*Sweep passed\*\*\. 8 jobs: 8 passed\..*Next step.*<details><summary>中文<\/summary>.*扫描已通过.*下一步.*<\/details>/s,
    );
    expect(stdout.match(/96\.5%/g)).toHaveLength(1);
    expect(stdout).toContain('https://viewer.example.com/evaluation?unofficialRun=42');
    expect(sweep.run('report').stdout).not.toContain('unofficialRun');
    const withoutEval = sweep.writeJobFolder(sweep.job('eval'), {}).run('report', '--run-id', '42').stdout;
    expect(withoutEval.match(/\w+(?=\?unofficialRun)/g)).toEqual(['inference', 'inference']);
  });

  test("sixteen jobs that miss their image are one blocking cause, with the operator's step", () => {
    const sweep = manyJobs(16);
    for (const job of sweep.plan.jobs) {
      const log = `${job.id} starts\nFileNotFoundError: Container image path does not exist: /squash/${job.id}.sqsh`;
      sweep.writeJobFolder(job, {}, { verdict: 'failed', cause: triage({ log }, sweep.plan.settings) });
    }
    const { status, stdout } = sweep.run('report');
    expect(status).toBe(1);
    expect(stdout.match(/^ *- .*/gm)).toEqual([
      '- **The container image is not on the cluster** (blocking infrastructure, 16 jobs): `job 0`, `job 1`, and 14 more.',
      expect.stringContaining('基础设施故障，需人工处理，16 个任务'),
    ]);
    expect(stdout.match(/FileNotFoundError/g)).toHaveLength(1);
    expect(stdout).toContain('**Next step**: An operator must import the image');
  });

  test('a score below its floor fails a job that exited 0, and is still shown', () => {
    const sweep = SweepInRepo.example().passAll();
    const { status, stdout } = sweep
      .writeJobFolder(sweep.job('eval'), { 'results.json': evalResult(0.5) })
      .run('report');
    expect(status).toBe(1);
    expect(stdout).toContain('`gsm8k` scored 50% at concurrency 16, below its floor of 90%');
    expect(stdout).toContain('| 50% | below its floor 低于下限 |');
  });

  test('after a failed canary, jobs without an outcome are skipped', () => {
    const sweep = SweepInRepo.example('', 'full-sweep-enabled');
    sweep.writeJobFolder(
      sweep.plan.jobs.find(({ id }) => id === sweep.plan.canary),
      {},
      { verdict: 'failed', tries: 3 },
    );
    expect(sweep.run('report').stdout).toContain(
      '1 failed, 7 skipped. Results for 0 of 9 points. 1 job needed a retry. The canary failed',
    );
  });

  test('two real runs of the example are collected and compared at every point', () => {
    const sweep = SweepInRepo.example();
    for (const results of ['before', 'after'])
      expect(sweep.run('run', '--results', results, '--parallel', '2').status).toBe(0);
    sweep.run('collect', '--results', 'before', '--output', 'base');
    const report = sweep.run('report', '--results', 'after', '--baseline', 'base', '--format', 'json').json();
    expect(report).toMatchObject({ verdict: 'passed', counts: { points: 9, measured: 9, compared: 9 } });
    expect(report.comment.tables).not.toContain('N/A');
  });

  test('real jobs that miss their image are tried once, and reported as one cause', () => {
    const sweep = SweepInRepo.example().changePlan({ canary: null });
    const error = 'FileNotFoundError: Container image path does not exist';
    sweep.repo.write('examples/workload/launch.mjs', `console.error('${error}'); process.exit(1);`);
    expect(sweep.run('run', '--parallel', '2').status).toBe(1);
    const ids = sweep.plan.jobs.map(({ id }) => id);
    expect(ids.map((id) => sweep.json(`${RESULTS}/${id}/outcome.json`).tries)).toEqual(Array(8).fill(1));
    expect(sweep.run('report', '--format', 'json').json().causes).toMatchObject([
      { id: 'image-missing', class: 'blocking', jobs: ids },
    ]);
  });

  test('an empty plan passes', () => {
    expect(SweepInRepo.example().changePlan({ jobs: [] }).run('report')).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('no jobs'),
    });
  });

  test("a log's text stays text", () => {
    const sweep = SweepInRepo.example().passAll();
    failHostilely(sweep, sweep.plan.jobs[0]).writeJobFolder(sweep.job('eval'), {
      'results.json': evalResult(1, HOSTILE),
    });
    const { stdout } = sweep.run('report');
    const html = marked.parse(stdout);
    expect(html).not.toMatch(/<img|<a /);
    expect(html.match(/<\/details>/g)).toHaveLength(2);
    expect(html.replace(/<code.*?<\/code>/gs, '')).not.toContain('@maintainer');
    expect(stdout).not.toMatch(/^\s*::/m);
  });

  test('charts the series that got worse', () => {
    const sweep = SweepInRepo.example().passAll();
    sweep.rows('base');
    const job = sweep.job('c2,8');
    const { stdout } = sweep
      .writeJobFolder(job, goodFiles(job, { total_token_throughput: 1200 }))
      .run('report', '--baseline', 'base');
    expect(stdout).toMatch(
      /```mermaid\n.*\nxychart-beta\n.*\["2", "8"\]\n.*0 --> 220\n +bar \[200, 200\]\n +line \[100, 100\]\n```/,
    );
    expect(stdout).toContain('100 (-50.0%) ⚠️');
  });

  test('keeps to any budget by shortening tables, and keeps the worst row longest', () => {
    const planned = manyJobs(300).passAll();
    const { plan, repo } = planned;
    const rows = Buffer.from(JSON.stringify(planned.rows()));
    planned.writeJobFolder(plan.jobs[299], goodFiles(plan.jobs[299], { output_throughput: 8 }));
    for (const [index, job] of plan.jobs.slice(0, 60).entries()) {
      const cause = triage({ log: `KeyError: ${'x'.repeat(index + 1)}` }, plan.settings);
      planned.writeJobFolder(job, {}, { verdict: 'failed', cause });
    }
    const baseline = { reference: 'run:1', ...readPoints({ name: 'rows', read: () => rows }, {}, plan.settings) };
    const sweep = sweepOf({ files: localFiles(repo.dir) }, { plan, results: RESULTS, baseline });
    fc.assert(
      fc.property(fc.integer({ min: 2000, max: 70_000 }), (budget) => {
        const { en, zh, tables } = sweepSection(sweep, budget);
        expect(en.length + zh.length + tables.length).toBeLessThanOrEqual(budget);
        expect(en + zh).toMatch(/Sweep failed.*Next step.*扫描失败.*下一步/s);
        expect(tables).toContain('(-99.0%)');
        const shown = tables.match(/^\| `/gm).length;
        expect(shown + Number(/(\d+) more rows?/.exec(tables)?.[1] ?? 0)).toBe(300);
      }),
      { numRuns: 40 },
    );
  });
});

test.each([
  ['', evalResult(0.95), []],
  ['preset: inferencex-2026-08', evalResult(0.95), []],
  ['', evalResult(0.1, 'gsm8k_cot'), ['`gsm8k_cot` has no floor', 'match no task of this sweep: `gsm8k`']],
  [
    'results: { score-floors: { gms8k: 0.99, tyo/gsm8k: 0.99, toy/gsm8k: 0.9 } }',
    evalResult(0.95),
    ['sweep: `gms8k`, `tyo/gsm8k`'],
  ],
  ['', { ...evalResult(1), 'n-samples': { gsm8k: { original: 1319, effective: 5 } } }, ['only 5 of its 1,319 samples']],
  ['', { results: { ...evalResult(1).results, text: { 'perplexity,none': 7 } } }, ['`text` has no score from 0 to 1']],
])('what a score does not prove is noted: %#', (settings, content, notes) => {
  const planned = SweepInRepo.example(settings).passAll();
  planned.writeJobFolder(planned.job(EVAL), { 'results_1.json': content }).run('collect', '-o', 'before');
  const report = planned.run('report', '--baseline', 'before', '--format', 'json').json();
  expect([report.verdict, report.notes.map(({ en }) => en)]).toEqual([
    'passed',
    notes.map((words) => expect.stringContaining(words)),
  ]);
});

test.each([
  ['gpus_2_ctx_1_gen_1', '2 GPUs in its name, where the job has 12'],
  ['gpus_12_ctx_8_gen_4', '8 prefill and 4 decode GPUs in its name, where 4 and 8 are planned'],
])('%s in a name reaches every form of the report', (counts, words) => {
  const planned = SweepInRepo.example().passAll();
  const job = planned.job(DISAGG);
  planned.writeJobFolder(
    job,
    Object.fromEntries([2, 8].map((conc) => [`${job.id}_c${conc}_${counts}.json`, servingResult(conc)])),
  );
  for (const format of ['markdown', 'html', 'json'])
    expect(planned.run('report', '--format', format)).toMatchObject({
      status: 0,
      stdout: expect.stringContaining(words),
    });
});

describeWith(['chromium'], 'the HTML report', () => {
  test('shows charts and tables in either language, without errors or requests', async () => {
    const sweep = SweepInRepo.example().passAll();
    sweep.rows('base');
    failHostilely(sweep.passAll({ total_token_throughput: 2640 }), sweep.job('tp2 c8'));
    sweep
      .writeJobFolder(sweep.job('eval'), { 'results.json': evalResult(1, HOSTILE) })
      .run('report', '--baseline', 'base', '--output', 'out');
    const address = pathToFileURL(sweep.repo.path('out/sweep-report/report.html')).href;

    const browser = await chromium.launch({ executablePath: findProgram('chromium') });
    try {
      const page = await browser.newPage({ viewport: { width: 1000, height: 800 } });
      const [complaints, requests] = [[], []];
      page.on('console', (message) => complaints.push(message.text()));
      page.on('pageerror', (error) => complaints.push(error.message));
      page.on('request', (request) => requests.push(request.url()));
      await page.goto(address);

      const english = await page.innerText('main');
      expect(english).toMatch(/Sweep failed.*1,320 \(\+10\.0%\).*job failed/s);
      expect(english).toContain('<img src=//example.com/x');
      expect(english).not.toMatch(/\p{Script=Han}/u);
      await page.click('text=中文');
      const chinese = await page.innerText('main');
      expect(chinese).toMatch(/扫描失败.*帕累托前沿.*1,320 \(\+10\.0%\).*任务失败/s);
      expect(chinese).not.toMatch(/Sweep failed|Topology|Interactivity/);

      const chart = page.locator('svg.chart').first();
      const counts = ['circle.before', 'circle.after', 'path.front'].map((shape) => chart.locator(shape).count());
      expect(await Promise.all(counts)).toEqual([3, 2, 2]);
      const [before, after] = await Promise.all(
        ['before', 'after'].map((side) => chart.locator(`circle.${side}`).first().boundingBox()),
      );
      expect(after.y).toBeLessThan(before.y);
      expect(await page.locator('img, script').count()).toBe(0);
      expect([complaints, requests]).toEqual([[], [address]]);
    } finally {
      await browser.close();
    }
  });

  test('has an index with the worst config first, a look for each of 12 series, and fits a phone', async () => {
    const wide = seriesConfig([1, 2], { params: { batch: Array.from({ length: 12 }, (_, index) => index + 1) } });
    const others = Array.from({ length: 30 }, (_, index) => [
      `c${index}`,
      seriesConfig([1, 2], { model: `acme/m${index}` }),
    ]);
    const plan = planOf({ ...Object.fromEntries(others), wide });
    const runs = [1, 1.01, 0.99].map((share) => rowsOf(plan, () => rate(share)));
    const html = reportPage(judged(plan, runs, ({ row }) => rate(row.params?.batch === 7 ? 0.7 : 1)));
    const browser = await chromium.launch({ executablePath: findProgram('chromium') });
    try {
      const page = await browser.newPage({ viewport: { width: 360, height: 700 } });
      await page.setContent(html);
      expect(await page.innerText('.index li')).toMatch(/wide\s+output throughput -30\.0%/);
      const looks = await page
        .locator('.config .legend')
        .first()
        .locator('.dot')
        .evaluateAll((dots) => dots.map((dot) => `${dot.getAttribute('d')} ${getComputedStyle(dot).fill}`));
      expect(new Set(looks.slice(0, 12)).size).toBe(12);
      const edges = await page
        .locator('[open] td, [open] .chart')
        .evaluateAll((all) => all.map((element) => element.getBoundingClientRect().right));
      expect(Math.max(...edges)).toBeLessThanOrEqual(360);
      const last = page.locator('.config').last().locator('table');
      expect(await last.isVisible()).toBe(false);
      await page.locator('.config summary').last().click();
      expect(await last.isVisible()).toBe(true);
    } finally {
      await browser.close();
    }
  });
});
