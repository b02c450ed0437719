// Slurm as sites run it, and nodes that fail.
import { afterAll, afterEach, beforeAll, expect, test } from '@jest/globals';
import { chmodSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { describeWith } from '../support/needs.ts';
import { Repo } from '../support/repo.ts';
import { SLURM, startSlurm, until } from '../support/slurm.ts';
import { Bench, DISAGG, SINGLE, verdicts } from './support/bench.ts';

const FAULT = 'echo "RuntimeError: CUDA error: uncorrectable ECC error encountered"; exit 1';
const failsOn = (node) =>
  `echo $SLURMD_NODENAME >>"$MARKS/nodes"; [ $SLURMD_NODENAME != ${node} ] || { ${FAULT}; }; succeed`;

describeWith(SLURM, 'nodes', () => {
  const site = new Repo().write('prolog', '#!/bin/sh\n[ ! -e "$(dirname "$0")/$SLURMD_NODENAME" ]\n');
  let slurm;
  beforeAll(async () => {
    chmodSync(site.path('prolog'), 0o755);
    slurm = await startSlurm({ conf: `Prolog=${site.path('prolog')}` });
  });
  afterEach(() => slurm.reset());
  afterAll(() => slurm.stop());

  test('an outcome has its nodes, its times and the GPU-hours of all tries', async () => {
    const blocker = slurm.occupy('--nodes=4', '--exclusive');
    const script = `sleep 2; ! first_time || { echo $SLURM_JOB_NODELIST >"$MARKS/first"; ${FAULT}; }; succeed`;
    const bench = new Bench({ slurm, script, facts: { slurm: { exclusive: true } } }).plan(`${DISAGG} --conc 2`);
    const outcome = bench.outcome(['--no-gate']);
    await until(() => slurm.jobs().length === 2);
    slurm.call('scancel', blocker);
    const { nodes, failedNodes, runSeconds, queueSeconds, gpuHours, tries } = await outcome;
    expect(failedNodes).toEqual(slurm.call('scontrol', 'show', 'hostnames', bench.mark('first').trim()).split('\n'));
    expect([tries, new Set([...nodes, ...failedNodes]).size]).toEqual([2, 4]);
    expect([runSeconds >= 2 && runSeconds < 10, queueSeconds >= 0 && queueSeconds < 30]).toEqual([true, true]);
    const { gpus, heldGpus = gpus } = bench.jobs[0];
    expect((gpuHours * 3600) / heldGpus).toBeGreaterThan(runSeconds + 1.9);
  });

  test('later jobs avoid a node that failed twice, and the run and the report name it', async () => {
    const bench = new Bench({ slurm, script: failsOn('gpu-1') }).plan(SINGLE);
    const result = await bench.run(['--parallel', '1']);
    expect(result.json().jobs.map(({ verdict, tries }) => `${verdict} ${tries}`)).toEqual([
      'passed 2',
      'passed 2',
      'passed 1',
    ]);
    expect(bench.lines('nodes').filter((node) => node === 'gpu-1')).toHaveLength(2);
    expect(result.stderr).toContain('Jobs failed 2 times on node `gpu-1`');
    const { comment } = bench.repo.run(['report', '--plan', 'plan.json', '--format', 'json']).json();
    expect(comment).toMatchObject({
      en: expect.stringContaining('node `gpu-1`'),
      zh: expect.stringContaining('节点 `gpu-1`'),
    });

    // Another run gives the node a new chance.
    expect((await bench.setMark('nodes').run(['--fresh', '--job', bench.jobs[0].id])).status).toBe(0);
    expect(bench.lines('nodes')[0]).toBe('gpu-1');
  });

  test("so do the jobs of a workflow run, and those that are already in Slurm's queue", async () => {
    const bench = new Bench({
      slurm,
      script: failsOn('gpu-1'),
      facts: { slurm: { 'salloc-args': ['--exclude=gpu-4'] } },
    }).plan(SINGLE);
    bench.wrap('sbatch', '[ $CONC != 16 ] || set -- --hold "$@"');
    const start = ({ id }) =>
      bench.action('run', { inputs: { job: id }, env: { GITHUB_RUN_ID: '7', GITHUB_RUN_ATTEMPT: '1' } }).done;
    const held = start(bench.jobs[2]);
    const [{ id }] = await until(() => slurm.jobs().length > 0 && slurm.jobs());
    for (const job of bench.jobs.slice(0, 2)) await start(job);
    await until(() => /ExcNodeList=gpu-(4,gpu-1|\[1,4\])/.test(slurm.call('scontrol', 'show', 'job', id)));
    slurm.call('scontrol', 'release', id);
    expect([(await held).outputs.verdict, bench.lines('nodes')]).toEqual([
      'passed',
      ['gpu-1', 'gpu-2', 'gpu-1', 'gpu-2', 'gpu-2'],
    ]);
  });

  test.each([
    ['the only one in service', { partition: 'debug', exclude: ['gpu-2'] }],
    ['the one that the options ask for', { 'salloc-args': ['--nodelist=gpu-1'] }],
  ])('a retry takes the failed node if it is %s', async (_, facts) => {
    const bench = new Bench({ slurm, script: `! first_time || { ${FAULT}; }; succeed`, facts: { slurm: facts } });
    expect(await bench.plan().outcome()).toMatchObject({ verdict: 'passed', tries: 2, nodes: ['gpu-1'] });
  });

  test("a workload's own error blames no node", async () => {
    const outcome = await new Bench({ slurm, script: 'echo "CUDA out of memory"; exit 1' }).plan().outcome();
    expect([outcome.cause.id, outcome.failedNodes]).toEqual(['out-of-memory', undefined]);
  });

  test.each(['gpu-1', 'gpu-2'])('a failed Prolog on %s is a failure of that node alone', async (node) => {
    site.write(node, '');
    // On the other nodes, Slurm runs the Prolog with the job's first step.
    const bench = new Bench({ slurm, script: 'echo starting; srun true && succeed' });
    try {
      const outcome = await bench.plan(`${DISAGG} --conc 2`).outcome();
      expect(outcome).toMatchObject({ verdict: 'passed', tries: 2, failedNodes: [node] });
    } finally {
      site.remove(node);
    }
  });

  test('a limit on submitted jobs is waited out, for as long as a job may queue', async () => {
    // Slurm enforces such limits only with an accounting database.
    const limit = `exec 9>"$MARKS/lock"; flock 9
      [ -z "$(squeue -h)" ] || { echo 'sbatch: error: AssocMaxSubmitJobLimit' >&2; exit 1; }`;
    const bench = new Bench({ slurm, script: 'succeed' }).plan(SINGLE).wrap('sbatch', limit);
    const result = await bench.run();
    expect(result.json().jobs).toMatchObject(Array(3).fill({ verdict: 'passed', tries: 1 }));
    expect(result.stderr).toContain('limit on submitted jobs');

    slurm.occupy();
    const impatient = new Bench({ slurm, script: 'succeed', launch: { 'queue-minutes': 0.01, retries: 0 } });
    expect((await impatient.plan().wrap('sbatch', limit).outcome()).cause.id).toBe('slurm-busy');
  });

  test('suspended time counts neither as run time nor as silence', async () => {
    const bench = new Bench({
      slurm,
      script: 'echo >"$MARKS/ready"; await go; succeed',
      launch: { 'silence-minutes': 5 },
    }).plan();
    // While the job is suspended, the command's clock jumps by an hour.
    bench.setMark(
      'clock.cjs',
      `const now = Date.now; Date.now = () => now() + (require('node:fs').existsSync('${bench.marks}/later') ? 36e5 : 0);`,
    );
    const { done, output } = bench.start('run', [], { NODE_OPTIONS: `--require ${bench.marks}/clock.cjs` });
    await until(() => bench.mark('ready'));
    const [{ id }] = slurm.jobs();
    slurm.call('scontrol', 'suspend', id);
    await until(() => output.stderr.includes('is suspended'));
    bench.setMark('later');
    await sleep(1000);
    slurm.call('scontrol', 'resume', id);
    await until(() => /is suspended.*is running/s.test(output.stderr));
    await sleep(1000);
    bench.setMark('go');
    expect(verdicts(await done)).toEqual(['passed']);
  });

  test.each(['process', 'slurm'])(
    'the %s driver ends a silent job, but not one of which any log grows',
    async (driver) => {
      const script = `for i in $(seq 25); do sleep 0.2; case $CONC in 4) echo $i;; 8) mkdir -p a; echo $i >>a/server.log;; 16) await never;; esac; done; succeed`;
      const bench = new Bench({ slurm, use: { driver }, script, launch: { 'silence-minutes': 0.05 } }).plan(SINGLE);
      expect((await bench.run(['--parallel', '3'])).json().jobs).toMatchObject([
        { verdict: 'passed' },
        { verdict: 'passed' },
        { verdict: 'failed', tries: 1, cause: { id: 'stalled' } },
      ]);
      expect(slurm.jobs()).toEqual([]);
    },
  );

  test("a launcher's own Slurm job may queue in silence, gives the outcome its node, and is told what to avoid", async () => {
    const script = `echo "$SWEEPGATE_AVOID_NODES." >>"$MARKS/avoid"
      first_time && begin=now+4 || begin=now
      salloc --quiet --begin=$begin -J "$RUNNER_NAME" \${SWEEPGATE_AVOID_NODES:+--exclude=$SWEEPGATE_AVOID_NODES} true
      [ $begin = now ] || { ${FAULT}; }; succeed`;
    const launch = { 'cancel-by-runner-name': true, 'silence-minutes': 0.05 };
    const bench = new Bench({ slurm, use: {}, script, launch }).plan();
    expect(await bench.outcome()).toMatchObject({
      verdict: 'passed',
      tries: 2,
      nodes: ['gpu-2'],
      failedNodes: ['gpu-1'],
    });
    expect(bench.lines('avoid')).toEqual(['.', 'gpu-1.']);
  });
});
