// `partition:` labels and `@fabric` values, in the gate and in each driver.
import { afterAll, afterEach, beforeAll, expect, test } from '@jest/globals';
import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { fragmentRepo } from '../support/fragments.ts';
import { describeWith } from '../support/needs.ts';
import { Repo } from '../support/repo.ts';
import { scratchFolder } from '../support/scratch.ts';
import { SLURM, startSlurm, until } from '../support/slurm.ts';
import { STAND_INS } from './support/bench.ts';

const RECORD = 'echo "$SLURM_JOB_PARTITION $HCA" >"$MARKS/seen"';

describeWith(SLURM, 'a cluster with two partitions', () => {
  let slurm;
  beforeAll(async () => (slurm = await startSlurm({ nodes: 4 })));
  afterEach(() => slurm.reset());
  afterAll(() => slurm.stop());

  /** `east_0` is in `main`, which has all four nodes, and `east_1` in `debug`, which has two of them. */
  function siteWith(use, key = 'one', change = () => {}) {
    const marks = new Repo(scratchFolder());
    const repo = fragmentRepo((project) => {
      const launch = { 'poll-seconds': 0.2, 'cancel-by-runner-name': false };
      Object.assign(project.settings, { launch, clusters: { east: use }, jobs: { 'time-limit-minutes': 10 } });
      Object.assign(project.labels, { 'partition:main': ['east_0'], 'partition:debug': ['east_1'] });
      project.cluster.env = { MARKS: marks.dir, HCA: '@fabric.rdma-devices' };
      const fabric = { 'rdma-devices': ['mlx5_0', 'mlx5_1'] };
      project.cluster.slurm = { partition: 'main', partitions: ['main', 'debug'], 'srt-slurm': { fabric } };
      project.files['launch.sh'] = `${RECORD}\n`;
      change(project);
    });
    repo.run(['plan', '--matrix', `test-config --config-keys ${key} --no-evals --conc 4 8`, '-o', 'plan.json']);
    const start = (command, ...flags) => repo.start([command, '--plan', 'plan.json', ...flags], slurm.env).done;
    return { repo, marks, start };
  }

  test.each([
    ['slurm', { driver: 'slurm', command: ['sh', 'launch.sh'] }],
    ['process', { command: ['srun', 'sh', 'launch.sh'] }],
  ])("the %s driver's job is in its runner's partition, with the fabric filled in", async (_, use) => {
    const { marks, start } = siteWith(use);
    for (const [runner, partition] of [
      ['east_1', 'debug'],
      ['east_0', 'main'],
    ]) {
      await start('run', '--runner', runner);
      expect(marks.read('seen')).toBe(`${partition} mlx5_0,mlx5_1\n`);
    }
  });

  test('srtctl gets the partition, and the recipe as `sweepgate recipe` prints it', async () => {
    const source = Repo.with({ srtctl: readFileSync(`${STAND_INS}/srtctl`) });
    const install = [['install', '-D', 'srtctl', '.venv/bin/srtctl']];
    const srtctl = { repository: source.dir, revision: source.git('rev-parse', 'HEAD'), install };
    const { repo, marks, start } = siteWith({ driver: 'srtctl', srtctl }, 'one', ({ singleRecipe }) => {
      singleRecipe.base.environment = { NCCL_IB_HCA: '@fabric.rdma-devices' };
    });
    await start('run', '--runner', 'east_1');
    expect(JSON.parse(marks.read('srtslurm.yaml')).default_partition).toBe('debug');
    const recipe = parse(marks.read('recipe.yaml'));
    expect(recipe).toMatchObject({ model: { path: 'hf:acme/m' }, environment: { NCCL_IB_HCA: 'mlx5_0,mlx5_1' } });
    expect(recipe).toEqual(parse(repo.run(['recipe', 'one', '--conc', '4']).stdout));
  });

  test('a runner in no partition starts nothing', async () => {
    const use = { driver: 'slurm', command: ['sh', 'launch.sh'] };
    const { marks, start } = siteWith(use, 'one', ({ labels }) => delete labels['partition:debug']);
    expect(await start('run', '--runner', 'east_1')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('under none'),
    });
    expect(marks.exists('seen')).toBe(false);
  });

  test('the gate holds a job to each partition that may get it, by sinfo and by telemetry', async () => {
    for (const capacity of ['sinfo', 'telemetry']) {
      const verdict = async (...args) => {
        const { repo, start } = siteWith({ capacity }, ...args);
        const snapshot = repo.run(
          ['capacity', '--cluster', 'east', '--snapshot', '--partition', 'main,debug'],
          slurm.env,
        );
        repo.write('status.json', snapshot.stdout);
        return (await start('capacity', '--telemetry', 'status.json', '--format', 'json')).json().clusters;
      };
      expect(await verdict('one')).toMatchObject([{ verdict: 'ready' }]);
      expect(await verdict('many')).toMatchObject([
        { verdict: 'impossible', reason: expect.stringContaining('partition debug') },
      ]);
      expect(await verdict('many', ({ many }) => (many.runner = 'partition:main'))).toMatchObject([
        { verdict: 'ready' },
      ]);
      slurm.occupy('--partition=debug', '--nodes=2', '--exclusive');
      await until(() => slurm.jobs()[0].state === 'RUNNING');
      expect(await verdict('one')).toMatchObject([{ verdict: 'busy' }]);
      await slurm.reset();
    }
  });
});
