// `doctor` with enroot's and pyxis's stand-ins. containers.test.ts has it with real containers.
import { afterAll, afterEach, beforeAll, expect, test } from '@jest/globals';
import { spawnSync } from 'node:child_process';
import { describeWith } from '../support/needs.ts';
import { cleanEnv, CLI } from '../support/repo.ts';
import { scratchFolder } from '../support/scratch.ts';
import { SLURM, startSlurm } from '../support/slurm.ts';
import { Bench } from './support/bench.ts';

const failures = ({ checks }) => checks.filter(({ status }) => status === 'failed');
const doctor = (bench, env, ...flags) =>
  bench.repo.run(['doctor', '--format', 'json', ...flags], { ...bench.env, ...env });
const failure = (check, found, fix) => [
  { check, status: 'failed', found: expect.stringMatching(found), fix: expect.stringMatching(fix) },
];

describeWith([...SLURM, 'mksquashfs'], 'doctor', () => {
  let slurm;
  beforeAll(async () => (slurm = await startSlurm()));
  afterEach(() => slurm.reset());
  afterAll(() => slurm.stop());
  const site = (facts = {}) =>
    new Bench({ slurm, script: 'succeed', facts: { ...facts, slurm: { partition: 'main', ...facts.slurm } } });
  const staged = () => ({ slurm: { squash: { dir: scratchFolder(), import: 'submit-host' } } });

  test('passes a sound cluster with a one-minute job, and says that it has no GPUs', () => {
    const bench = site(staged());
    const { status, stdout } = bench.repo.run(['doctor'], bench.env);
    expect(status).toBe(0);
    for (const line of [
      /^ok +sbatch +slurm\S* \d/m,
      /^ok +enroot +4\.1\.2/m,
      /free for \/tmp/,
      /^ok +container/m,
      /^warning +GPUs.*\n +Fix: /m,
    ])
      expect(stdout).toMatch(line);
    expect(slurm.call('squeue', '-h', '--states=all', '-o', '%j %l')).toMatch(/^doctor\.sg\d+ 1:00$/m);
    expect(bench.leftovers()).toEqual([]);
  });

  test('names a partition that is down, and submits nothing', () => {
    const before = slurm.jobs('all').length;
    slurm.call('scontrol', 'update', 'partition=debug', 'state=down');
    const result = doctor(site({ slurm: { partition: 'debug' } }));
    slurm.call('scontrol', 'update', 'partition=debug', 'state=up');
    expect([result.status, failures(result.json()), slurm.jobs('all').length]).toEqual([
      1,
      failure('partition debug', /down/, /bring the partition up/),
      before,
    ]);
  });

  test('names a Slurm without pyxis, and still checks the node', () => {
    const answer = doctor(site(staged()).wrap('srun', '')).json();
    expect(failures(answer)).toEqual(failure('plugin', /lacks pyxis/, /installed/));
    expect(answer.checks).toContainEqual({ check: 'job', status: 'ok', found: 'it ran on gpu-1' });
  });

  test.each([
    [
      { slurm: { volumes: { models: { path: '/no/such' } } } },
      failure('volume models', /\/no\/such is missing/, /slurm.volumes.models.path/),
    ],
    [{ arch: 'aarch64' }, failure('architecture', /node is x86_64/, /arch: x86_64/)],
    [
      { slurm: { 'salloc-args': ['--constraint=none'] } },
      failure('sbatch --test-only', /Invalid feature/, /salloc-args/),
    ],
  ])('names the fault in %j', (facts, expected) => expect(failures(doctor(site(facts)).json())).toEqual(expected));

  test('names a variable that does not arrive', () => {
    const bench = site(staged()).setMark('image.env', 'TP=image\n');
    // As a site's wrapper might, this drops the option that protects the job's variables.
    bench.wrap(
      'srun',
      `for word; do shift; case $word in --container-env=*) ;; *) set -- "$@" "$word";; esac; done; PATH=\${PATH#*:} exec srun "$@"`,
    );
    expect(failures(doctor(bench).json())).toEqual(failure('variables', /values: TP$/, /srun-args/));
  });

  test("names a workspace that the nodes can't see", () => {
    const { repo, env } = site();
    const script = 'mkdir .sweepgate && mount -t tmpfs none .sweepgate && exec "$@"';
    const words = ['--mount', 'sh', '-c', script, 'sh', process.execPath, CLI, 'doctor', '--format', 'json'];
    const { stdout } = spawnSync('unshare', words, { cwd: repo.dir, env: cleanEnv(env), encoding: 'utf8' });
    expect(failures(JSON.parse(stdout))).toEqual(failure('workspace', /can't see/, /move the checkout/));
  });

  test('gives up on a full cluster after --wait, and leaves no job', () => {
    slurm.occupy('--nodes=4', '--exclusive');
    expect(failures(doctor(site(), {}, '--wait', '1s').json())).toEqual(failure('job', /still pending/, /--wait/));
    expect(slurm.jobs()).toHaveLength(1);
  });
});

test('without Slurm, doctor checks the launcher alone', () => {
  expect(
    doctor(new Bench())
      .json()
      .checks.map(({ status }) => status),
  ).toEqual(['ok', 'skipped']);
  const bench = new Bench({ launch: { command: ['bash', 'absent.sh'] } });
  expect(failures(doctor(bench).json())).toEqual(failure('launcher', /absent.sh/, /settings/));
  expect(doctor(bench, {}, '--cluster', 'locl').stderr).toContain('no cluster `locl`');
});
