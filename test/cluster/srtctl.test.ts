import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { readFileSync } from 'node:fs';
import { describeWith } from '../support/needs.ts';
import { Repo } from '../support/repo.ts';
import { scratchFolder } from '../support/scratch.ts';
import { SLURM, startSlurm, until } from '../support/slurm.ts';
import { AWKWARD, Bench, DISAGG, expectedOf, IMAGE_FILE, leaks, PLANTED, STAND_INS } from './support/bench.ts';

const SWEEP = `echo sweeping; env -0 >"$MARKS/env"; scontrol show job $SLURM_JOB_ID >"$MARKS/job"
  mkdir sa-bench_isl_1024_osl_1024
  for conc in $CONC_LIST; do point >sa-bench_isl_1024_osl_1024/results_concurrency_\${conc}_gpus_12_ctx_4_gen_8.json; done`;

describeWith([...SLURM, 'mksquashfs'], 'the srtctl driver', () => {
  let [slurm, srtctl] = [];
  beforeAll(async () => {
    slurm = await startSlurm();
    const source = Repo.with({ srtctl: readFileSync(`${STAND_INS}/srtctl`) });
    const revision = source.git('rev-parse', 'HEAD');
    source.write('srtctl', 'exit 1').commit('A later revision, which no job may get');
    srtctl = {
      repository: source.dir,
      revision,
      install: [
        ['test', '-f', 'srtslurm.yaml'],
        ['install', '-D', 'srtctl', '.venv/bin/srtctl'],
      ],
    };
  });
  afterAll(() => slurm.stop());

  function benchWith(script, style = 'json', dir = scratchFolder()) {
    const srt = { 'network-interface': 'eth0', env: { SRT_STYLE: style }, 'volume-mounts': { models: '/models' } };
    const facts = {
      models: { entries: { 'toy-model': { root: 'models', dir: 'toy' } } },
      slurm: {
        partition: 'main',
        account: 'bench',
        volumes: { models: { path: '/data' } },
        squash: { dir, import: 'submit-host' },
        'srt-slurm': srt,
      },
    };
    return new Bench({ slurm, script, facts, use: { frameworks: { 'toy-engine': { driver: 'srtctl', srtctl } } } });
  }

  test.each(['json', 'text'])('submits a recipe, and reads the %s style', async (style) => {
    const dir = scratchFolder();
    const bench = benchWith(SWEEP, style, dir).addSettings(`X=${AWKWARD}`).plan(DISAGG);
    const { id, verdict, files } = await bench.outcome([], PLANTED);
    expect([verdict, files]).toEqual([
      'passed',
      [2, 8].map((conc) => `${id}_sa-bench_isl_1024_osl_1024_conc${conc}_gpus_12_ctx_4_gen_8.json`),
    ]);
    expect(bench.result('job.log')).toContain('sweeping');
    expect(bench.lines('srtctl.args').slice(5)).toEqual(style === 'json' ? ['--json', '--yes'] : []);
    expect(bench.mark('job')).toMatch(/JobName=toy\S+\.sg\d+\n.*Requeue=0/s);
    expect(bench.variables('env')).toMatchObject(expectedOf(bench));
    expect(leaks(bench.variables('env'))).toEqual([]);
    expect(JSON.parse(bench.mark('srtslurm.yaml'))).toMatchObject({
      default_account: 'bench',
      default_partition: 'main',
      default_time_limit: '0:10:00',
      gpus_per_node: 8,
      network_interface: 'eth0',
      model_paths: { 'toy-model': '/data/toy' },
      default_mounts: { '/data': '/models' },
      containers: {
        'example.com/toy/engine:v1.0.0': `${dir}/${IMAGE_FILE}`,
        'example.com#toy/engine:v1.0.0': `${dir}/${IMAGE_FILE}`,
      },
    });
  });

  test("takes an eval's files from eval_results, and an alias for the row's image", async () => {
    const bench = benchWith(
      `mkdir eval_results; echo '{"results":{"t":{"exact_match,strict-match":1}}}' >eval_results/results_1.json`,
    );
    bench.repo.replace('examples/recipes/agg.yaml', 'container: example.com/toy/engine:v1.0.0', 'container: toy-alias');
    bench.plan('test-config --config-keys toy-fp8-local-agentic-wide --all-evals --evals-only');
    expect(await bench.outcome()).toMatchObject({ verdict: 'passed', files: ['results_1.json'] });
    expect(bench.lines('srtctl.args')[2]).toMatch(/examples\/recipes\/agg.yaml:override_dep16$/);
    expect(JSON.parse(bench.mark('srtslurm.yaml')).containers['toy-alias']).toContain(IMAGE_FILE);
  });

  test('applies the patches for its clone, and tells the job of the others', async () => {
    const bench = benchWith(`echo "$SWEEPGATE_PATCHES" >"$MARKS/told"; ${SWEEP}`);
    const clone = Repo.clone(srtctl.repository);
    clone.git('checkout', '-q', srtctl.revision);
    clone.replace('srtctl', '\n', '\necho patched >"$MARKS/patched"\n');
    bench.repo.write('clone.patch', `${clone.git('diff')}\n`).write('engine.patch', 'not for git');
    const patches = [
      { file: 'clone.patch', upstream: 'https://example.com/acme/srt-slurm/pull/1' },
      { file: 'engine.patch', upstream: 'https://example.com/acme/engine/pull/2' },
    ];
    bench.edit('configs/example-master.yaml', (configs) => (configs['toy-fp8-local-disagg'].patches = patches));
    expect((await bench.plan(DISAGG).outcome()).verdict).toBe('passed');
    expect([bench.lines('patched'), bench.lines('told')]).toEqual([['patched'], ['engine.patch']]);

    bench.setMark('srtctl.args').repo.replace('clone.patch', '\n #!', '\n #?');
    expect((await bench.outcome()).verdict).toBe('failed');
    expect([bench.result('job.log'), bench.mark('srtctl.args')]).toEqual([
      expect.stringContaining('does not apply'),
      '',
    ]);
  });

  test('runs the base of a bundle that was planned without a selector', async () => {
    const bench = benchWith(SWEEP);
    const file = 'examples/recipes/disagg-1p1d.yaml';
    bench.repo.write(file, `base:\n${bench.repo.read(file).replace(/^(?=.)/gm, '  ')}override_a: { name: a }\n`);
    await bench.plan(DISAGG).run();
    expect(bench.lines('srtctl.args')[2]).toMatch(/1p1d.yaml:base$/);
  });

  test('cancels its job by the tag after a kill', async () => {
    const bench = benchWith('echo >"$MARKS/running"; exec sleep 600').plan(DISAGG);
    const main = bench.action('run');
    await until(() => bench.mark('running'));
    main.child.kill('SIGKILL');
    await bench.action('run', { phase: 'post', state: (await main.done).state }).done;
    expect([slurm.jobs(), bench.leftovers()]).toEqual([[], []]);
  });

  test('refuses a recipe with another image, an edited one, and a row without one', async () => {
    const bench = benchWith(SWEEP).plan(DISAGG);
    bench.repo.replace('examples/recipes/disagg-1p1d.yaml', 'v1.0.0', 'v0.9.0');
    expect((await bench.run()).stderr).toContain('differs from the recipe that was planned');
    expect((await bench.plan(DISAGG).run()).stderr).toContain('runs `example.com/toy/engine:v0.9.0`, but the results');
    expect((await bench.plan().run()).stderr).toContain('has no srt-slurm recipe');
    expect(bench.mark('srtctl.args') + bench.mark('imports')).toBe('');
  });
});
