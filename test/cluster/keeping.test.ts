// Results that exist are never lost: not to a later attempt, a second run, a full disk or a hang-up.
import { expect, test } from '@jest/globals';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { describeWith } from '../support/needs.ts';
import { cleanEnv, CLI, Repo } from '../support/repo.ts';
import { until } from '../support/slurm.ts';
import { Bench, isRunning, SINGLE, verdicts } from './support/bench.ts';

const reported = (bench) => verdicts(bench.repo.run(['report', '--plan', 'plan.json', '--format', 'json']));
const resultsIn = (bench, { id }) =>
  readdirSync(bench.repo.path(`.sweepgate/results/${id}`), { recursive: true }).filter((file) =>
    file.endsWith(`${id}.json`),
  );

test('a new attempt replaces earlier results only when it passes', async () => {
  const bench = new Bench({ script: '[ ! -e "$MARKS/broken" ] || exit 1; succeed' }).plan(SINGLE, 'full-sweep-enabled');
  const [canary, other] = bench.jobs;
  await bench.run();
  expect(verdicts(await bench.setMark('broken').run(['--fresh']))).toEqual(['failed', 'skipped', 'skipped']);
  expect(reported(bench)).toEqual(['failed', 'passed', 'passed']);

  // Results of other files are kept too, but no longer count.
  bench.repo.append('launch.sh', 'true\n');
  await bench.run();
  expect(reported(bench)).toEqual(['failed', 'skipped', 'skipped']);
  for (const job of [canary, other]) expect(resultsIn(bench, job)).toEqual([`earlier/1.1/${job.id}.json`]);

  new Repo(bench.marks).remove('broken');
  await bench.run();
  for (const job of [canary, other]) expect(resultsIn(bench, job)).toEqual([`${job.id}.json`]);
});

test('a launcher that exits 0 without results gets the cause in its logs', async () => {
  const script =
    '[ $CONC = 8 ] || echo "torch.OutOfMemoryError: CUDA out of memory." >server.log; [ $CONC != 16 ] || succeed';
  const { jobs } = (await new Bench({ script }).plan(SINGLE).run()).json();
  expect(jobs.map(({ cause }) => cause?.id)).toEqual(['out-of-memory', 'bad-results', undefined]);
});

test('results that cannot be copied stay in the workspace, and the next run collects them', async () => {
  const script =
    'echo >>"$MARKS/ran"; succeed; [ $CONC != 4 ] || mkdir -p "$RESULTS/$RESULT_FILENAME/$RESULT_FILENAME.json"';
  const results = new Repo();
  const bench = new Bench({ script, facts: { env: { RESULTS: results.dir } } }).plan(SINGLE);
  const { id } = bench.jobs[0];
  const { status, stderr } = await bench.run(['--results', results.dir]);
  const [, folder] = /the job's files stay in (\S+),/.exec(stderr);
  expect([status, new Repo(folder).exists(`tree/${id}.json`)]).toEqual([1, true]);

  results.remove(`${id}/${id}.json`);
  expect(verdicts(await bench.run(['--results', results.dir]))).toEqual(Array(3).fill('passed'));
  expect([bench.mark('ran').length, bench.leftovers()]).toEqual([3, []]);
});

test('on a runner, they are moved to where the next checkout leaves them', async () => {
  const runner = new Repo();
  const script = 'succeed; mkdir -p "$RESULTS/$RESULT_FILENAME/$RESULT_FILENAME.json"';
  const bench = new Bench({ script, facts: { env: { RESULTS: runner.path('results') } } }).plan();
  const options = {
    inputs: { results: runner.path('results') },
    env: { GITHUB_WORKSPACE: runner.write('work/a', '').path('work') },
  };
  const { stdout, state } = await bench.action('run', options).done;
  await bench.action('run', { phase: 'post', state }).done;
  const [, folder] = /the job's files are in (\S+)/.exec(stdout);
  expect([
    folder.startsWith(runner.path('.sweepgate-left/')),
    new Repo(folder).exists(`tree/${bench.jobs[0].id}.json`),
  ]).toEqual([true, true]);
  expect(bench.leftovers()).toEqual([]);
});

test('a run holds its results folder while it waits at the gate, and a killed one holds nothing', async () => {
  const bench = new Bench({ script: 'succeed', use: { capacity: 'telemetry' } }).plan(SINGLE);
  const { child, done, output } = bench.start('run', ['--telemetry', 'absent.json', '--wait', '1h']);
  await until(() => output.stderr.includes('Waiting for capacity'));
  for (const flags of [[], ['--job', bench.jobs[0].id]])
    expect((await bench.run(['--no-gate', ...flags])).stderr).toContain(`process ${child.pid} is still running`);
  child.kill('SIGKILL');
  await done;
  expect((await bench.run(['--no-gate'])).status).toBe(0);
});

test('of runs that start together one goes on, but different single jobs all do', async () => {
  const bench = new Bench({ script: 'echo $CONC >>"$MARKS/ran"; await go; succeed' }).plan(SINGLE);
  const [first, second] = bench.jobs.map(({ id }) => ['--job', id]);
  const runs = [first, first, second].map((flags) => bench.run(flags));
  await Promise.race(runs);
  await until(() => bench.lines('ran').length === 2);
  bench.setMark('go');
  expect((await Promise.all(runs)).map(({ status }) => status).sort()).toEqual([0, 0, 1]);
});

test("another machine's lock holds for as long as it is renewed", async () => {
  const bench = new Bench({ script: 'succeed' }).plan();
  const lockedAt = (renewedAt) => {
    const lock = { version: 1, place: 'login-2 x', owner: { pid: 5, started: '' }, renewedAt };
    bench.repo.write('.sweepgate/results/.locks/a.json', JSON.stringify(lock));
    return bench.run();
  };
  expect((await lockedAt(Date.now())).stderr).toContain('process 5 on login-2 is still running');
  expect((await lockedAt(Date.now() - 600_000)).status).toBe(0);
});

test('without a terminal, as under nohup, a hang-up changes nothing', async () => {
  const bench = new Bench({ script: 'echo >"$MARKS/ready"; await go; succeed' }).plan();
  const { child, done } = bench.start('run');
  await until(() => bench.mark('ready'));
  child.kill('SIGHUP');
  bench.setMark('go');
  expect(verdicts(await done)).toEqual(['passed']);
});

describeWith(['script'], 'in a terminal', () => {
  test('losing it cancels the job, and the run exits 1', async () => {
    const bench = new Bench({ script: 'echo $$ >"$MARKS/pid"; await never' }).plan();
    // The shell outlives the hang-up, and passes it on as a login shell does.
    const line = `exec 3<&0; ${process.execPath} ${CLI} run --plan plan.json <&3 & trap 'kill -HUP $!' HUP; wait $!; wait $!; echo $? >${bench.marks}/code`;
    const terminal = spawn('script', ['-qc', line, '/dev/null'], {
      cwd: bench.repo.dir,
      env: cleanEnv({ ...bench.env, SHELL: '/bin/bash' }),
    });
    await until(() => bench.mark('pid'));
    terminal.kill('SIGKILL');
    await once(terminal, 'exit');
    expect([await until(() => bench.mark('code')), isRunning(bench.mark('pid')), bench.leftovers()]).toEqual([
      '1\n',
      false,
      [],
    ]);
    expect(JSON.parse(bench.result('outcome.json')).verdict).toBe('cancelled');
  });
});

test('no kept file has a name that would fail the upload of its folder', async () => {
  const script = 'mkdir "a:b"; for name in "a:b/c.log" "what?.log" "what*.log"; do echo >"$name"; done; succeed';
  const bench = new Bench({ script }).plan(SINGLE, 'sweep-enabled');
  await bench.run();
  const kept = readdirSync(bench.repo.path(`.sweepgate/results/${bench.jobs[0].id}/kept`), { recursive: true });
  expect(kept.sort()).toEqual(['a%3Ab', 'a%3Ab/c.log', 'what%2A.log', 'what%3F.log']);
});
