// What a job's workspace holds, and what becomes of it.
import { expect, test } from '@jest/globals';
import { execa } from 'execa';
import { spawnSync } from 'node:child_process';
import { readdirSync, symlinkSync, truncateSync } from 'node:fs';
import path from 'node:path';
import { describeWith } from '../support/needs.ts';
import { cleanEnv, CLI, Repo } from '../support/repo.ts';
import { until } from '../support/slurm.ts';
import { Bench, isRunning, SINGLE, verdicts } from './support/bench.ts';

test('all jobs measure the files that were there when the run began', async () => {
  const bench = new Bench({ script: 'cat flag linked >>"$MARKS/seen"; await go; succeed' }).plan(
    SINGLE,
    'full-sweep-enabled',
  );
  bench.repo.write('flag', 'old\n');
  symlinkSync(bench.repo.path('flag'), bench.repo.path('linked'));
  const { done } = bench.start('run');
  await until(() => bench.mark('seen'));
  bench.repo.write('flag', 'new\n').remove('launch.sh');
  bench.setMark('go');
  expect([verdicts(await done), bench.lines('seen'), bench.leftovers()]).toEqual([
    Array(3).fill('passed'),
    Array(6).fill('old'),
    [],
  ]);
});

test('a relative link that leaves the checkout still resolves', async () => {
  const bench = new Bench({ script: 'cat deep/models/weights >"$MARKS/seen"; succeed' }).plan();
  const models = new Repo().write('weights', 'w');
  symlinkSync(path.relative(bench.repo.write('deep/a', '').path('deep'), models.dir), bench.repo.path('deep/models'));
  await bench.run();
  expect(bench.mark('seen')).toBe('w');
});

test("ignored folders of logs and results are each job's own, and other ignored folders are shared", async () => {
  const script = `for folder in logs/deep run out; do echo "job $CONC" >>$folder/server.log; done
    cat out/tool >"$MARKS/tool"; echo $CONC >>cache/seen; succeed`;
  const bench = new Bench({ script }).plan(SINGLE);
  bench.repo.write('.gitignore', 'logs/\nrun/\nout/\ncache/\n').write('out/tool', 'built').write('cache/seen', '');
  bench.repo.write('logs/deep/server.log', 'old\n').write('run/server.log', 'old\n');
  await bench.run();
  for (const folder of ['logs/deep', 'run', 'out'])
    expect(bench.result(`kept/${folder}/server.log`, bench.jobs[1])).toBe('job 8\n');
  expect([bench.repo.read('run/server.log'), bench.mark('tool'), bench.repo.read('cache/seen')]).toEqual([
    'old\n',
    'built',
    '4\n8\n16\n',
  ]);
});

function withLargeFile(bench, mebibytes) {
  truncateSync(bench.repo.write('data/traces.bin', '').path('data/traces.bin'), mebibytes * 2 ** 20);
  return bench;
}

test('a large workspace gets a warning, and `exclude-files` leaves files out unless the job needs them', async () => {
  const bench = withLargeFile(new Bench({ script: 'wc -c data/* >"$MARKS/seen"; succeed' }).plan(), 260);
  expect((await bench.run()).stderr).toMatch(
    /each job gets a copy of 260\S* MiB, of which data\/ is 260 MiB.*exclude-files/,
  );
  expect(bench.mark('seen')).toContain(`${260 * 2 ** 20} data/traces.bin`);
  const excluding = (...patterns) =>
    bench
      .edit('configs/sweepgate.yaml', ({ launch }) => (launch['exclude-files'] = patterns))
      .plan()
      .run(['--fresh']);
  expect([(await excluding('/data/')).stderr, bench.mark('seen')]).toEqual([
    expect.not.stringContaining('a copy of'),
    '',
  ]);
  expect((await excluding('*.sh')).stderr).toContain('needs launch.sh, which `launch.exclude-files` leaves out');
});

test('an interruption ends the copy of a large file', async () => {
  const bench = withLargeFile(new Bench({ script: 'succeed' }).plan(), 20_000);
  const { child, done } = bench.start('run');
  await until(() => bench.leftovers().some((tag) => bench.repo.exists(`.sweepgate/work/${tag}/tree/data/traces.bin`)));
  const signalledAt = Date.now();
  child.kill('SIGINT');
  expect([verdicts(await done), bench.leftovers()]).toEqual([['cancelled'], []]);
  expect(Date.now() - signalledAt).toBeLessThan(7500);
});

test("the process driver ends a launcher's children in other groups and sessions", async () => {
  const child = (name) => `sh -c 'echo $$ >"$MARKS/${name}"; exec sleep 600'`;
  const script = `timeout 600 ${child('group')} &
    setsid --fork ${child('daemon')}
    setsid env -i MARKS="$MARKS" ${child('bare')} &
    await never`;
  const bench = new Bench({ script }).plan();
  const { child: run, done } = bench.start('run');
  const pids = () => ['group', 'daemon', 'bare'].map((name) => bench.mark(name));
  await until(() => pids().every(Boolean));
  run.kill('SIGINT');
  await done;
  expect(pids().map(isRunning)).toEqual([false, false, false]);
});

describeWith(['setpriv', 'loopback only'], 'what a job leaves, for a user who is not root', () => {
  /** The checkout is in a folder of the user's, as on a runner. `meanwhile` runs as root while the job waits. */
  async function runAsNobody(script, meanwhile = () => {}) {
    const bench = new Bench({ script: `${script}; pwd >"$MARKS/workspace"; await go; succeed` }).plan();
    const home = new Repo();
    spawnSync('cp', ['-r', bench.repo.dir, home.path('checkout')]);
    spawnSync('chown', ['-R', '65534', home.dir, bench.marks]);
    const options = { cwd: home.path('checkout'), env: cleanEnv({ HOME: home.dir }) };
    const asNobody = (...words) =>
      execa('setpriv', ['--reuid=65534', '--regid=65534', '--clear-groups', ...words], { ...options, reject: false });
    const running = asNobody(process.execPath, CLI, 'run', '--plan', 'plan.json');
    meanwhile(new Repo((await until(() => bench.mark('workspace'))).trim()));
    bench.setMark('go');
    const { exitCode, stderr } = await running;
    return { home, stderr, codes: [exitCode, (await asNobody('git', 'clean', '-ffdxq')).exitCode] };
  }

  test('a folder that is not writable is removed', async () => {
    const { home, codes } = await runAsNobody('mkdir -p cache/a; touch cache/a/b; chmod 0 cache/a; chmod 555 cache');
    expect([codes, home.exists('.sweepgate-left')]).toEqual([[0, 0], false]);
  });

  test("root's files are moved out of the next checkout's way", async () => {
    const { home, codes, stderr } = await runAsNobody('true', (workspace) => workspace.write('cache/a', 'x'));
    const [tag] = readdirSync(home.path('.sweepgate-left'));
    expect([codes, stderr]).toEqual([
      [0, 0],
      expect.stringContaining(`what is left is in ${home.path('.sweepgate-left')}/${tag}`),
    ]);
  });
});
