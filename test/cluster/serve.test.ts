import { afterAll, afterEach, beforeAll, describe, expect, test } from '@jest/globals';
import { once } from 'node:events';
import { chmodSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import path from 'node:path';
import { describeWith, findProgram } from '../support/needs.ts';
import { RESULT, serving } from '../support/own-engine.ts';
import { scratchFolder } from '../support/scratch.ts';
import { SLURM, startSlurm, until } from '../support/slurm.ts';
import { AWKWARD, Bench, isRunning } from './support/bench.ts';

const client = (command) => ({ client: { command } });
const atSecond = (command) => client(`if [ "$CONC" = 2 ]; then ${command}; fi; ${RESULT}`);
const measured = (bench) =>
  bench.repo
    .run(['collect', '--plan', 'plan.json', '--format', 'json'])
    .json()
    .jobs.flatMap(({ points }) => points);
const left = (bench) => bench.lines('pids').filter(isRunning);
const listening = async (port) => {
  const server = createServer((_, reply) => reply.end()).listen(port, '127.0.0.1');
  await once(server, 'listening');
  return server;
};

function verdictTests(open) {
  test('one server serves every concurrency, and is then stopped with its children', async () => {
    const bench = serving(open(), { command: 'node server.mjs --stubborn' });
    expect(bench.jobs.map(({ name }) => name)).toEqual(['served 8k1k tp1 c1,2,16']);
    expect((await bench.outcome()).verdict).toBe('passed');
    expect([measured(bench), bench.lines('starts'), left(bench)]).toEqual([
      [1, 2, 16],
      [expect.stringMatching(/^2\d{4} none$/)],
      [],
    ]);
    const rows = JSON.parse(bench.repo.read('.sweepgate/report/results_bmk/agg_bmk.json'));
    expect(rows.map((row) => row.output_tput_per_gpu)).toEqual([100, 200, 1600]);
  });

  test.each([
    ['never becomes ready', { command: 'READY_MS=1e9 node server.mjs', 'ready-minutes': 0.02 }, 'server-unhealthy', []],
    ['exits at once', { command: 'echo "error: unrecognized arguments: --x"; exit 2' }, 'unknown-flag', []],
    [
      'dies during the second point',
      atSecond('echo $$ >>"$MARKS/pids"; curl -s "127.0.0.1:$PORT/die" || sleep 600'),
      'server-died',
      [1],
    ],
    ['dies under a client that does not notice', atSecond('curl -s "127.0.0.1:$PORT/die" || true'), 'server-died', [1]],
    ['has a client that fails after writing', atSecond(`${RESULT}; exit 4`), 'client-failed', [1, 16]],
    ['has a client that writes nothing', atSecond('exit 0'), 'bad-results', [1, 16]],
  ])('a server that %s', async (_, serve, id, points) => {
    const bench = serving(open(), serve);
    expect(await bench.outcome()).toMatchObject({ verdict: 'failed', tries: 1, cause: { id } });
    expect([measured(bench), left(bench), bench.leftovers()]).toEqual([points, [], []]);
  });

  test("another process that takes the port is not measured, and the job's next try passes", async () => {
    const loading = 'mkdir "$MARKS/first" && { echo "$PORT" >"$MARKS/port"; echo $$ >>"$MARKS/pids"; sleep 600; }';
    const bench = serving(open(), { command: `${loading}; node server.mjs` });
    const outcome = bench.outcome();
    const other = await listening(Number(await until(() => bench.mark('port'))));
    expect(await outcome.finally(() => other.close())).toMatchObject({ verdict: 'passed', tries: 2 });
    expect(bench.result('job.log')).toMatch(/already in use by another process[^]*starts the job again/);
    expect([bench.lines('starts').length, left(bench)]).toEqual([1, []]);
  });

  test('a cancel keeps the finished points, and leaves no process', async () => {
    const bench = serving(open(), {
      command: 'node server.mjs --stubborn',
      ...atSecond('echo $$ >>"$MARKS/pids"; echo >"$MARKS/second"; sleep 600'),
    });
    const running = bench.start('run');
    await until(() => bench.mark('second'));
    running.child.kill('SIGINT');
    expect((await running.done).json().jobs[0].verdict).toBe('cancelled');
    expect([measured(bench), left(bench), bench.leftovers()]).toEqual([[1], [], []]);
  });
}

describeWith(SLURM, 'on Slurm', () => {
  let slurm;
  beforeAll(async () => void (slurm = await startSlurm({ nodes: 2, killWait: 10 })));
  afterEach(() => slurm.reset());
  afterAll(() => slurm.stop());
  verdictTests(() => new Bench({ slurm }));

  test('a port that is busy is passed over', async () => {
    const usual = 20_000 + Number(slurm.occupy()) + 1;
    const other = await listening(usual);
    const bench = serving(new Bench({ slurm }));
    expect(await bench.outcome().finally(() => other.close())).toMatchObject({ verdict: 'passed', tries: 1 });
    expect(bench.lines('starts')).toEqual([`${usual + 2999} none`]);
  });
});

describe('as a process', () => {
  verdictTests(() => new Bench());

  test('a command that uses $CONC gets a server for each concurrency', async () => {
    const bench = serving(new Bench(), { command: 'node server.mjs --slots $((CONC * 2))' });
    expect((await bench.run()).status).toBe(0);
    expect([measured(bench), bench.lines('starts').map((line) => line.split(' ')[1])]).toEqual([
      [1, 2, 16],
      ['1', '2', '16'],
    ]);
  });

  test('it needs only bash and curl, ignores a proxy, and leaves values as text', async () => {
    const bin = scratchFolder();
    for (const name of ['bash', 'curl']) symlinkSync(findProgram(name), path.join(bin, name));
    const bench = new Bench({ facts: { env: { PATH: bin, http_proxy: 'http://127.0.0.1:9' } } });
    const serve = {
      command: `printf %s "$PARAM_NOTE" >"$MARKS/note"; ${process.execPath} server.mjs`,
      ready: "/health?a='$(id)'&b=[1]",
      ...client(`curl -fs "http://127.0.0.1:$PORT"; ${RESULT}`),
    };
    expect((await serving(bench, serve, { params: { note: AWKWARD } }).outcome()).verdict).toBe('passed');
    expect([bench.mark('note'), bench.result('job.log')]).toEqual([AWKWARD, expect.not.stringContaining('not found')]);
  });

  test('`detached` accepts a server that another service runs', async () => {
    const command = 'echo "$PORT" >"$MARKS/port"; sleep 600';
    const bench = serving(new Bench(), { command, detached: true });
    const outcome = bench.outcome();
    const other = await listening(Number(await until(() => bench.mark('port'))));
    expect(await outcome.finally(() => other.close())).toMatchObject({ verdict: 'passed', tries: 1 });
  });

  // The clients are stand-ins that note their arguments, and write where those tell them to.
  test.each([
    [
      'vllm',
      'vllm',
      '--result-filename',
      /^bench serve .*--random-input-len 8192 --random-output-len 1024 .*--max-concurrency 2 --num-prompts 20 --num-warmups 4 --seed 2 /,
    ],
    [
      'sglang',
      'python3',
      '--output-file',
      /^-m sglang.bench_serving .*-len 8192 .*-len 1024 .*--max-concurrency 2 --num-prompts 20 --warmup-requests 4 --seed 2 /,
    ],
    [
      'aiperf',
      'aiperf',
      '--artifact-dir',
      /^profile .*--isl 8192 --osl 1024 .*--concurrency 2 --request-count 20 --warmup-request-count 4 --random-seed 2 /,
    ],
    [
      'guidellm',
      'guidellm',
      '--output',
      /^run .*prompt_tokens=8192,output_tokens=1024 .*value=2 .*streams=2,warmup=.*count=24 /,
    ],
  ])('the client %s gets the point, and its result is found', async (name, program, flag, expected) => {
    const bench = new Bench();
    const script = `#!/bin/bash
echo "$*" >>"$MARKS/arguments"
until [ "$1" = ${flag} ]; do shift; done
RESULT_FILE=\${2#kind=json,path=}
[ $1 != --artifact-dir ] || { mkdir "$2"; RESULT_FILE=$2/profile_export_aiperf.json; }
${RESULT}`;
    writeFileSync(path.join(bench.bin, program), script);
    chmodSync(path.join(bench.bin, program), 0o755);
    expect((await serving(bench, { client: name }).outcome()).verdict).toBe('passed');
    expect(bench.lines('arguments')[1]).toMatch(expected);
    expect(bench.lines('arguments')[1]).toContain(`http://127.0.0.1:${bench.mark('starts').split(' ')[0]}`);
  });

  test('an edit to a file that a command names needs an entry, and runs the job again', async () => {
    const bench = serving(new Bench());
    await bench.run();
    bench.repo.commit();
    bench.repo.append('server.mjs', '// Tuned\n');
    expect(bench.repo.run(['check']).stdout).toMatch(/missing-entry.*`served` has 3 .*`server.mjs`/);
    expect((await bench.run()).stderr).toContain('running 1 passed job again');
  });

  test("the team's result script gets each point's concurrency", async () => {
    const script = 'echo "{\\"conc\\":$CONC}" >"agg_$RESULT_FILENAME.json"';
    const bench = serving(new Bench({ settings: { results: { process: ['sh', '-c', script] } } }));
    expect(await bench.outcome()).toMatchObject({ verdict: 'passed', files: { length: 6 } });
  });

  test('the srtctl driver leaves such a job to sbatch', () => {
    const bench = serving(new Bench({ use: { driver: 'srtctl' } }));
    const [{ driver, argv }] = bench.repo
      .run(['run', '--plan', 'plan.json', '--dry-run', '--format', 'json'])
      .json().jobs;
    expect([driver, argv[0]]).toEqual(['slurm', 'sbatch']);
  });
});
