import { afterAll, afterEach, beforeAll, expect, test } from '@jest/globals';
import { spawnSync } from 'node:child_process';
import { describeWith } from '../support/needs.ts';
import { cleanEnv, CLI } from '../support/repo.ts';
import { scratchFolder } from '../support/scratch.ts';
import { SLURM, startSlurm, until } from '../support/slurm.ts';
import { AWKWARD, Bench, DISAGG, expectedOf, IMAGE_FILE, leaks, PLANTED, SINGLE, verdicts } from './support/bench.ts';

describeWith([...SLURM, 'unshare'], 'the slurm driver', () => {
  let slurm;
  beforeAll(async () => (slurm = await startSlurm()));
  afterEach(() => slurm.reset());
  afterAll(() => slurm.stop());
  const ourJob = (state) => until(() => slurm.jobs().find((job) => job.name.startsWith('toy') && job.state === state));

  test('gives the example the same points as the process driver', async () => {
    const pointsOf = async (bench) => {
      expect((await bench.plan('full-sweep').run(['--parallel', '4'])).status).toBe(0);
      bench.repo.run(['collect', '--plan', 'plan.json', '--output', 'out']);
      const rows = ['results_bmk/agg_bmk.json', 'eval_results_all/agg_eval_all.json'].flatMap((file) =>
        JSON.parse(bench.repo.read(`out/${file}`)),
      );
      return rows.map((row) => [row.recipe_fingerprint, row.is_multinode, row.conc, row.task].join()).sort();
    };
    const bench = new Bench({ slurm, facts: { slurm: { gres: 'gpu:h100:{gpus}' } } });
    const points = await pointsOf(bench);
    expect(points).toHaveLength(9);
    expect(points).toEqual(await pointsOf(new Bench()));

    const log = bench.result(
      'job.log',
      bench.jobs.find(({ config }) => config.endsWith('disagg')),
    );
    const servers = [...log.matchAll(/^(prefill|decode) on (gpu-\d) has arguments (.*)$/gm)];
    expect(new Set(servers.map(([, , node]) => node)).size).toBe(2);
    expect(servers[0][3]).toBe('{"batch": 16, "note": "quotes, commas and $(spaces) arrive as typed"}');
    expect(bench.leftovers()).toEqual([]);
  });

  test("asks for what the cluster's entry says, and every node gets the values unchanged", async () => {
    const script = `scontrol show job $SLURM_JOB_ID >"$MARKS/job"; srun sh -c 'env -0 >"$MARKS/$SLURMD_NODENAME"'; succeed`;
    const facts = {
      slurm: {
        partition: 'main',
        account: 'bench',
        gres: 'gpu:h100:{gpus}',
        exclusive: true,
        exclude: ['gpu-4'],
        'cpus-per-task': 3,
        'salloc-args': ['--comment=a b'],
      },
    };
    const bench = new Bench({ slurm, script, facts }).addSettings(`X=${AWKWARD}`, 'SLURM_PARTITION=debug').plan(DISAGG);
    expect((await bench.outcome([], { ...PLANTED, SBATCH_TIMELIMIT: '1' })).verdict).toBe('passed');
    for (const node of ['gpu-1', 'gpu-2']) {
      expect(bench.variables(node)).toMatchObject(expectedOf(bench));
      expect(leaks(bench.variables(node))).toEqual([]);
    }
    const asked =
      'Partition=debug Account=bench NumNodes=2 TimeLimit=00:10:00 Requeue=0 ExcNodeList=gpu-4 OverSubscribe=NO CPUs/Task=3 gpu:h100:8';
    for (const field of [...asked.split(' '), 'Comment=a b']) expect(bench.mark('job')).toContain(field);
  });

  test('starts a container with the workspace and the volumes', async () => {
    const dir = scratchFolder();
    const volumes = {
      models: { path: '/data/models', mount: '/models', 'read-only': true },
      cache: { path: '~/cache.db' },
    };
    const facts = {
      slurm: {
        volumes,
        squash: { dir, import: 'submit-host' },
        'srun-args': ['--container-writable', '--container-mounts=/a:/b'],
      },
    };
    const bench = new Bench({ slurm, facts, script: 'env -0 >"$MARKS/env"; succeed' }).plan();
    expect((await bench.outcome([], PLANTED)).verdict).toBe('passed');
    const cache = `${process.env.HOME}/cache.db`;
    expect(bench.lines('pyxis').map((line) => line.replace(/sg\d+/, 'TAG'))).toEqual([
      `--container-image=${dir}/${IMAGE_FILE}`,
      `--container-mounts=${bench.repo.dir}/.sweepgate/work/TAG/tree:/workspace,/data/models:/models:ro,${cache}:${cache},/a:/b`,
      expect.stringMatching(/^--container-env=/),
      '--container-workdir=/workspace',
      '--no-container-mount-home',
      '--no-container-entrypoint',
      '--container-remap-root',
      '--container-writable',
    ]);
    expect([bench.variables('env').GITHUB_WORKSPACE, leaks(bench.variables('env'))]).toEqual(['/workspace', []]);
  });

  test("the job's variables beat the image's, even when they are empty, but the runner's paths do not", async () => {
    const facts = {
      env: { SITE: 'job' },
      slurm: { 'srun-args': ['--container-env=LANG'], squash: { dir: scratchFolder(), import: 'submit-host' } },
    };
    const bench = new Bench({ slurm, facts, script: 'env -0 >"$MARKS/env"; succeed' }).plan();
    const names = ['TP', 'EVAL_LIMIT', 'SITE', 'HF_HOME', 'LD_LIBRARY_PATH', 'OWN'];
    bench.setMark('image.env', names.map((name) => `${name}=image\n`).join(''));
    await bench.run([], { HF_HOME: '/hf', LD_LIBRARY_PATH: '/host/lib' });
    const { tp } = bench.jobs[0].row;
    expect(names.map((name) => bench.variables('env')[name])).toEqual([`${tp}`, '', 'job', '/hf', 'image', 'image']);
  });

  test('retries NODE_FAIL, and passes', async () => {
    const bench = new Bench({
      slurm,
      script: 'if first_time; then echo $SLURMD_NODENAME >"$MARKS/node"; await never; fi; succeed',
    }).plan();
    const { done } = bench.start('run');
    slurm.setNode((await until(() => bench.mark('node'))).trim(), 'down');
    const result = await done;
    expect(result.json().jobs[0]).toMatchObject({ verdict: 'passed', tries: 2 });
    expect(result.stderr).toContain('A node failed while the job ran; starting again');
  });

  test('fails NODE_FAIL where retries are off', async () => {
    const { done } = new Bench({ slurm, script: 'echo; await never', launch: { retries: 0 } }).plan().start('run');
    slurm.setNode((await ourJob('RUNNING')).nodes, 'down');
    expect((await done).json().jobs[0]).toMatchObject({ verdict: 'failed', tries: 1, cause: { id: 'node-failure' } });
  });

  test('does not retry a missing image', async () => {
    const bench = new Bench({
      slurm,
      script: 'succeed',
      facts: { slurm: { squash: { dir: scratchFolder(), import: 'unchecked' } } },
    });
    const outcome = await bench.plan().outcome();
    expect(outcome).toMatchObject({ verdict: 'failed', tries: 1, cause: { id: 'image-missing', class: 'blocking' } });
    expect(outcome.cause.excerpt).toContain('Container image path does not exist');
  });

  test('tells a non-zero exit, exit 0 without results and a pass apart', async () => {
    const bench = new Bench({ slurm, script: 'case $CONC in 4) succeed; exit 7;; 16) succeed;; esac' }).plan(SINGLE);
    expect((await bench.run()).json().jobs).toMatchObject([
      { verdict: 'failed', reason: { en: expect.stringMatching(/^Slurm job \d+ ended as FAILED with exit code 7$/) } },
      { verdict: 'failed', cause: { id: 'bad-results' } },
      { verdict: 'passed', slurmJobId: expect.stringMatching(/^\d+$/) },
    ]);
  });

  test('stops at a closed gate; past it, says why a job is pending, and a cancel then is no pass', async () => {
    slurm.occupy('--nodes=4', '--exclusive');
    await until(() => slurm.jobs()[0].state === 'RUNNING');
    const bench = new Bench({ slurm, script: 'succeed' }).plan();
    expect(await bench.run()).toMatchObject({ status: 1, stderr: expect.stringContaining('local is busy') });

    const { done, output } = bench.start('run', ['--no-gate']);
    await until(() => output.stderr.includes('is pending: Resources'));
    slurm.call('scancel', (await ourJob('PENDING')).id);
    expect([(await done).status, (await done).json().jobs]).toMatchObject([
      1,
      [{ verdict: 'cancelled', cancelledInSlurm: true }],
    ]);

    const impatient = new Bench({ slurm, script: 'succeed', launch: { 'queue-minutes': 0.01 } }).plan();
    expect((await impatient.outcome(['--no-gate'])).reason.en).toContain('was still pending');
    expect(slurm.jobs()).toHaveLength(1);
  });

  test('gives up on a job that can never start, or that Slurm refuses', async () => {
    const facts = { slurm: { partition: 'debug' } };
    const tooLong = new Bench({ slurm, script: 'succeed', facts, settings: { jobs: { 'time-limit-minutes': 31 } } });
    expect((await tooLong.plan().outcome(['--no-gate'])).reason.en).toContain('can never start: PartitionTimeLimit');
    const refused = new Bench({ slurm, script: 'succeed', facts: { slurm: { gres: 'gpu:b200:{gpus}' } } });
    expect(await refused.plan().outcome(['--no-gate'])).toMatchObject({ tries: 1, cause: { id: 'slurm-refused' } });
    expect(slurm.jobs()).toEqual([]);
  });

  test('streams the log, and sits out a controller restart', async () => {
    const bench = new Bench({ slurm, script: 'echo early words; await go; succeed' }).plan();
    const { done, output } = bench.start('run', ['--job', bench.jobs[0].id]);
    await until(() => output.stderr.includes('early words'));
    await slurm.stopController();
    try {
      await until(() => output.stderr.includes('; still waiting'));
      bench.setMark('go');
    } finally {
      slurm.startController();
    }
    expect((await done).json().jobs[0]).toMatchObject({ verdict: 'passed', tries: 1 });
  });

  test('takes neither a failing squeue nor an empty one for an end', async () => {
    const bench = new Bench({ slurm, script: 'await go; succeed; exit $((CONC - 4))' }).plan(`${SINGLE} --conc 4 8`);
    bench.wrap('squeue', 'echo >>"$MARKS/calls"; [ $(wc -l <"$MARKS/calls") -gt 8 ]; exit $((1 - $?))');
    const { done } = bench.start('run');
    await until(() => bench.mark('calls').length > 20);
    expect(slurm.jobs()).toHaveLength(2);
    bench.setMark('go');
    expect(verdicts(await done)).toEqual(['passed', 'failed']);
  });

  test('asks accounting, then the job itself, about a job that the controller has dropped', async () => {
    // A killed batch script leaves no word of its end.
    const script =
      'succeed; case $CONC in 8) exit 3;; 16) pkill -9 -f "$(dirname $SLURM_CONF)/.*/job0*$SLURM_JOB_ID/";; esac';
    const bench = new Bench({ slurm, script }).plan(SINGLE);
    bench.wrap('squeue', '"$real" "$@" | grep -v "COMPLET\\|FAILED"; exit 0');
    bench.wrap('scontrol', 'echo "slurm_load_jobs error: Invalid job id specified" >&2; exit 1');
    expect((await bench.run()).json().jobs[2].reason.en).toContain('ended as FAILED');
    expect((await bench.wrap('sacct', 'exit 1').run(['--fresh'])).json().jobs).toMatchObject([
      { verdict: 'passed', nodes: [expect.stringMatching(/^gpu-\d$/)] },
      { verdict: 'failed', reason: { en: expect.stringContaining('exit code 3') } },
      { verdict: 'failed', reason: { en: expect.stringContaining('no record of how') } },
    ]);
  });

  test('cancels the job of an sbatch that failed after it had submitted', async () => {
    const bench = new Bench({ slurm, script: 'await never', launch: { retries: 0 } }).plan();
    bench.wrap(
      'sbatch',
      '"$real" "$@" >"$MARKS/id"; echo "sbatch: error: Socket timed out on send/recv operation"; exit 1',
    );
    expect((await bench.outcome()).cause.id).toBe('slurm-unreachable');
    expect(slurm.jobs('all').find(({ id }) => id === bench.mark('id').trim()).state).toBe('CANCELLED');
  });

  test("names a workspace that the nodes can't see", () => {
    const { repo, env } = new Bench({ slurm, script: 'succeed' }).plan();
    // The folder is a file system of the command's own, which the nodes' daemons do not have.
    const script = 'mkdir .sweepgate && mount -t tmpfs none .sweepgate && exec "$@"';
    const words = [
      '--mount',
      'sh',
      '-c',
      script,
      'sh',
      process.execPath,
      CLI,
      'run',
      '--plan',
      'plan.json',
      '--format',
      'json',
    ];
    const { stdout } = spawnSync('unshare', words, { cwd: repo.dir, env: cleanEnv(env), encoding: 'utf8' });
    expect(JSON.parse(stdout).jobs[0]).toMatchObject({
      tries: 1,
      cause: { id: 'workspace-unseen', class: 'blocking' },
    });
  });

  test('watches 100 jobs with one squeue call a poll', async () => {
    slurm.occupy('--nodes=4', '--exclusive');
    const bench = new Bench({ slurm, script: 'succeed', launch: { 'poll-seconds': 0.5 } });
    const concurrencies = Array.from({ length: 100 }, (_, index) => index + 1);
    bench.repo.replace(
      'configs/example-master.yaml',
      'conc-start: 4, conc-end: 16',
      `conc-list: [${concurrencies.join()}]`,
    );
    for (const program of ['squeue', 'scontrol', 'sacct']) bench.wrap(program, `echo ${program} >>"$MARKS/calls"`);
    const startedAt = Date.now();
    const { done } = bench.plan(SINGLE).start('run', ['--parallel', '100', '--no-gate']);
    await until(() => slurm.jobs().length === 101);
    const before = bench.lines('calls').length;
    await until(() => bench.lines('calls').length >= before + 3);
    slurm.call('scancel', slurm.jobs().find(({ name }) => name === 'wrap').id);

    expect(verdicts(await done)).toEqual(Array(100).fill('passed'));
    expect(new Set(bench.lines('calls'))).toEqual(new Set(['squeue']));
    expect(bench.lines('calls').length).toBeLessThanOrEqual((Date.now() - startedAt) / 500 + 1);
  });
});
