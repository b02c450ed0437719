import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, statSync, truncateSync } from 'node:fs';
import path from 'node:path';
import { describeWith } from '../support/needs.ts';
import { freePort } from '../support/registry.ts';
import { Repo } from '../support/repo.ts';
import { scratchFolder } from '../support/scratch.ts';
import { SLURM, startSlurm, until } from '../support/slurm.ts';
import { Bench, DISAGG, IMAGE_FILE, isRunning, SINGLE } from './support/bench.ts';

const URI = 'docker://example.com#toy/engine:v1.0.0';
const TOOLS = ['mksquashfs', 'unsquashfs', 'flock'];
const isWhole = (file) => spawnSync('unsquashfs', ['-l', file]).status === 0;

function staging(mode, { squash, ...setUp } = {}) {
  const dir = scratchFolder();
  const bench = new Bench({
    script: 'succeed',
    facts: { slurm: { squash: { dir, import: mode, ...squash } } },
    ...setUp,
  });
  return { bench, dir, file: path.join(dir, IMAGE_FILE), stage: (...flags) => bench.start('stage', flags).done };
}

describeWith(TOOLS, 'staging on the submit host', () => {
  test('eight at once import the image once', async () => {
    const { bench, dir, file, stage } = staging('submit-host');
    bench.plan(SINGLE).setMark('enroot.hook', 'until [ $(wc -l <"$MARKS/locks") = 8 ]; do sleep 0.1; done');
    bench.wrap('flock', 'echo >>"$MARKS/locks"');
    const results = await Promise.all(Array.from({ length: 8 }, () => stage()));
    expect(results.map(({ status }) => status)).toEqual(Array(8).fill(0));
    expect(bench.lines('imports')).toEqual([`${URI} submit-host`]);
    expect([isWhole(file), statSync(file).mode & 0o044]).toEqual([true, 0o044]);
    expect(readdirSync(dir).sort()).toEqual([IMAGE_FILE, `${IMAGE_FILE}.lock`]);
  });

  test('a killed import leaves no image, and the next one clears up', async () => {
    const { bench, dir, file, stage } = staging('submit-host');
    bench.plan().setMark('enroot.hook', 'truncate -s 200 "$file"; echo $PPID >"$MARKS/group"; sleep 600');
    const killed = stage();
    process.kill(-Number(await until(() => bench.mark('group'))), 'SIGKILL');
    expect((await killed).status).toBe(1);
    const left = readdirSync(dir, { recursive: true });
    expect(left.filter((name) => name.endsWith('.sqsh') || isWhole(path.join(dir, name)))).toEqual([]);

    bench.setMark('enroot.hook');
    expect([(await stage()).status, isWhole(file), readdirSync(dir).length]).toEqual([0, true, 2]);
  });

  test("the action's post step ends the import of a killed step", async () => {
    const { bench, dir } = staging('submit-host');
    bench.plan().setMark('enroot.hook', 'echo $$ >"$MARKS/pid"; sleep 600');
    const main = bench.action('stage', { inputs: { cluster: 'local' } });
    await until(() => bench.mark('pid'));
    main.child.kill('SIGKILL');
    await bench.action('stage', { phase: 'post', state: (await main.done).state }).done;
    expect([isRunning(bench.mark('pid')), readdirSync(dir)]).toEqual([false, [`${IMAGE_FILE}.lock`]]);
  });

  const onArm = (bench) =>
    bench.edit('configs/runners.yaml', ({ clusters }) => (clusters.local.arch = 'aarch64')).plan();

  test("imports the cluster's architecture, and takes no file of another", async () => {
    const { bench, file, stage } = staging('submit-host');
    onArm(bench);
    expect([(await stage()).status, (await stage()).status, bench.lines('imports').length]).toEqual([0, 0, 1]);
    bench.edit('configs/runners.yaml', ({ clusters }) => (clusters.local.arch = 'x86_64')).plan();
    const { status, stderr } = await stage();
    expect([status, stderr]).toEqual([1, expect.stringContaining(`${file} is for arm64. Remove it`)]);
  });

  test('for an image without a known program, remembers the architecture of its import', async () => {
    const { bench, stage } = staging('submit-host');
    bench.plan().setMark('image.bare');
    expect([(await stage()).status, (await stage()).status]).toEqual([0, 0]);
    onArm(bench);
    expect((await stage()).stderr).toContain('is for amd64');
  });

  test.each([[['image.only-amd64']], [['image.only-amd64', 'image.bare']]])(
    'keeps no import that lacks the architecture: %j',
    async (marks) => {
      const { bench, dir, stage } = staging('submit-host');
      for (const mark of marks) onArm(bench).setMark(mark);
      expect((await stage()).stderr).toContain('has no build for arm64');
      expect(readdirSync(dir)).toEqual([`${IMAGE_FILE}.lock`]);
    },
  );

  test('tries again after a refused connection', async () => {
    const { bench, stage } = staging('submit-host');
    const hook = `mkdir "$MARKS/once" 2>/dev/null && exec curl -SsL http://127.0.0.1:${await freePort()}/v2/; true`;
    bench.plan().setMark('enroot.hook', hook);
    expect([(await stage()).status, bench.lines('imports').length]).toEqual([0, 2]);
  });

  test('--prune lists the images that no config uses, and removes them only with --delete', async () => {
    const { bench, dir, stage } = staging('submit-host');
    bench.addSettings(`CLIENT_IMAGE=${dir}/by-path.sqsh`).plan();
    await stage();
    const images = new Repo(dir);
    for (const name of ['old.sqsh', 'by-path.sqsh', 'notes.txt', 'other/old.sqsh']) images.write(name, 'x');
    const before = readdirSync(dir).sort();
    const prune = (...flags) => bench.repo.run(['stage', '--prune', ...flags], bench.env);
    expect(prune('--format', 'json').json()).toEqual({
      unused: [{ cluster: 'local', file: `${dir}/old.sqsh`, bytes: 1 }],
      removed: false,
    });
    expect([prune('--delete', '--dry-run').status, readdirSync(dir).sort()]).toEqual([0, before]);

    // A config that can't be read might use any of them.
    const master = bench.repo.read('configs/example-master.yaml');
    bench.repo.append('configs/example-master.yaml', 'broken: [');
    expect([prune('--delete').status, readdirSync(dir).sort()]).toEqual([1, before]);

    bench.repo.write('configs/example-master.yaml', master);
    expect(prune('--delete').stdout).toContain('Removed 1 unused image');
    expect(readdirSync(dir).sort()).toEqual(before.filter((name) => name !== 'old.sqsh'));
    expect((await stage('--delete')).status).toBe(2);
  });

  test('replaces a truncated file, and leaves a whole one', async () => {
    const { bench, file, stage } = staging('submit-host');
    bench.plan();
    await stage();
    await stage();
    truncateSync(file, 150);
    await stage();
    expect([bench.lines('imports').length, isWhole(file)]).toEqual([2, true]);
  });

  test.each([
    ['echo "curl: (22) The requested URL returned error: 429"; exit 1', 3, 3],
    ['echo "curl: (22) The requested URL returned error: 404"; exit 1', 1, 1],
    ['[ $(wc -l <"$MARKS/imports") = 2 ] || truncate -s 150 "$file"', 2, 0],
  ])('after `%s` there are %i imports and exit %i', async (hook, imports, status) => {
    const { bench, file, stage } = staging('submit-host');
    bench.plan().setMark('enroot.hook', hook).wrap('sleep', 'exit');
    expect([(await stage()).status, bench.lines('imports').length, isWhole(file)]).toEqual([
      status,
      imports,
      status === 0,
    ]);
  });

  test("respects an existing launcher's lock, until its timeout", async () => {
    const { bench, file, stage } = staging('submit-host', { squash: { 'lock-timeout-s': 1 } });
    const holder = spawn('flock', [`${file}.lock`, 'sh', '-c', 'echo held; cat']);
    await once(holder.stdout, 'data');
    bench.plan();
    const { status, stderr } = await stage();
    holder.stdin.end();
    expect([status, bench.lines('imports')]).toEqual([3, []]);
    expect(stderr).toContain(`has held ${file}.lock`);
  });

  test('finds every image of a job, in settings and in its recipe', async () => {
    const { bench, stage } = staging('submit-host', { squash: { 'key-style': 'plus-strip-nvcr' } });
    bench.addSettings('CLIENT_IMAGE=nvcr.io/nvidia/x:1');
    bench.repo.append(
      'examples/recipes/disagg-1p1d.yaml',
      'frontend:\n  nginx_container: nginx-sqsh\n  container: docker.io/vllm/router:2\n',
    );
    bench.plan(DISAGG);
    const { images } = (await stage('--dry-run')).json();
    expect(images.map(({ uri, file }) => [uri, path.basename(file)])).toEqual([
      [URI, 'example.com+toy+engine+v1.0.0.sqsh'],
      ['docker://nvcr.io#nvidia/x:1', 'nvidia+x+1.sqsh'],
      ['docker://nginx:1.27.4', 'nginx+1.27.4.sqsh'],
      ['docker://registry-1.docker.io#vllm/router:2', 'docker.io+vllm+router+2.sqsh'],
    ]);
    expect(bench.lines('imports')).toEqual([]);
    await stage();
    expect(images.filter(({ file }) => isWhole(file))).toHaveLength(4);
  });
});

describeWith([...SLURM, ...TOOLS], 'staging with Slurm', () => {
  let slurm;
  beforeAll(async () => (slurm = await startSlurm()));
  afterAll(() => slurm.stop());

  test('a missing pre-staged image stops the sweep with no job submitted', async () => {
    const { bench, file } = staging('pre-staged', { slurm });
    const { status, stderr } = await bench.plan('full-sweep').run();
    expect([status, slurm.jobs('all'), bench.lines('imports')]).toEqual([1, [], []]);
    const command = /^ {2}(enroot import .*)$/m.exec(stderr)[1];
    expect(command).toBe(`enroot import -o ${file} --arch x86_64 '${URI}'`);

    spawnSync('sh', ['-c', command], { env: { ...bench.env, MARKS: bench.marks } });
    expect((await bench.plan().outcome()).verdict).toBe('passed');
  });

  test('`compute` imports on one node, and queues nothing for a whole file', async () => {
    const { bench, file, stage } = staging('compute', { slurm });
    bench.plan(SINGLE);
    expect([(await stage()).status, isWhole(file)]).toEqual([0, true]);
    const submitted = slurm.jobs('all').length;
    expect([(await stage()).status, slurm.jobs('all').length]).toEqual([0, submitted]);
    expect(bench.lines('imports')).toEqual([expect.stringMatching(/ gpu-\d$/)]);
  });

  test('`all-nodes` tries the image once, then makes sure of it on every node of a job', async () => {
    const { bench } = staging('all-nodes', { slurm, squash: { visibility: 'node-local' } });
    bench.plan(DISAGG).wrap('flock', 'echo "$SLURM_JOB_NAME $SLURMD_NODENAME" >>"$MARKS/locks"');
    expect((await bench.outcome()).verdict).toBe('passed');
    const [first, ...inJob] = bench.lines('locks');
    expect(first).toMatch(/^stage\./);
    expect(new Set(inJob).size).toBe(2);
  });

  test('an import that fails on its node starts no job', async () => {
    const { bench } = staging('compute', { slurm });
    const before = slurm.jobs('all').length;
    const { status, stderr } = await bench.plan(SINGLE).setMark('enroot.hook', 'echo manifest unknown; exit 1').run();
    expect([status, slurm.jobs('all').length - before]).toEqual([1, 1]);
    expect(stderr).toMatch(/error: can't stage .*manifest unknown/s);
  });
});

describeWith(['real data'], "InferenceX's configs", () => {
  test.each(['inferencex-2026-08', 'inferencex-2026-09'])('all pass the gate and staging under %s', (preset) => {
    const repo = Repo.real();
    const run = (...args) =>
      repo.run(['--preset', preset, ...args, '--format', 'json'], { SWEEPGATE_STATE_DIR: scratchFolder() });
    const plan = run('plan', '--matrix', 'full-sweep --no-evals', '--label', 'sweep-enabled', '-o', 'plan.json').json();
    expect(new Set(plan.jobs.map(({ config }) => config)).size).toBe(208);

    const gate = run('capacity', '--plan', 'plan.json');
    const places = new Set(plan.jobs.flatMap(({ clusters, row }) => (clusters.length > 0 ? clusters : row.runner)));
    expect(new Set(gate.json().clusters.map(({ id }) => id))).toEqual(places);
    expect(gate).toMatchObject({ status: 0, stderr: expect.stringContaining('note: capacity not checked on') });
    expect(run('stage', '--plan', 'plan.json')).toMatchObject({
      status: 0,
      stderr: expect.stringContaining('note: images not staged on'),
    });
    expect(run('run', '--plan', 'plan.json', '--dry-run').json().jobs).toHaveLength(plan.jobs.length);

    const ids = [...new Set(plan.jobs.flatMap(({ clusters }) => clusters))];
    plan.runners.clusters = Object.fromEntries(
      ids.map((id) => [id, { slurm: { squash: { dir: '/images', import: 'unchecked' } } }]),
    );
    repo.write('plan.json', JSON.stringify(plan));
    const { images } = run('stage', '--plan', 'plan.json').json();
    expect(images.length).toBeGreaterThan(50);
    expect(images.filter(({ uri }) => /^docker:\/\/docker\.io|@/.test(uri))).toEqual([]);
  });
});
