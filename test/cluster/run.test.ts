import { describe, expect, test } from '@jest/globals';
import { Repo } from '../support/repo.ts';
import { scratchFolder } from '../support/scratch.ts';
import { until } from '../support/slurm.ts';
import { Bench, isRunning, SINGLE, verdicts } from './support/bench.ts';

describe('run with the process driver', () => {
  test('plans the change itself, and leaves only ignored files', () => {
    const repo = Repo.example();
    repo.git('switch', '-qc', 'change');
    repo.addEntry(['toy-fp8-local-single', 'toy-fp8-local-disagg']).commit();
    const env = { SWEEPGATE_STATE_DIR: scratchFolder() };
    const { status, stdout, stderr } = repo.run(['run', '--base', 'main', '--label', 'sweep-enabled'], env);
    expect([status, stdout]).toEqual([0, '3 jobs: 3 passed\n']);
    expect(stderr).toMatch(/capacity not checked on local.*\[3\/3\] passed/s);
    expect(repo.git('status', '--porcelain')).toBe('');
    expect(repo.run(['run', '--base', 'main', '--head', 'main'], env).stderr).toContain('check out main');
  });

  test('runs the canary alone, then no more jobs at once than asked', async () => {
    const script = `echo "+$CONC" >>"$MARKS/events"; [ "$CONC" = 1 ] || await go; echo "-$CONC" >>"$MARKS/events"; succeed`;
    const bench = new Bench({ script });
    bench.repo.replace('configs/example-master.yaml', 'conc-start: 4', 'conc-start: 1');
    const { done } = bench.plan(SINGLE, 'full-sweep-enabled').start('run', ['--parallel', '2']);
    await until(() => bench.lines('events').length >= 4);
    bench.setMark('go');
    expect(verdicts(await done)).toEqual(Array(5).fill('passed'));
    const events = bench.lines('events');
    const running = events.map((_, at) => events.slice(0, at + 1).reduce((sum, event) => sum + Math.sign(event), 0));
    expect([events.slice(0, 2), Math.max(...running)]).toEqual([['+1', '-1'], 2]);
    expect(bench.leftovers()).toEqual([]);
  });

  test('a failed canary starts nothing else', async () => {
    const bench = new Bench({ script: 'echo >>"$MARKS/ran"; echo CUDA out of memory >server.log; exit 3' });
    const result = await bench.plan(SINGLE, 'full-sweep-enabled').run();
    expect([result.status, verdicts(result), bench.mark('ran')]).toEqual([1, ['failed', 'skipped', 'skipped'], '\n']);
    expect(result.json().jobs[0]).toMatchObject({
      tries: 1,
      reason: { en: 'sh exited with code 3' },
      cause: { id: 'out-of-memory' },
    });
  });

  test('fail-fast cancels the running jobs and skips the rest; without it all run', async () => {
    const script = `case $CONC in 4) await 8; exit 1;; 8) echo $$ >"$MARKS/8"; await go;; esac; succeed`;
    const bench = new Bench({ script }).plan(SINGLE, 'full-sweep-fail-fast-no-canary');
    expect(verdicts(await bench.run(['--parallel', '2']))).toEqual(['failed', 'cancelled', 'skipped']);
    expect(isRunning(bench.mark('8'))).toBe(false);
    expect(verdicts(await bench.setMark('go').plan(SINGLE).run())).toEqual(['failed', 'passed', 'passed']);
  });

  test("fail-fast lets a finished job's result script end", async () => {
    const script =
      'case $CONC in 4) await script; await trapped; exit 1;; 16) trap \'echo >"$MARKS/stopped"; exit 1\' TERM; echo >"$MARKS/trapped"; await go;; esac; succeed';
    const process =
      'echo >"$MARKS/script"; until [ -e "$MARKS/stopped" ]; do sleep 0.05; done; sleep 0.5; echo {} >"agg_$RESULT_FILENAME.json"';
    const bench = new Bench({ script, settings: { results: { process: ['sh', '-c', process] } } });
    const result = await bench.plan(SINGLE, 'full-sweep-fail-fast-no-canary').run(['--parallel', '3']);
    expect(verdicts(result)).toEqual(['failed', 'passed', 'cancelled']);
    expect(result.json().jobs[1].files).toContainEqual(expect.stringMatching(/^agg_/));
  });

  test('retries a transient failure twice at most, and keeps every log', async () => {
    const bench = new Bench({ script: 'echo "bind: Address already in use"; exit 1' }).plan();
    expect(await bench.outcome()).toMatchObject({
      verdict: 'failed',
      tries: 3,
      attempt: 1,
      cause: { class: 'transient' },
    });
    expect(bench.result('job.log').match(/already in use/g)).toHaveLength(3);
    bench.launcher('if first_time; then succeed; echo "Address already in use"; exit 1; fi');
    expect(await bench.outcome()).toMatchObject({ tries: 2, attempt: 2, cause: { id: 'bad-results' }, files: [] });
  });

  test('goes on after an interruption without repeating what passed', async () => {
    const script =
      'echo $CONC >>"$MARKS/ran"; [ $CONC = 4 ] || { (await go) & echo $! >"$MARKS/child"; wait; }; succeed';
    const bench = new Bench({ script }).plan(SINGLE);
    const { child, done } = bench.start('run');
    await until(() => bench.mark('child'));
    expect((await bench.run()).stderr).toContain(`process ${child.pid} is still running a job`);
    child.kill('SIGINT');
    expect(verdicts(await done)).toEqual(['passed', 'cancelled', 'cancelled']);
    expect(isRunning(bench.mark('child'))).toBe(false);

    const resumed = await bench.setMark('go').run();
    expect(resumed.json().jobs.map(({ attempt, verdict }) => `${verdict} ${attempt}`)).toEqual([
      'passed 1',
      'passed 2',
      'passed 2',
    ]);
    expect(bench.lines('ran')).toEqual(['4', '8', '8', '16']);
    await bench.run(['--fresh']);
    expect(bench.lines('ran')).toHaveLength(7);
  });

  test('the post step ends what a killed step left, even if it ignores SIGTERM, and keeps its log', async () => {
    const bench = new Bench({ script: `trap '' TERM; echo working; echo $$ >"$MARKS/pid"; await never` }).plan();
    const main = bench.action('run', { env: { GITHUB_RUN_ATTEMPT: '3' } });
    await until(() => bench.mark('pid'));
    main.child.kill('SIGKILL');
    const { state } = await main.done;
    expect(bench.repo.run(['clean', '--dry-run'], bench.env).stderr).toContain('would clean up');
    expect(isRunning(bench.mark('pid'))).toBe(true);

    const post = await bench.action('run', { phase: 'post', state, env: { SWEEPGATE_STATE_DIR: '' } }).done;
    expect([post.status, isRunning(bench.mark('pid')), bench.leftovers()]).toEqual([0, false, []]);
    expect(bench.result('job.log')).toContain('working');
    expect(JSON.parse(bench.result('outcome.json'))).toMatchObject({ verdict: 'cancelled', attempt: 3 });
  });

  test("runs a project in a subfolder with the runner's own launcher", async () => {
    const bench = new Bench({
      script: 'basename "$PWD" >"$MARKS/cwd"; succeed',
      launch: { command: null },
      settings: { preset: 'inferencex-2026-08', paths: { roots: ['inferencex-e2e'] } },
    });
    bench.repo.write('inferencex-e2e/runners/launch_local.sh', bench.repo.read('launch.sh'));
    bench.edit('configs/sweepgate.yaml', (file) => delete file.launch.command);
    bench.repo.git('mv', 'configs', 'examples', 'perf-changelog.yaml', 'inferencex-e2e');
    expect(await bench.plan().outcome(['--runner', 'local_1'])).toMatchObject({
      verdict: 'passed',
      runner: 'local_1',
      cluster: 'local',
    });
    expect(bench.mark('cwd')).toBe('inferencex-e2e\n');
  });

  test.each([
    [{ launch: { command: ['bash', 'runners/launch_{runner}.sh'] } }, [], 1, 'the launcher runners/launch_local.sh of'],
    [
      { launch: { command: ['no-such-program'] } },
      [],
      1,
      '`no-such-program` for toy-fp8-local-single, but it is not on PATH',
    ],
    [{ launch: { command: null } }, [], 1, 'set `launch.command`'],
    [
      { settings: { clusters: { locl: {} } } },
      [],
      1,
      'no cluster `locl`, which the setting `clusters` names; did you mean `local`?',
    ],
    [{}, ['--job', 'nothing'], 2, 'the plan has no job `nothing`'],
    [{}, ['--wait', '10'], 2, '`10` is not a time to wait'],
    [{}, ['--base', 'main'], 2, 'cannot be used with'],
  ])('refuses %j %j before any job starts', async (setUp, flags, status, message) => {
    const bench = new Bench(setUp).plan();
    expect(await bench.run(flags)).toMatchObject({ status, stderr: expect.stringContaining(message) });
    expect(bench.repo.exists('.sweepgate/results')).toBe(false);
  });

  test("the action leaves an outcome for a job that can't start", async () => {
    const bench = new Bench({ launch: { command: ['sh', 'gone.sh'] } }).plan();
    expect(await bench.action('run').done).toMatchObject({ status: 1, outputs: { verdict: 'failed' } });
    expect(JSON.parse(bench.result('outcome.json'))).toMatchObject({
      tries: 0,
      reason: { en: expect.stringContaining('gone.sh') },
    });
  });

  test('a label on several clusters goes by the runner, or asks', async () => {
    const bench = new Bench({ script: 'succeed' }).edit('configs/runners.yaml', ({ labels, clusters }) => {
      labels.local.push('other_0');
      labels['cluster:other'] = ['other_0'];
      clusters.other = { 'gpus-per-node': 8 };
    });
    expect((await bench.plan().run()).stderr).toContain('reaches local and other, which start jobs differently');
    expect((await bench.outcome([], { RUNNER_NAME: 'other_0' })).cluster).toBe('other');
    expect((await bench.outcome(['--cluster', 'local', '--fresh'])).cluster).toBe('local');
  });
});

test('with `evals-last`, evals wait for all benchmarks, and run even though one of those failed', async () => {
  const script = `if [ "$EVAL_ONLY" = true ]; then echo eval >>"$MARKS/order"; exit; fi
    sleep 1; echo benchmark >>"$MARKS/order"; exit 1`;
  const labels = { primary: { late: { 'fail-fast': true } }, modifiers: { last: { 'evals-last': true } } };
  const bench = new Bench({ script, settings: { labels } });
  const matrix = 'test-config --config-keys toy-fp8-local-agentic --smoke';
  bench.repo.run(['plan', '--matrix', matrix, '--label', 'late', 'last', '-o', 'plan.json']);
  await bench.run(['--parallel', '4']);
  expect(bench.lines('order').join(' ')).toMatch(/^(benchmark )+eval$/);
});

test("a file name after another program's flags is not taken for the launcher", async () => {
  const command = ['flock', '--nonblock', 'made-by-flock.sh', 'sh', 'launch.sh'];
  expect((await new Bench({ script: 'succeed', launch: { command } }).plan().run()).status).toBe(0);
});
