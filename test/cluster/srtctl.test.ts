import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { mkdirSync, readFileSync } from 'node:fs';
import { describeWith } from '../support/needs.ts';
import { Repo } from '../support/repo.ts';
import { scratchFolder } from '../support/scratch.ts';
import { SLURM, startSlurm, until } from '../support/slurm.ts';
import { AWKWARD, Bench, DISAGG, expectedOf, IMAGE_FILE, leaks, PLANTED, STAND_INS } from './support/bench.ts';

const SWEEP = `echo sweeping; env -0 >"$MARKS/env"; scontrol show job $SLURM_JOB_ID >"$MARKS/job"
  mkdir sa-bench_isl_1024_osl_1024
  for conc in $CONC_LIST; do point >sa-bench_isl_1024_osl_1024/results_concurrency_\${conc}_gpus_12_ctx_4_gen_8.json; done`;

const CONFIGS = 'configs/example-master.yaml';
const RECIPE = 'examples/recipes/disagg-1p1d.yaml';

describeWith([...SLURM, 'mksquashfs'], 'the srtctl driver', () => {
  let [slurm, srtctl, models, otherRevision] = [];
  beforeAll(async () => {
    slurm = await startSlurm();
    const source = Repo.with({ srtctl: readFileSync(`${STAND_INS}/srtctl`) });
    const revision = source.git('rev-parse', 'HEAD');
    source.replace('srtctl', '\n', '\necho other >"$MARKS/revision"\n');
    source.commit('For configs that name it');
    otherRevision = source.git('rev-parse', 'HEAD');
    models = scratchFolder();
    mkdirSync(`${models}/toy`);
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
        volumes: { models: { path: models } },
        squash: { dir, import: 'submit-host' },
        'srt-slurm': srt,
      },
    };
    return new Bench({ slurm, script, facts, use: { frameworks: { 'toy-engine': { driver: 'srtctl', srtctl } } } });
  }

  const editSlurm = (bench, change) =>
    bench.edit('configs/runners.yaml', ({ clusters }) => change(clusters.local.slurm));
  const setSrtctl = (bench, values) =>
    bench.edit('configs/sweepgate.yaml', ({ clusters }) =>
      Object.assign(clusters.local.frameworks['toy-engine'].srtctl, values),
    );
  const passes = async (bench) => {
    const { verdict, reason } = await bench.plan(DISAGG).outcome();
    expect([verdict, reason]).toEqual(['passed', undefined]);
  };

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
      model_paths: { 'toy-model': `${models}/toy` },
      default_mounts: { [models]: '/models' },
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
    bench.repo.write(
      file,
      `base:\n${bench.repo.read(file).replace(/^(?=.)/gm, '  ')}override_a: { name: a }\noverride_b: { name: b }\n`,
    );
    await passes(bench);
    expect(bench.lines('srtctl.args')[2]).toMatch(/1p1d.yaml:base$/);
  });

  test.each([
    ['an alias of an image that is not staged', 'json', (facts) => delete facts.squash],
    [
      'a model on the nodes only',
      'json',
      (facts) => (facts.volumes.models = { path: '/absent', visibility: 'node-local' }),
    ],
    [
      'a model outside all volumes',
      'json',
      (facts) => (facts['srt-slurm']['model-paths'] = { 'toy-model': '/absent/toy' }),
    ],
    ['a revision without the flag', 'text', (facts) => delete facts.squash],
  ])('gets past the preflight with %s', async (_, style, change) => {
    const bench = editSlurm(benchWith(SWEEP, style), change);
    bench.repo.replace(RECIPE, 'example.com/toy/engine:v1.0.0', 'toy-alias');
    await passes(bench);
    expect(bench.lines('srtctl.args').includes('--no-preflight')).toBe(style === 'json');
  });

  test('lets the preflight find a model that is missing from a shared volume', async () => {
    const bench = editSlurm(benchWith(SWEEP), (facts) => (facts.volumes.models.path = scratchFolder()));
    expect(await bench.plan(DISAGG).outcome()).toMatchObject({ verdict: 'failed' });
    expect([bench.result('job.log'), bench.mark('job')]).toEqual([expect.stringContaining('path is unavailable'), '']);
  });

  test('needs a partition, which `extra` may give', async () => {
    const bench = editSlurm(benchWith(SWEEP), (facts) => delete facts.partition).plan(DISAGG);
    expect(await bench.run(['--dry-run'])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('`slurm.partition`'),
    });
    const extra = { default_partition: 'debug' };
    editSlurm(bench, (facts) => (facts['srt-slurm'].extra = extra));
    await bench.plan(DISAGG).run();
    expect(JSON.parse(bench.mark('srtslurm.yaml'))).toMatchObject(extra);
  });

  test('asks for a segment where sbatch knows the option, unless `extra` says no', async () => {
    const bench = benchWith(SWEEP).wrap('sbatch', '[ "$1" != --segment=1 ] || shift');
    const asks = async () => {
      await bench.plan(DISAGG).run(['--fresh']);
      return JSON.parse(bench.mark('srtslurm.yaml')).use_segment_sbatch_directive;
    };
    expect(await asks()).toBe(true);
    editSlurm(bench, (facts) => (facts['srt-slurm'].extra = { use_segment_sbatch_directive: false }));
    expect(await asks()).toBe(false);
  });

  test('submits nothing if a key of `extra` would discard srtslurm.yaml', async () => {
    const bench = editSlurm(benchWith(SWEEP), (facts) => (facts['srt-slurm'].extra = { use_segmnet: true }));
    expect((await bench.plan(DISAGG).outcome()).reason.en).toMatch(/srt-slurm.extra.*use_segmnet/);
    expect(bench.mark('srtctl.args')).toBe('');
  });

  test('keeps a read-only volume so under each of its mounts, and keeps the mount of the model', async () => {
    const bench = editSlurm(benchWith(SWEEP), (facts) => {
      Object.assign(facts.volumes, { models: { path: models, 'read-only': true }, cache: { path: '/cache' } });
      facts['srt-slurm'].mounts = { [`${models}/more`]: '/more' };
    });
    await passes(bench);
    expect(bench.lines('mounts')).toEqual(
      expect.arrayContaining([
        `${models}:/models:ro`,
        `${models}/toy:/model:ro`,
        `${models}/more:/more:ro`,
        '/cache:/cache',
      ]),
    );
    await passes(editSlurm(bench, (facts) => (facts['srt-slurm'].mounts = { [`${models}/toy`]: '/weights' })));
    expect(bench.lines('mounts')).toContain(`${models}/toy:/model:ro`);
  });

  test("excludes the cluster's nodes beside the recipe's own, on an old revision too", async () => {
    const bench = editSlurm(benchWith(SWEEP, 'text'), (facts) => (facts.exclude = ['gpu-1']));
    await passes(bench.edit(RECIPE, (recipe) => (recipe.sbatch_directives = { exclude: 'gpu-3' })));
    expect(bench.mark('job')).toMatch(/ExcNodeList=gpu-\[1,3\]\s+NodeList=gpu-\[2,4\]/);
  });

  test("runs in the cluster's reservation, which the gate counts", async () => {
    slurm.call(
      'scontrol',
      'create',
      'reservation=ours',
      'starttime=now',
      'duration=60',
      'nodes=gpu-[3-4]',
      'users=root',
    );
    const bench = editSlurm(benchWith(SWEEP), (facts) => (facts['salloc-args'] = ['--reservation=ours']));
    await passes(bench).finally(() => slurm.call('scontrol', 'delete', 'reservation=ours'));
    expect(bench.mark('job')).toContain('Reservation=ours');
  });

  test("the job's variables beat the image's, but the host's do not", async () => {
    const bench = benchWith(SWEEP).addSettings('NCCL_DEBUG=job');
    await passes(bench.setMark('image.env', 'NCCL_DEBUG=image ISL=1 HOME=/image PATH=/usr/bin:/bin OTHER=image'));
    expect(bench.variables('env')).toMatchObject({
      NCCL_DEBUG: 'job',
      ISL: '1024',
      HOME: '/image',
      PATH: '/usr/bin:/bin',
      OTHER: 'image',
    });
  });

  test("installs a config's own revision, and passes further arguments", async () => {
    const bench = setSrtctl(benchWith(SWEEP), { args: ['--setup-script', 'install.sh'] });
    await passes(bench);
    expect([bench.mark('revision'), bench.lines('srtctl.args').slice(5, 7)]).toEqual([
      '',
      ['--setup-script', 'install.sh'],
    ]);
    await passes(bench.edit(CONFIGS, (configs) => (configs['toy-fp8-local-disagg']['srt-revision'] = otherRevision)));
    expect(bench.lines('revision')).toEqual(['other']);
  });

  test('submits what the hook made of the recipe, and runs again when the hook changes', async () => {
    const bench = setSrtctl(benchWith(SWEEP), { prepare: ['sh', 'prepare.sh'] }).addSettings('ACCEPTANCE=2.27');
    const hook = `echo "environment: { LENGTH: $ACCEPTANCE }" >>"$1"; sed -i s/sqsh/other/ "$SWEEPGATE_SRT_SLURM/srtslurm.yaml"`;
    bench.repo.write('prepare.sh', `${hook}\n`);
    await passes(bench);
    expect(bench.mark('recipe.yaml')).toContain('LENGTH: 2.27');
    expect(bench.mark('srtslurm.yaml')).toContain(IMAGE_FILE);
    await bench.setMark('recipe.yaml').run();
    expect(bench.mark('recipe.yaml')).toBe('');
    bench.repo.write('prepare.sh', 'echo "setup_script: b.sh" >>"$1"\n');
    await bench.run();
    expect(bench.mark('recipe.yaml')).toContain('b.sh');
  });

  test.each([
    ['sed -i s/v1.0.0/v2/ "$1"', "changed the recipe's images"],
    ['echo "srun_options: { container-image: other }" >>"$1"', "changed the recipe's images"],
    ['sed -i "s/path: toy-model/path: other/" "$1"', "changed the recipe's model"],
    ['sed -i "s/decode_nodes: 1/decode_nodes: 2/" "$1"', "changed the recipe's nodes or GPUs"],
    ['rm "$1"', 'did not leave a single recipe'],
    ['exit 7', 'exited with code 7'],
  ])('submits nothing after the hook `%s`', async (hook, reason) => {
    const bench = setSrtctl(benchWith(SWEEP), { prepare: ['sh', '-c', hook, 'hook'] }).plan(DISAGG);
    expect(await bench.outcome()).toMatchObject({
      verdict: 'failed',
      tries: 1,
      reason: { en: expect.stringContaining(reason) },
    });
    expect(bench.mark('srtctl.args')).toBe('');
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
