import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { runAction } from '../support/action.ts';
import { describeWith } from '../support/needs.ts';
import { RECIPE, MASTER as SMALL_MASTER, smallRepo } from '../support/projects.ts';
import { freePort, startRegistry } from '../support/registry.ts';
import { ROOT } from '../support/repo.ts';
import { scratchFolder } from '../support/scratch.ts';
import { MASTER, project, singleNode } from '../images/support.ts';
import { closeServers, forward, paged, serve } from '../support/registry-front.ts';

const ABSENT = `sha256:${'0'.repeat(64)}`;
const run = (repo, ...args) => repo.start(args, { DOCKER_CONFIG: scratchFolder() }).done;

describeWith(['docker-registry'], 'with a real registry', () => {
  let registry, img, both;
  beforeAll(async () => {
    registry = await startRegistry();
    img = `${registry.host}/bench/img`;
    both = await registry.push('bench/img:v1.0.0', { architectures: ['amd64', 'arm64'], format: 'oci' });
    await registry.push('bench/img:single');
  });
  afterAll(() => {
    closeServers();
    return registry.stop();
  });

  /** Checks a change that adds a config with this image, beside an old config whose image is gone. */
  async function checked(image, runner, { flags = ['--online'], settings = 'version: 1\n' } = {}) {
    const repo = project([singleNode('old', `${img}:gone`)], { 'configs/sweepgate.yaml': settings });
    repo.append(MASTER, singleNode('new', image, runner)).addEntry('new');
    const { status, json } = await run(repo, 'check', '--format', 'json', ...flags);
    return { status, found: json().diagnostics.filter(({ rule }) => rule.startsWith('image/')) };
  }

  test('check --online passes an image that is there for every cluster', async () => {
    expect(await checked(`${registry.host}#bench/img:v1.0.0@${both}`, 'any')).toEqual({ status: 0, found: [] });
    expect(await checked(`${img}:single`, 'cluster:unstated')).toEqual({ status: 0, found: [] });
  });

  test('check --online stops a missing tag, at its line and with the nearest one', async () => {
    const { status, found } = await checked(`${img}:v1.0.O`);
    expect(status).toBe(1);
    const place = { config: 'new', file: MASTER, line: 13 };
    expect(found).toMatchObject([
      { rule: 'image/unavailable', severity: 'error', ...place, hint: 'did you mean `v1.0.0`?' },
    ]);
    expect(await checked(`${img}:v1.0.O`, undefined, { flags: [] })).toMatchObject({
      status: 0,
      found: [{ severity: 'notice', message: expect.stringContaining('was not looked up'), ...place }],
    });
  });

  test("the action, with the installed workflow's inputs, stops a missing tag", async () => {
    const { jobs } = parse(readFileSync(`${ROOT}/workflows/check-changelog.yml`, 'utf8'));
    const inputs = { ...jobs['check-changelog'].steps.at(-1).with, base: 'HEAD' };
    const repo = project([singleNode('old', `${img}:single`)]);
    repo.append(MASTER, singleNode('new', `${img}:absent`)).addEntry('new');
    const { status, stdout } = await runAction('.', { cwd: repo.dir, inputs, env: { DOCKER_CONFIG: scratchFolder() } });
    expect([status, stdout]).toEqual([1, expect.stringContaining('::error title=image/unavailable,')]);
  });

  test('an image that is gone stops only a change that would run it', async () => {
    const repo = project([singleNode('old', `${img}:gone`)]).replace(MASTER, '  model:', '  requires: {}\n  model:');
    const severities = async () =>
      (await run(repo, 'check', '--online', '--format', 'json')).json().diagnostics.map(({ severity }) => severity);
    expect(await severities()).toEqual(['warning']);
    repo.addEntry('old');
    expect(await severities()).toEqual(['error']);
  });

  test("check --online looks up a recipe's other images", async () => {
    const repo = smallRepo().replace(SMALL_MASTER, 'acme/engine:v2', `${img}:single`).addEntry('large-h100-disagg');
    repo.replace(RECIPE, 'acme/engine:v2', `${img}:single`).append(RECIPE, `frontend:\n  nginx_container: ${img}:v9\n`);
    const { diagnostics } = (await run(repo, 'check', '--online', '--format', 'json')).json();
    expect(diagnostics).toMatchObject([{ rule: 'image/unavailable', severity: 'error', file: RECIPE, line: 17 }]);
  });

  test("check --online stops a missing digest, and gives the tag's", async () => {
    const { found } = await checked(`${img}:v1.0.0@${ABSENT}`);
    expect(found).toMatchObject([
      { rule: 'image/unavailable', severity: 'error', hint: expect.stringContaining(both) },
    ]);
  });

  test('check --online warns of a pinned image whose tag is gone', async () => {
    expect(await checked(`${img}:v0@${both}`)).toMatchObject({ status: 0, found: [{ severity: 'warning' }] });
  });

  test.each(['cluster:arm', 'any'])('check --online stops a missing architecture on %s', async (runner) => {
    const message = expect.stringMatching(/no linux\/arm64 build.*aarch64 nodes of `arm`/);
    const found = [{ rule: 'image/architecture', message, hint: expect.stringContaining('linux/amd64') }];
    expect(await checked(`${img}:single`, runner)).toMatchObject({ status: 1, found });
  });

  test('check --online says what it could not check, and fails for none of it', async () => {
    const limited = await serve((request) =>
      request.method === 'HEAD' ? forward(registry, request) : request.reply(429),
    );
    const settings = 'checks:\n  severity:\n    image/unavailable: error\n';
    for (const [host, rule] of [
      [`127.0.0.1:${await freePort()}`, 'image/unavailable'],
      [limited.host, 'image/architecture'],
    ]) {
      const found = [{ rule, severity: 'notice', message: expect.stringContaining('could not check') }];
      expect(await checked(`${host}/bench/img:single`, undefined, { settings })).toMatchObject({ status: 0, found });
    }
  });

  test('check --online reports a malformed reference once, and --all judges old configs', async () => {
    const { found } = await checked(`${img}:a:b`, undefined, { flags: ['--online', '--all'] });
    expect(found.map(({ config, rule }) => `${config} ${rule}`).sort()).toEqual([
      'new image/invalid',
      'old image/unavailable',
    ]);
  });

  test('outdated keeps flavours and orders releases, over a paged tag list', async () => {
    // The tag shapes are those of InferenceX's configs.
    const expected = {
      'v0.5.8-cu130': 'v0.5.17-cu130',
      'v0.5.17-cu130': 'current',
      'v0.5.8.post1-cu130-runtime': 'v0.5.9-cu130-runtime',
      'v0.5.12-rocm720-mi35x': 'v0.5.12.post1-rocm720-mi35x',
      'v0.5.17-rocm720-mi35x-20260813': 'v0.5.17-rocm720-mi35x-20260818',
      '1.3.0rc9': '1.3.0rc22.post1',
      'v0.20.1-ubuntu2404': 'missing',
      'nightly-dev-cu13-20260528-0abe6a85': 'mutable',
      'kimi-k3': 'mutable',
      'rocm7.2.3_ubuntu24.04_py3.12_pytorch_release_2.10.0_atom20260511': 'unordered',
      'a:b': 'invalid',
    };
    const decoys = [
      'v0.5.18rc0-cu130',
      'v0.6.0-cu129',
      'v0.6.0',
      '1.3.0rc14',
      '1.3.0rc22',
      'nightly-dev-cu13-20260815-a5ba081f',
    ];
    for (const tag of [...Object.values(expected).filter((tag) => /\d/.test(tag)), ...decoys])
      await registry.push(`lab/engine:${tag}`);
    const front = await paged(registry, 3);
    const name = `${front.host}#lab/engine`;
    const repo = project(Object.keys(expected).map((tag, index) => singleNode(`c${index}`, `${name}:${tag}`)));

    const { status, json } = await run(repo, 'outdated', '--format', 'json');
    expect(status).toBe(0);
    const wanted = Object.values(expected).map((tag) => (/\d/.test(tag) ? `${name}:${tag}` : tag));
    expect(json().configs.map(({ status, latest }) => latest ?? status)).toEqual(wanted);
    expect(front.requests).toHaveLength(4);

    const { stdout } = await run(repo, 'outdated', 'c0', 'c1', 'c8');
    expect(stdout).toMatch(
      /c0 .*v0\.5\.8-cu130 +-> v0\.5\.17-cu130\n\nmutable: .*\n +c8 .*\n\n3 configs: 1 outdated, 1 mutable, 1 current\n$/,
    );
  });

  test('outdated lists the rest when a registry or a config is broken', async () => {
    const down = `127.0.0.1:${await freePort()}/a:v1.0.0`;
    const repo = project([singleNode('a', down), singleNode('b', `${img}:v0.9.0`), 'c:\n  image: x\n']);
    const { status, json } = await run(repo, 'outdated', '--format', 'json');
    expect([status, ...json().configs.map(({ status }) => status)]).toEqual([3, 'unchecked', 'outdated', 'invalid']);
    expect(await run(repo, 'outdated', 'bb')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('no config matches `bb`'),
    });
  });

  test.each([
    ['v1.0.0', ['--pin'], true],
    ['v0.9.0', ['--latest'], false],
    ['v0.9.0', ['--latest', '--pin'], true],
    [`v0.9.0@${ABSENT}`, ['--latest'], true],
  ])('bump from %s with %j', async (tag, flags, pinned) => {
    const repo = project([singleNode('a', `${img}:${tag}`)]);
    expect((await run(repo, 'bump', 'a', ...flags)).status).toBe(0);
    expect(repo.read(MASTER)).toBe(singleNode('a', `${img}:v1.0.0${pinned ? `@${both}` : ''}`));
    repo.commit();
    expect(await run(repo, 'bump', 'a', ...flags)).toMatchObject({
      status: 0,
      stderr: expect.stringContaining('already has'),
    });
    expect(repo.git('status', '--short')).toBe('');
  });

  test('bump changes nothing where the registry gives no image', async () => {
    const repo = project([
      singleNode('a', `${img}:single`),
      singleNode('down', `127.0.0.1:${await freePort()}/a:v1.0.0`),
    ]);
    for (const [status, words, ...args] of [
      [1, 'not a release', 'a', '--latest'],
      [1, "can't be pinned", 'a', '--image', `${img}:v9`, '--pin'],
      [3, "can't be reached", 'a', 'down', '--pin'],
      [3, "can't be reached", 'down', '--latest'],
    ])
      expect(await run(repo, 'bump', ...args)).toMatchObject({ status, stderr: expect.stringContaining(words) });
    expect(repo.git('status', '--short')).toBe('');
  });
});
