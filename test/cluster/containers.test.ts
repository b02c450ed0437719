// Real containers under real Slurm. No Docker engine runs here, so `docker` is Podman under that name.
import { afterAll, afterEach, beforeAll, describe, expect, test } from '@jest/globals';
import { spawnSync } from 'node:child_process';
import { chmodSync, readdirSync, statSync, symlinkSync, truncateSync } from 'node:fs';
import path from 'node:path';
import { CONTAINERS, layerOf, runtimeSetUp } from '../support/containers.ts';
import { describeWith, findProgram } from '../support/needs.ts';
import { startRegistry } from '../support/registry.ts';
import { Repo } from '../support/repo.ts';
import { scratchFolder } from '../support/scratch.ts';
import { SLURM, startSlurm, until } from '../support/slurm.ts';
import { AWKWARD, Bench, DISAGG, leaks, PLANTED, verdicts } from './support/bench.ts';
import { elements } from '../docs/pages.ts';
import { RESULT, serving } from '../support/own-engine.ts';

const ARM = 0xb7;
const SETTINGS = { Env: ['PATH=/bin', 'TP=image', 'EVAL_LIMIT=image', 'X=image', 'OWN=image'], Entrypoint: ['false'] };

describeWith([...SLURM, ...CONTAINERS], 'containers', () => {
  let slurm, registry, runtimes;
  beforeAll(async () => {
    [slurm, registry] = await Promise.all([startSlurm(), startRegistry()]);
    runtimes = runtimeSetUp(registry);
    await registry.push('toy/engine:v1.0.0', {
      layer: layerOf({ node: true, programs: ['bash', 'curl'] }),
      settings: SETTINGS,
    });
    await registry.push('toy/small:v1.0.0', { layer: layerOf(), settings: SETTINGS });
    await registry.push('toy/arm:v1.0.0', {
      layer: layerOf({ machine: ARM }),
      architectures: ['arm64'],
      settings: SETTINGS,
    });
  }, 120_000);
  afterEach(() => slurm.reset());
  afterAll(() => Promise.all([slurm.stop(), registry.stop()]));

  function benchOn(runtime, { image = 'small', script, container, staged, volumes, env, slurm: more } = {}) {
    const dir = scratchFolder();
    const facts = { env: { ...runtimes.env, ...env }, slurm: { 'container-args': runtimes.options[runtime], ...more } };
    if (staged) facts.slurm.squash = { dir, import: staged };
    const bench = new Bench({ slurm, script, facts, use: { driver: 'slurm', runtime, container } });
    bench.edit(
      'configs/runners.yaml',
      ({ clusters }) => (clusters.local.slurm.volumes = { marks: { path: bench.marks }, ...volumes }),
    );
    for (const file of bench.repo.git('grep', '-l', 'example.com/toy/engine').split('\n'))
      bench.repo.write(
        file,
        bench.repo.read(file).replaceAll('example.com/toy/engine', `${registry.host}/toy/${image}`),
      );
    symlinkSync(findProgram('podman'), path.join(bench.bin, 'docker'));
    return Object.assign(bench, { images: dir });
  }
  const containers = () => runtimes.podman('ps', '--all', '--quiet');

  describe.each(['apptainer', 'podman'])('%s', (runtime) => {
    test("runs the example's sweep from a staged image", async () => {
      const bench = benchOn(runtime, { image: 'engine', staged: 'submit-host' });
      const result = await bench.plan('full-sweep', 'full-sweep-enabled').run(['--parallel', '3']);
      expect(new Set(verdicts(result))).toEqual(new Set(['passed']));
      expect(bench.repo.run(['report', '--plan', 'plan.json', '--format', 'json']).json().verdict).toBe('passed');
      expect([containers(), bench.leftovers()]).toEqual(['', []]);
    }, 240_000);

    test('runs `serve` in the image, and keeps the points before a server dies', async () => {
      const bench = benchOn(runtime, { image: 'engine' });
      const command = `[ ! -e /usr/bin/git ]; [ $CONC != 16 ] || curl -s "127.0.0.1:$PORT/die" || sleep 600; ${RESULT}`;
      serving(bench, { client: { command } }, {}, { image: `${registry.host}/toy/engine:v1.0.0` });
      const { cause, files } = await bench.outcome();
      expect([cause.id, files.length, bench.lines('starts').length]).toEqual(['server-died', 2, 1]);
      expect([containers(), spawnSync('pgrep', ['-f', '^/bin/node -e process.on']).status]).toEqual(['', 1]);
    }, 240_000);

    test("gives each node the job's variables, the volumes and nothing else of the machine", async () => {
      const models = new Repo().write('weights', 'w');
      const script = `env -0 >"$MARKS/$SLURMD_NODENAME"; cd "$GITHUB_WORKSPACE"
        { cat /models/weights; touch /models/a || echo read-only; [ -e /usr/bin/git ] || pwd; } >"$MARKS/seen.$SLURM_NODEID"
        [ $SLURM_NODEID != 0 ] || succeed`;
      const volumes = { models: { path: models.dir, mount: '/models', 'read-only': true } };
      const bench = benchOn(runtime, { script, volumes, container: 'always', env: { X: `${AWKWARD}\nmore` } });
      const { verdict, cause } = await bench.plan(`${DISAGG} --conc 2`).outcome([], PLANTED);
      expect({ verdict, cause }).toEqual({ verdict: 'passed' });
      for (const [id, node] of ['gpu-1', 'gpu-2'].entries()) {
        const expected = {
          X: `${AWKWARD}\nmore`,
          EVAL_LIMIT: '',
          OWN: 'image',
          HF_TOKEN: 'hf_example',
          SLURM_NODEID: `${id}`,
        };
        expect(bench.variables(node)).toMatchObject(expected);
        expect([leaks(bench.variables(node)), bench.mark(`seen.${id}`)]).toEqual([[], 'wread-only\n/workspace\n']);
      }
    });

    test.each([
      ['the run is interrupted', ({ child }) => child.kill('SIGINT')],
      ['Slurm kills the job outright', () => slurm.call('scancel', '--full', '--signal=KILL', slurm.jobs()[0].id)],
    ])('leaves no container when %s', async (_, stop) => {
      const name = `sleep ${process.pid}`;
      const bench = benchOn(runtime, { script: `trap '' TERM; ${name} & echo >"$MARKS/ready"; wait` }).plan();
      const isLeft = () => spawnSync('pgrep', ['-xf', name]).status === 0 || containers() !== '';
      const running = bench.start('run');
      await until(() => bench.mark('ready') && isLeft());
      stop(running);
      expect((await running.done).status).toBe(1);
      await until(() => !isLeft(), 10_000);
    });

    test('stages again a file that is cut short, and takes none of another architecture', async () => {
      const bench = benchOn(runtime, { staged: 'compute', script: 'succeed' }).plan();
      const { file } = (await bench.start('stage').done).json().images[0];
      const { size } = statSync(file);
      truncateSync(file, Math.floor(size / 2));
      expect((await bench.outcome()).verdict).toBe('passed');
      expect(statSync(file).size).toBeGreaterThan(size * 0.9);

      bench.edit('configs/runners.yaml', ({ clusters }) => (clusters.local.arch = 'aarch64')).plan();
      expect((await bench.start('stage').done).stderr).toContain(`${file} is for amd64`);
      const arm = benchOn(runtime, { image: 'arm', staged: 'submit-host' }).plan();
      expect((await arm.start('stage').done).stderr).toContain('has no build for amd64');
      expect(readdirSync(arm.images).filter((name) => !name.endsWith('.lock'))).toEqual([]);
    });

    test('passes `doctor`, which names a missing volume and an image of the wrong architecture', () => {
      const doctor = (options) => {
        const bench = benchOn(runtime, { script: 'succeed', ...options });
        const { checks } = bench.repo.run(['doctor', '--format', 'json'], bench.env).json();
        return Object.fromEntries(checks.map(({ check, status, found }) => [check, `${status}: ${found}`]));
      };
      const healthy = doctor({ staged: 'submit-host', env: { X: AWKWARD } });
      expect(Object.values(healthy).filter((line) => line.startsWith('failed'))).toEqual([]);
      expect(healthy).toMatchObject({
        container: expect.stringMatching(/^ok/),
        architecture: 'ok: x86_64',
        variables: expect.stringMatching(/^ok/),
      });
      expect(doctor({ volumes: { models: { path: '/no/such' } } })['volume models']).toBe(
        'failed: /no/such is missing on gpu-1',
      );
      expect(doctor({ image: 'arm', staged: 'submit-host' }).image).toMatch(/^failed.*another architecture/s);
      expect(Object.values(doctor({ image: 'arm' })).join()).toMatch(
        /failed: the image is built for another architecture/,
      );
    });
  });

  test('the four-node job of docs/prefill-decode.md gives each role its flags', async () => {
    const repo = Repo.with({});
    for (const { text } of elements('docs/prefill-decode.md', 'code'))
      repo.write(
        /^# (\S+)/.exec(text)[1],
        text.replace('lmsysorg/sglang:v0.5.12', `${registry.host}/toy/engine:v1.0.0`),
      );
    // It stands in for SGLang's server, router and client.
    const sglang = new Repo().write(
      'python3',
      `#!/bin/node
const fs = require('node:fs');
const args = process.argv.slice(2);
const value = (flag) => args[args.indexOf(flag) + 1];
fs.writeFileSync('/sglang/' + args[1] + process.env.SLURM_NODEID, JSON.stringify(args));
if (args.includes('--port')) require('node:http').createServer((_, reply) => reply.end()).listen(value('--port'), '127.0.0.1');
else fs.writeFileSync(value('--output-file'), JSON.stringify({ completed: 640, input_throughput: 2880, output_throughput: 320 }));`,
    );
    chmodSync(sglang.path('python3'), 0o755);
    const volumes = {
      all: { path: sglang.dir, mount: '/sglang' },
      program: { path: sglang.path('python3'), mount: '/bin/python3' },
    };
    const h100 = {
      'gpus-per-node': 8,
      env: runtimes.env,
      slurm: { 'container-args': runtimes.options.docker, volumes },
    };
    repo.write('configs/runners.yaml', JSON.stringify({ labels: { 'cluster:h100': ['h100_0'] }, clusters: { h100 } }));
    repo.run(['plan', '--matrix', 'full-sweep', '--output', 'plan.json']);
    const { jobs } = (
      await repo.start(['run', '--plan', 'plan.json', '--format', 'json'], benchOn('docker').env).done
    ).json();
    expect(jobs).toMatchObject([{ verdict: 'passed', nodes: ['gpu-1', 'gpu-2', 'gpu-3', 'gpu-4'] }]);

    const flags = [0, 1, 2, 3].map((node) => {
      const args = JSON.parse(sglang.read(`sglang.launch_server${node}`));
      const value = (flag) => args[args.indexOf(flag) + 1];
      return `${value('--disaggregation-mode')} ${JSON.parse(value('--model-loader-extra-config')).num_threads}`;
    });
    expect(flags).toEqual(['prefill 16', 'prefill 16', 'decode 4', 'decode 4']);
    expect(sglang.read('sglang_router.launch_router0').match(/--(prefill|decode)"/g)).toHaveLength(4);
    const { points } = repo.run(['compare', '--plan', 'plan.json', '--baseline', 'none', '--format', 'json']).json();
    expect([containers(), ...points.map(({ metrics }) => metrics.output.value)]).toEqual(['', 20, 20]);
  }, 240_000);

  test("under Docker, what root has written goes to the workspace's owner", async () => {
    const bench = benchOn('docker', { script: 'chown 1234:1234 .; mkdir cache; touch cache/a; succeed' });
    const results = {
      process: [
        'sh',
        '-c',
        'stat -c %u cache/a >"$MARKS/owner"; cp "$RESULT_FILENAME.json" "agg_$RESULT_FILENAME.json"',
      ],
    };
    await bench
      .edit('configs/sweepgate.yaml', (settings) => (settings.results = results))
      .plan()
      .run();
    expect(bench.mark('owner')).toBe('1234\n');
  });

  // The node's /dev is replaced by one with made-up devices, and the runtime only notes its arguments.
  test.each([
    ['apptainer', 'nvidiactl', ['--nv']],
    ['apptainer', 'kfd', ['--rocm']],
    ['docker', 'nvidiactl', ['--gpus="device=3,4"']],
    ['podman', 'nvidiactl', ['--device=nvidia.com/gpu=3', '--device=nvidia.com/gpu=4']],
    ['docker', 'kfd', ['--device=/dev/kfd', '--device=/dev/dri', '--env=ROCR_VISIBLE_DEVICES=3,4']],
  ])("%s on a node with /dev/%s gets the job's GPUs", async (runtime, device, options) => {
    slurm.occupy('--gres=gpu:3', '--nodelist=gpu-1');
    const bench = benchOn(runtime, {
      script: 'succeed',
      slurm: { gres: 'gpu:2', 'salloc-args': ['--nodelist=gpu-1'] },
    });
    const devices = `mount -t tmpfs none /dev && touch /dev/null /dev/${device} && exec /bin/sh "$@"`;
    const programs = {
      sh: `exec unshare -m /bin/sh -c '${devices}' sh "$@"`,
      [runtime]: `printf '%s\\n' "$@" >${bench.marks}/arguments`,
    };
    const bin = new Repo();
    for (const [name, line] of Object.entries(programs))
      chmodSync(bin.write(name, `#!/bin/sh\n${line}\n`).path(name), 0o755);
    await bench.plan().run([], { PATH: `${bin.dir}:${bench.env.PATH}` });
    expect(bench.lines('arguments')).toEqual(expect.arrayContaining(options));
  });
});
