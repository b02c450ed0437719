import { describe, expect, test } from '@jest/globals';
import { chmodSync, readdirSync } from 'node:fs';
import { partsDigest, runOf, runText } from '../../src/results/history/run-file.ts';
import { MASTER, SETTINGS } from '../support/projects.ts';
import { Repo } from '../support/repo.ts';
import { collected, projectFiles, rate, seriesConfig } from './measured.ts';
import { goodFiles, RESULTS, SweepInRepo } from './support.ts';

const FOLDER = '.sweepgate/history';
const ALL = ['--matrix', 'full-sweep'];
const STEADY = [1, 1.01, 0.99, 1.005, 0.995, 1];
const commitOf = (index) =>
  String(index + 1)
    .repeat(40)
    .slice(0, 40);

function sweepWith(settings = {}, configs = { a: seriesConfig([1, 2]) }) {
  return new SweepInRepo(Repo.with(projectFiles(configs, settings)), ALL);
}

function measure(sweep, share, outcome) {
  for (const job of sweep.plan.jobs)
    sweep.writeJobFolder(job, goodFiles(job, { model_id: undefined, ...rate(share) }), outcome);
  return sweep;
}

/** Writes a run for each share, a day apart, and returns their files. A share may be a function of the job. */
function withRuns({ plan, repo }, shares) {
  return shares.map((share, index) => {
    const date = new Date(Date.UTC(2026, 0, index + 1)).toISOString();
    const { jobs } = collected(plan, (job) => rate(typeof share === 'function' ? share(job) : share), {
      seconds: index,
    });
    const run = runOf(jobs, plan.settings, { id: String(index), date, commit: commitOf(index) });
    const file = `${FOLDER}/2026/${date.replace(/[-:.]/g, '')}-${index}-${partsDigest(run.parts)}.jsonl`;
    repo.write(file, runText(run, plan.settings));
    return file;
  });
}

const history = ({ repo }, ...args) => repo.run(['history', ...args]);
const add = (sweep, ...args) => history(sweep, 'add', '--plan', 'plan.json', ...args);
const compare = (sweep, baseline = 'history') => sweep.run('compare', '--baseline', baseline, '--format', 'json');

describe('a history in a folder', () => {
  test('a sweep is one file with its commit, date, config, nodes and GPU-hours, and is not its own baseline', () => {
    const sweep = measure(sweepWith(), 1, { nodes: ['n1'], gpuHours: 0.25 });
    expect(add(sweep).stdout).toMatch(/^Added 2 points to .* as \d{4}\/\w+-\w+-\w+\.jsonl/);
    expect(add(sweep).stdout).toContain('has these results already');
    const [first, ...others] = history(sweep, 'export', '--format', 'jsonl').stdout.trim().split('\n');
    expect([JSON.parse(first), others.length]).toMatchObject([
      {
        commit: sweep.repo.git('rev-parse', 'HEAD'),
        date: expect.stringMatching(/Z$/),
        config: 'a',
        nodes: 1,
        nodeNames: ['n1'],
        gpuHours: 0.25,
      },
      1,
    ]);
    expect(compare(sweep).json().baseline).toBe(null);
    expect(compare(measure(sweep, 0.9)).json().counts).toMatchObject({ compared: 2, warned: 2 });
  });

  test('a result that a resumed sweep kept counts once, and is not its own baseline', () => {
    const sweep = measure(sweepWith(), 1);
    add(sweep);
    const [, again] = sweep.plan.jobs;
    sweep.writeJobFolder(again, goodFiles(again, { model_id: undefined, ...rate(1.01) }));
    add(sweep);
    expect(compare(sweep).json().counts).toMatchObject({ measured: 2, compared: 1 });
    const { points } = compare(measure(sweep, 0.98)).json();
    expect(points.map(({ baseline }) => baseline.runs)).toEqual([1, 2]);
  });

  test('`show` marks the commit of a step, and the baseline is the runs since then', () => {
    const sweep = sweepWith();
    withRuns(sweep, [...STEADY, 0.8, 0.805]);
    const marked = history(sweep, 'show', 'a').stdout.match(/^.*<- step.*/gm);
    expect(marked).toEqual([expect.stringMatching(/^2026-01-07 00:00 +777777777777 +2 +640 +1,920 .*Total -19\.7%/)]);
    const { points, baseline } = compare(measure(sweep, 0.8)).json();
    // Two runs say little of the noise, but those before the step say the rest.
    expect(points[0]).toMatchObject({
      level: 'fine',
      baseline: { runs: 2, commit: commitOf(7) },
      metrics: { total: { reading: 'within-noise' } },
    });
    expect(baseline).toBe('history@20260108T000000000Z');
    expect(compare(sweep, 'history@20260106T000000000Z').json().points[0]).toMatchObject({
      level: 'warn',
      baseline: { runs: 6 },
    });
    expect(sweep.run('report', '--baseline', 'history', '--format', 'html').stdout).toMatch(
      /in 8 earlier runs.*Step: <code>7777777/,
    );
  });

  test('a step of one point cuts only its own runs, and `history.runs` limits the others', () => {
    const sweep = sweepWith({ history: { runs: 4 } }, { a: seriesConfig([1, 2, 4, 8, 16]) });
    withRuns(sweep, [...STEADY, ({ row }) => (row.conc === 4 ? 0.85 : 1)]);
    expect(
      compare(measure(sweep, 1))
        .json()
        .points.map(({ baseline }) => baseline.runs),
    ).toEqual([4, 4, 1, 4, 4]);
  });

  test('a config is found however long ago it ran, also under a new key', () => {
    const old = sweepWith({}, { old: seriesConfig([1]), busy: seriesConfig([1], { model: 'acme/other' }) });
    const only = (key) => ({
      repo: old.repo,
      plan: { ...old.plan, jobs: old.plan.jobs.filter(({ config }) => config === key) },
    });
    withRuns(only('busy'), Array(40).fill(1));
    withRuns(only('busy'), [1]).forEach((file) => old.repo.remove(file));
    withRuns(only('old'), [1]);
    const renamed = new SweepInRepo(old.repo.replace(MASTER, 'old:', 'new:'), ALL);
    expect(
      compare(measure(renamed, 1))
        .json()
        .points.map(({ baseline }) => baseline.runs),
    ).toEqual([1, 10]);
  });

  test.each([
    ['empty', () => '', 'is empty'],
    ['cut in its heading', (text) => text.slice(0, 40), 'is truncated'],
    ['cut in a row', (text) => text.slice(0, -40), ':3` is truncated'],
    ['cut after its heading', (text) => text.split('\n')[0], 'ends after line 1 of 3'],
    ['of a later release', (text) => text.replace('"version":1', '"version":2'), 'has format version 2'],
    ['of the wrong shape', (text) => text.replaceAll('{"s', '{"x'), '`s'],
  ])('a file that is %s is named, and the rest are read', (_, damage, words) => {
    const sweep = measure(sweepWith(), 1);
    const [, file] = withRuns(sweep, STEADY);
    sweep.repo.write(file, damage(sweep.repo.read(file)));
    const [compared, shown] = [compare(sweep), history(sweep, 'show', 'a', '--format', 'json')];
    for (const { status, stderr } of [compared, shown])
      expect([status, stderr.includes(file.slice(FOLDER.length + 1)), stderr]).toEqual([
        0,
        true,
        expect.stringContaining(words),
      ]);
    expect([compared.json().points[0].baseline.runs, shown.json().series[0].runs.length]).toEqual([5, 5]);
  });

  test("a metric that is watched later is read from the history's rows", () => {
    const sweep = measure(sweepWith(), 1);
    withRuns(sweep, [1]);
    sweep.plan.settings.baseline.metrics.input = { field: 'input_tput_per_gpu', better: 'higher' };
    expect(compare(measure(sweep.changePlan({}), 0.5)).json().points[0].metrics.input).toMatchObject({
      baseline: 1600,
      change: -50,
    });
  });

  test('a file with a byte-order mark and CRLF is read', () => {
    const sweep = measure(sweepWith(), 1);
    const [file] = withRuns(sweep, [1]);
    sweep.repo.write(file, `\ufeff${sweep.repo.read(file).replaceAll('\n', '\r\n')}`);
    const { stderr, json } = compare(sweep);
    expect([stderr, json().counts.compared]).toEqual(['', 2]);
  });

  test('a folder of rows that is called `history` is still a baseline, while there is no history', () => {
    const sweep = measure(sweepWith(), 1);
    sweep.rows('history');
    expect(compare(measure(sweep, 0.5)).json()).toMatchObject({ baseline: 'file:history', counts: { warned: 2 } });
  });

  test('CSV cells stay text', () => {
    const sweep = sweepWith({}, { '=1+1': seriesConfig([1], { model: '@SUM(1,"2")' }) });
    withRuns(sweep, [1]);
    const [head, row] = history(sweep, 'export', '--format', 'csv').stdout.split('\n');
    expect(head).toMatch(
      /^date,commit,run,config,series,conc,task,model,.*,gpu_hours,measurements,output \(tok\/s\/GPU\),/,
    );
    expect(row).toMatch(/,0,'=1\+1,128_32 tp1,1,,"'@SUM\(1,""2""\)",.*,1,800,2400,0\.25,20,,,$/);
  });

  test('mistakes are named', () => {
    const sweep = measure(sweepWith(), 1);
    const fails = ({ status, stderr }, code, words) =>
      expect([status, stderr]).toEqual([code, expect.stringContaining(words)]);
    fails(history(sweep, 'show', 'a'), 1, 'there is no history');
    fails(compare(sweep, 'history:elsewhere'), 1, 'there is no history elsewhere');
    fails(compare(sweep, 'history@yesterday'), 2, 'must name a time');
    fails(add(sweep, '--history', 'branch:--force'), 2, "can't be the name of a branch");
    const [file] = withRuns(sweep, [1]);
    fails(history(sweep, 'show', 'b'), 1, 'has no config `b`');
    sweep.repo.write(file, 'lost');
    fails(compare(sweep), 1, 'no file of the history can be read');
    fails(add(sweep.changePlan({ policy: { ...sweep.plan.policy, evalLimit: '5' } })), 1, 'overrode the eval settings');
  });
});

describe('a history on a data branch', () => {
  function origin() {
    const source = Repo.with(projectFiles({ a: seriesConfig([1, 2]) }, { history: { branch: 'data' } }));
    const bare = Repo.clone(source.dir, '--bare');
    bare.git('config', 'uploadpack.allowFilter', 'true');
    const clone = (...flags) => new SweepInRepo(Repo.clone(`file://${bare.dir}`, ...flags), ALL);
    return { bare, clone, files: () => bare.git('ls-tree', '-r', '--name-only', 'data').split('\n') };
  }

  test('sweeps that end together all reach it, whether or not it exists yet', async () => {
    const { bare, clone, files } = origin();
    // The second is as actions/checkout leaves a sparse checkout.
    const sweeps = [clone(), clone('--depth=1', '--filter=blob:none')];
    // Holds each push until the other has come, so that both start from the same tip.
    bare.write(
      'hooks/pre-receive',
      '#!/bin/sh\nmkdir -p met; touch met/$$\nuntil [ $(ls met | wc -l) -ge 2 ]; do sleep 0.05; done\n',
    );
    chmodSync(bare.path('hooks/pre-receive'), 0o755);
    for (const round of [1, 2]) {
      const started = sweeps.map((sweep, index) =>
        measure(sweep, round + index / 10).repo.start(['history', 'add', '--plan', 'plan.json']),
      );
      expect(await Promise.all(started.map(({ done }) => done))).toMatchObject([{ status: 0 }, { status: 0 }]);
      expect([files().length, readdirSync(bare.path('met')).length]).toEqual([round * 2, 3]);
      bare.remove('met');
    }
    expect(bare.git('rev-list', '--count', 'data')).toBe('4');

    const reader = measure(clone('--filter=blob:none', '--depth=1'), 1);
    expect(history(reader, 'show', '*', '--format', 'json').json().series[0].runs).toHaveLength(4);
    expect(reader.repo.git('rev-list', '--objects', '--missing=print', 'refs/sweepgate/data')).not.toContain('?');
    expect(history(reader, 'export').stdout.trim().split('\n')).toHaveLength(9);
    expect(sweeps[0].repo.git('rev-parse', '--is-shallow-repository')).toBe('false');
  });

  test('it takes only what the default branch measures, and never a branch of code', () => {
    const { bare, clone } = origin();
    const sweep = measure(clone(), 1);
    const refusal = (...args) => add(sweep, ...args).stderr;
    expect(refusal('--history', 'branch:main')).toContain('has other files and no history');
    sweep.repo.append(SETTINGS, '# A note\n');
    expect(refusal()).toContain(`${SETTINGS} has changes that are not committed`);
    sweep.repo.commit();
    expect(refusal()).toContain('is not on origin/HEAD');
    sweep.changePlan({ trigger: 'label' });
    expect(refusal()).toContain('the plan is of a pull request');
    expect(bare.git('branch', '--list')).toBe('* main');
  });

  test("a push that the remote refuses is not tried again, and the remote's reason is shown", () => {
    const { bare, clone } = origin();
    bare.write('hooks/pre-receive', '#!/bin/sh\necho once >>tries; echo protected >&2; exit 1\n');
    chmodSync(bare.path('hooks/pre-receive'), 0o755);
    expect(add(measure(clone(), 1))).toMatchObject({ status: 3, stderr: expect.stringContaining('protected') });
    expect(bare.read('tries')).toBe('once\n');
  });

  test('without a remote it is a branch of the repository itself', () => {
    const sweep = measure(sweepWith({ history: { branch: 'data' } }), 1);
    expect(add(sweep).status).toBe(0);
    expect(compare(measure(sweep, 0.5)).json().counts.warned).toBe(2);
    expect(sweep.repo.git('rev-list', '--count', 'data')).toBe('1');
  });
});

describe('repeats', () => {
  test('a config and a label ask for them, the cost counts them, and the canary is a first run', () => {
    const repo = Repo.with(
      projectFiles({ a: seriesConfig([1], { repeats: 2 }), b: seriesConfig([1], { repeats: 4 }) }),
    );
    const planned = (...flags) => repo.run(['plan', ...ALL, '--format', 'json', ...flags]).json();
    const { jobs, cost, canary } = planned('--label', 'repeat-3');
    expect(jobs.map(({ name }) => name.replace(' 128_32 tp1 c1', ''))).toEqual([
      'a',
      'b',
      'a #2',
      'b #2',
      'a #3',
      'b #3',
      'b #4',
    ]);
    expect([cost.total.gpuHours.ceiling, canary, planned().jobs.length]).toEqual([7 * 8, jobs[0].id, 6]);
    expect(Object.values(planned('--format', 'inferencex').single_node).flat()).toHaveLength(2);
  });

  test('repeats, thresholds and a latency target change no point', () => {
    const repo = Repo.with(projectFiles({ a: seriesConfig([1]) }));
    const rows = () => repo.run(['matrix', 'full-sweep']).json();
    const before = rows();
    const fields = {
      repeats: 2,
      thresholds: { fail: { 'throughput-percent': 5 } },
      'latency-target': { 'tpot-ms': 9 },
    };
    repo.write(MASTER, projectFiles({ a: seriesConfig([1], fields) })[MASTER]);
    expect([rows(), repo.run(['diff', '--format', 'json']).json().configs]).toEqual([before, []]);
  });

  test('`run --repeats` measures again, and a later run without it leaves the old repeats out', () => {
    const sweep = new SweepInRepo(Repo.example(), [
      '--matrix',
      'test-config --config-keys toy-fp8-local-single --conc 4 --no-evals',
    ]);
    expect(sweep.run('run', '--repeats', '2').status).toBe(0);
    expect(readdirSync(sweep.repo.path(RESULTS)).filter((name) => name.startsWith('toy'))).toHaveLength(2);
    expect(compare(sweep, 'none').json()).toMatchObject({
      counts: { jobs: 2, points: 1 },
      points: [{ measurements: 2 }],
    });
    expect(sweep.run('run').status).toBe(0);
    expect(compare(sweep, 'none').json().points).toMatchObject([{ measurements: 1 }]);
    expect(sweep.run('run', '--repeats', '21').status).toBe(2);
  });
});
