// The contract of InferenceX's Python launcher, which a stand-in enforces.
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { asOctober, fragmentRepo, MULTI_RECIPE, SINGLE_RECIPE } from '../support/fragments.ts';
import { describeWith } from '../support/needs.ts';
import { role } from '../support/projects.ts';
import { SLURM, startSlurm } from '../support/slurm.ts';
import { withPythonLauncher } from './support/python-launcher.ts';

describeWith(SLURM, 'under the later presets', () => {
  let slurm;
  beforeAll(async () => (slurm = await startSlurm()));
  afterAll(() => slurm.stop());

  /** Plans and runs all of the project. `files` are written over those that the stand-in needs. */
  function sweep(change, { files = {}, matrix = 'full-sweep --no-evals --max-conc 8' } = {}) {
    const repo = fragmentRepo(change);
    const { env, variablesOf } = withPythonLauncher(repo);
    for (const [file, text] of Object.entries(files)) repo.append(file, text);
    const flags = ['--label', 'non-canary-full-sweep-enabled'];
    const { jobs } = repo.run(['plan', '--matrix', matrix, ...flags, '-o', 'plan.json', '--format', 'json']).json();
    const args = ['run', '--plan', 'plan.json', '--runner', 'east_0', '--format', 'json'];
    const ran = repo.run(args, { ...env, ...slurm.env });
    return { repo, jobs, ran, variables: () => jobs.map(variablesOf) };
  }

  test('jobs of every kind pass, and keep their logs and records', () => {
    const { repo, jobs, ran, variables } = sweep(
      ({ multi }) => {
        Object.assign(multi, { power: true, 'eval-srt-recipe': 'many.yaml:override_wide' });
        multi.prefill = role({ tp: 1, 'dwdp-size': 8, 'additional-settings': ['A=b c'] });
      },
      { matrix: 'full-sweep --smoke' },
    );
    expect(ran.json().jobs.map(({ verdict }) => verdict)).toEqual(Array(4).fill('passed'));
    const [single, multi] = variables();
    expect(single).toMatchObject({ SRT_RECIPE: SINGLE_RECIPE, EVAL_FRAMEWORK: 'lm-eval', REQUIRE_POWER: '0' });
    expect(multi).toMatchObject({
      SRT_RECIPE: `${MULTI_RECIPE}:override_wide`,
      EVAL_SRT_RECIPE: `${MULTI_RECIPE}:override_wide`,
      POWER: '1',
      NODE_COUNT: '3',
      EVAL_CONC: '8',
      PREFILL_DWDP_SIZE: '8',
      PREFILL_ADDITIONAL_SETTINGS: '["A=b c"]',
      DECODE_ADDITIONAL_SETTINGS: '[]',
    });
    const kept = repo.git('ls-files', '--others', `.sweepgate/results/${jobs[0].id}`);
    for (const file of ['job_event.json', 'srt-single-node-logs.tar.gz']) expect(kept).toContain(file);
    expect(ran.json().jobs[0].files).toEqual([`${jobs[0].id}.json`]);
  });

  test('only October has the variables of the GPU monitor', () => {
    const interval = (format) => sweep(format).variables()[0].GPU_MONITOR_INTERVAL;
    expect([interval(asOctober), interval(undefined)]).toEqual(['1', undefined]);
  });

  test('with `gpus-per-worker`, jobs get the GPUs of each worker and no memory figure', () => {
    const [single, multi] = sweep((project) => {
      project.agentic = true;
      for (const worker of [project.single, project.multi.prefill, project.multi.decode]) worker['gpus-per-worker'] = 8;
    }).variables();
    expect([single.GPU_COUNT, multi.PREFILL_GPUS_PER_WORKER, multi.DECODE_GPUS_PER_WORKER]).toEqual(['8', '8', '8']);
    expect([single.TOTAL_CPU_DRAM_GB, multi.TOTAL_CPU_DRAM_GB]).toEqual([undefined, undefined]);
  });

  describe('the runtime settings', () => {
    const FILE = 'benchmarks/runtime_settings.sh';

    test("are read in order, see the job's variables, and yield to `additional-settings`", () => {
      const own = ({ multi }) => (multi.decode['additional-settings'] = ['MODE=mine']);
      const [single, multi] = sweep(own, { files: { [FILE]: 'export MODE=usual\nLOCAL=1\n' } }).variables();
      expect([single.MODE, single.LOCAL]).toEqual(['usual', undefined]);
      expect(multi).toMatchObject({ MODE: 'mine', FROM_MULTI_NODE_SETTINGS: 'first, then dynamo-vllm' });
    });

    test.each(['false', 'exit 0'])('stop a job before the launcher if they end in `%s`', (line) => {
      const { ran, variables } = sweep(undefined, { files: { [FILE]: `${line}\n` } });
      expect(ran.json().jobs[0]).toMatchObject({ verdict: 'failed', reason: { en: expect.stringContaining(FILE) } });
      expect(variables).toThrow('ENOENT');
    });
  });

  test("both of the launcher's Slurm job names are cancelled when it ends, and no other", async () => {
    const others = ['east_1', 'inferencex-east_00'];
    for (const name of others) slurm.occupy(`--job-name=${name}`);
    const submit =
      'for name in "$RUNNER_NAME" "inferencex-$RUNNER_NAME"; do sbatch -J "$name" -o /dev/null --wrap "exec sleep 600"; done';
    sweep(({ settings }) => (settings.launch = { command: ['sh', '-c', submit] }), {
      matrix: 'full-sweep --single-node --max-conc 4',
    });
    const names = (states?) =>
      slurm
        .jobs(states)
        .map(({ name }) => name)
        .sort();
    expect([names(), names('cancelled')]).toEqual([others, ['east_0', 'inferencex-east_0']]);
    await slurm.reset();
  });
});
