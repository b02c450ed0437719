import { afterAll, afterEach, beforeAll, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describeWith } from '../support/needs.ts';
import { SLURM, startSlurm, until } from '../support/slurm.ts';
import { Bench, isRunning } from './support/bench.ts';

describeWith(SLURM, 'ending jobs', () => {
  let slurm;
  beforeAll(async () => (slurm = await startSlurm()));
  afterEach(() => slurm.reset());
  afterAll(() => slurm.stop());
  const liveIds = () =>
    slurm
      .jobs()
      .map(({ id }) => id)
      .sort();

  test("a signal at any moment leaves no job of ours, and spares a sibling's and another runner's", async () => {
    const bench = new Bench({ slurm, script: 'exec sleep 600' }).plan();
    // Slow on both sides, so that moments fall before Slurm has the job, and before we have its id.
    bench.wrap('sbatch', 'echo >>"$MARKS/sbatch"; sleep 0.15; id=$("$real" "$@") || exit; sleep 0.15; echo $id; exit');
    const sibling = bench.action('run', { inputs: { results: '.sweepgate/sibling' }, env: { RUNNER_NAME: 'local_0' } });
    slurm.occupy('--job-name=local_1');
    await until(() => slurm.jobs().filter(({ state }) => state === 'RUNNING').length === 2);
    const others = liveIds();

    const moments = fc.sample(fc.noBias(fc.integer({ min: 0, max: 500 })), 21);
    let leftForThePostStep = 0;
    for (const [trial, moment] of moments.entries()) {
      const signal = ['SIGINT', 'SIGTERM', 'SIGKILL'][trial % 3];
      const calls = bench.mark('sbatch');
      const main = bench.action('run', { env: { RUNNER_NAME: 'local_0' } });
      // Counted from an event, since on a loaded machine all moments would otherwise fall before the start.
      await until(() => (trial < 6 ? main.saved().state.session : bench.mark('sbatch') !== calls));
      await sleep(trial < 6 ? moment / 10 : moment);
      main.child.kill(signal);
      const { state, outputs } = await main.done;
      if (signal === 'SIGKILL') {
        const post = await bench.action('run', { phase: 'post', state }).done;
        if (post.stdout.includes('cleaning up')) leftForThePostStep++;
      } else {
        expect(outputs.verdict).toBe('cancelled');
      }
      expect({ trial, signal, live: liveIds() }).toEqual({ trial, signal, live: others });
    }
    expect(leftForThePostStep).toBeGreaterThanOrEqual(5);
    expect(slurm.jobs('cancelled').length).toBeGreaterThanOrEqual(15);
    expect([liveIds(), sibling.child.exitCode]).toEqual([others, null]);
    sibling.child.kill();
    await sibling.done;
    expect(bench.leftovers()).toEqual([]);
  }, 240_000);

  test("clean leaves another machine's jobs, and keeps its record while Slurm can't confirm", async () => {
    const bench = new Bench({ slurm, script: 'exec sleep 600' }).plan();
    const { child, done, output } = bench.start('run');
    await until(() => output.stderr.includes('is running'));
    child.kill('SIGKILL');
    await done;
    const records = path.join(slurm.env.SWEEPGATE_STATE_DIR, 'jobs');
    const file = readdirSync(records)
      .map((name) => path.join(records, name))
      .find((each) => readFileSync(each, 'utf8').includes('slurmJobId'));
    const record = readFileSync(file, 'utf8');
    const clean = (env) => bench.repo.run(['clean'], { ...bench.env, ...env }).status;

    writeFileSync(file, JSON.stringify({ ...JSON.parse(record), place: 'another-login-node' }));
    expect([clean(), liveIds().length]).toEqual([0, 1]);
    writeFileSync(file, record);
    expect([clean({ PATH: bench.bin }), liveIds().length]).toEqual([3, 1]);
    expect([clean(), liveIds(), bench.leftovers()]).toEqual([0, [], []]);
  });

  test.each([
    ['local_0', true, ['', 'local_00', 'local_1']],
    ['', true, ['', 'local_00', 'local_1']],
    ['local_0', false, ['', 'local_0', 'local_00', 'local_1']],
  ])("a launcher's own jobs, with RUNNER_NAME=%j and the setting %j", async (RUNNER_NAME, isOn, left) => {
    for (const name of ['', 'local_00', 'local_1']) slurm.occupy(`--job-name=${name}`);
    const script = 'sbatch -J "$RUNNER_NAME" -o /dev/null --wrap "exec sleep 600" >"$MARKS/id"; exec sleep 600';
    const bench = new Bench({ slurm, use: {}, script, launch: { 'cancel-by-runner-name': isOn } }).plan();
    const main = bench.action('run', { env: { RUNNER_NAME } });
    await until(() => bench.mark('id'));
    main.child.kill('SIGINT');
    await main.done;
    expect(
      slurm
        .jobs()
        .map(({ name }) => name)
        .sort(),
    ).toEqual(left);
  });

  test.each(['process', 'slurm'])('the %s driver ends a job at its time limit', async (driver) => {
    const bench = new Bench({
      slurm,
      use: { driver },
      script: 'echo $$ >"$MARKS/pid"; echo stuck; exec sleep 600',
    }).plan();
    // Once the job runs, the command's clock jumps past the limit, which would take minutes to sit out.
    const clock = `const now = Date.now, fs = require('node:fs');
      let since; Date.now = () => now() + (fs.existsSync('${bench.marks}/pid') && now() > (since ??= now()) + 1500 ? 36e5 : 0);`;
    bench.setMark('clock.cjs', clock);
    const outcome = await bench.outcome([], { NODE_OPTIONS: `--require ${bench.marks}/clock.cjs` });
    expect(outcome).toMatchObject({ verdict: 'failed', tries: 1, cause: { id: 'time-limit' } });
    expect([isRunning(bench.mark('pid')), liveIds()]).toEqual([false, []]);
    expect(bench.result('job.log')).toContain('stuck');
  });
});
