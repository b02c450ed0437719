// What happens to the jobs of a run that is killed.
import { afterAll, afterEach, beforeAll, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { describeWith } from '../support/needs.ts';
import { SLURM, startSlurm, until } from '../support/slurm.ts';
import { Bench, DISAGG, SINGLE, verdicts } from './support/bench.ts';

describeWith(SLURM, 'after a run is killed', () => {
  let slurm;
  beforeAll(async () => (slurm = await startSlurm({ killWait: 30 })));
  afterEach(() => slurm.reset());
  afterAll(() => slurm.stop());

  /** Kills a run of three jobs, of which the first then finishes and the others wait for the mark `go`. */
  async function killed(setUp = {}) {
    const script = 'echo $CONC >>"$MARKS/ran"; echo hello; await killed; [ $CONC = 4 ] || await go; succeed';
    const bench = new Bench({ slurm, script, ...setUp }).plan(SINGLE);
    const { child, done } = bench.start('run');
    await until(() => bench.lines('ran').length === 3);
    child.kill('SIGKILL');
    await done;
    bench.setMark('killed');
    await until(() => slurm.jobs().length === 2);
    return bench;
  }
  const stored = (bench) => bench.jobs.map((job) => JSON.parse(bench.result('outcome.json', job)));

  test('at any of 20 moments, the next run starts no job twice and leaves none behind', async () => {
    const moments = fc.sample(fc.noBias(fc.integer({ min: 0, max: 1800 })), 20);
    const trial = async (moment) => {
      const script = 'echo $CONC >>"$MARKS/ran"; sleep 0.$((CONC / 2)); succeed';
      const bench = new Bench({ slurm, script }).plan(SINGLE, 'full-sweep-enabled');
      // Slow on both sides, so that moments fall before Slurm has the job, and before we have its id.
      bench.wrap('sbatch', 'echo >>"$MARKS/sbatch"; sleep 0.1; id=$("$real" "$@") || exit; sleep 0.1; echo $id; exit');
      const { child, done } = bench.start('run', ['--no-gate']);
      // Counted from an event, since on a loaded machine all moments would otherwise fall before the start.
      await until(() => bench.lines('ran').length >= moment % 2 && bench.repo.exists('.sweepgate/work'));
      await sleep(moment);
      child.kill('SIGKILL');
      await done;
      const next = await bench.run(['--no-gate']);
      const submitted = bench.mark('sbatch').length;
      expect({ moment, verdicts: verdicts(next), ran: bench.lines('ran').sort(), submitted }).toEqual({
        moment,
        verdicts: ['passed', 'passed', 'passed'],
        ran: ['16', '4', '8'],
        submitted: 3,
      });
      return next.stderr.includes('taking over');
    };
    const tookOver = [];
    for (let at = 0; at < moments.length; at += 2)
      tookOver.push(...(await Promise.all(moments.slice(at, at + 2).map(trial))));
    expect(tookOver.filter(Boolean).length).toBeGreaterThanOrEqual(8);
    expect([slurm.jobs(), new Bench({ slurm }).leftovers()]).toEqual([[], []]);
  }, 300_000);

  test('the next run collects a job that Slurm has forgotten, and watches the live ones past a closed gate', async () => {
    const bench = await killed({ settings: { capacity: { 'threshold-percent': 1 } } });
    bench.wrap('squeue', '"$real" "$@" | grep -v COMPLETED; exit 0').wrap('sacct', 'exit 1');
    bench.wrap('scontrol', 'echo "Invalid job id specified" >&2; exit 1');
    // Neither staging nor a run into another folder takes them away.
    await bench.start('stage').done;
    expect((await bench.run(['--results', '.sweepgate/other'])).stderr).toContain('a killed run into');
    const { done, output } = bench.start('run');
    await until(() => output.stderr.includes('] passed'));
    expect(slurm.jobs()).toHaveLength(2);
    bench.setMark('go');
    expect((await done).json().jobs).toMatchObject(Array(3).fill({ verdict: 'passed', attempt: 1, tries: 1 }));
    expect([bench.lines('ran').length, bench.result('job.log'), bench.leftovers()]).toEqual([
      3,
      expect.stringMatching(/^\d+\nhello\n$/),
      [],
    ]);
  });

  test('`clean` keeps the finished job, and cancels the others', async () => {
    const bench = await killed();
    expect(bench.repo.run(['clean'], bench.env).status).toBe(0);
    expect(stored(bench).map(({ verdict, files }) => [verdict, files.length])).toEqual([
      ['passed', 1],
      ['cancelled', 0],
      ['cancelled', 0],
    ]);
    expect([slurm.jobs(), bench.leftovers()]).toEqual([[], []]);
    expect([verdicts(await bench.setMark('go').run()), bench.lines('ran').length]).toEqual([
      Array(3).fill('passed'),
      5,
    ]);
  });

  test.each([
    ['whose launcher has changed', ({ repo }) => repo.append('launch.sh', 'true\n'), 6],
    ['whose results folder was removed', ({ repo }) => rmSync(repo.path('.sweepgate/results'), { recursive: true }), 6],
    ['that someone has cancelled', () => slurm.call('scancel', '--user=root'), 5],
  ])('jobs %s are not taken over', async (_, change, starts) => {
    const bench = await killed();
    const old = slurm.jobs().map(({ id }) => id);
    change(bench);
    const { done } = bench.start('run', ['--no-gate']);
    await until(() => old.every((id) => slurm.jobs('cancelled').some((job) => job.id === id)));
    bench.setMark('go');
    expect([verdicts(await done), bench.lines('ran').length, bench.leftovers()]).toEqual([
      Array(3).fill('passed'),
      starts,
      [],
    ]);
  });

  test('an interruption cancels the jobs that were taken over', async () => {
    const bench = await killed();
    const { child, done, output } = bench.start('run', ['--parallel', '1']);
    await until(() => output.stderr.includes('is running'));
    child.kill('SIGINT');
    expect([verdicts(await done), slurm.jobs(), bench.leftovers()]).toEqual([
      ['passed', 'cancelled', 'cancelled'],
      [],
      [],
    ]);
  });

  test("a cancelled step has saved its results before the runner kills it, while Slurm's KillWait still runs", async () => {
    const script = 'succeed; echo serving >server.log; echo measured; trap "" TERM; echo >"$MARKS/ready"; await go';
    const bench = new Bench({ slurm, script }).plan(DISAGG);
    const main = bench.action('run');
    await until(() => bench.mark('ready'));
    main.child.kill('SIGINT');
    await until(() => stored(bench)[0].files.length > 0, 7500);
    expect([slurm.jobs()[0].state, main.child.exitCode]).toEqual(['COMPLETING', null]);
    main.child.kill('SIGKILL');
    const [early] = stored(bench);
    expect([early.verdict, bench.result('kept/server.log'), bench.result(early.files[0])]).toEqual([
      'cancelled',
      'serving\n',
      expect.stringContaining('completed'),
    ]);

    await bench.setMark('go').action('run', { phase: 'post', state: (await main.done).state }).done;
    expect(stored(bench)[0]).toMatchObject({ verdict: 'cancelled', files: early.files });
    expect([bench.result('job.log').match(/measured/g), bench.leftovers()]).toEqual([['measured'], []]);
  });
});
