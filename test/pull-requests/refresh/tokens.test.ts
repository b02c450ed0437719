import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { TOKENS } from '../../support/github/server.ts';
import { describeWith } from '../../support/needs.ts';
import { startRegistry } from '../../support/registry.ts';
import { MASTER } from '../../images/support.ts';
import { refreshWorld } from './support.ts';

describeWith(['docker-registry'], "the refresh with other tokens than an app's", () => {
  let registry, old, next;
  beforeAll(async () => {
    registry = await startRegistry();
    [old, next] = ['v1.0.0', 'v1.1.0'].map((tag) => `${registry.host}/lab/engine:${tag}`);
    await registry.push('lab/engine:v1.1.0');
  });
  afterAll(() => registry.stop());

  test('refuses GITHUB_TOKEN, and is idle without a token only where nothing is listed', async () => {
    const world = await refreshWorld(old);
    expect(await world.act({ token: TOKENS.actions })).toMatchObject({
      status: 2,
      stdout: expect.stringContaining('starts no sweep'),
    });
    expect((await world.act({ token: '' })).status).toBe(2);
    expect((await world.act({ image: next })).status).toBe(2);
    expect((await world.act({ config: 'a', image: `${next}9` })).stdout).toContain('has no tag');
    expect([world.branches(), world.github.pulls]).toEqual([[], []]);
    world.push('main', (repo) => repo.remove('configs/sweepgate.yaml'));
    expect(await world.tick({ token: '' })).toEqual([]);
  });

  test('the command line does the same, with a dry run, and leaves the clone alone', async () => {
    const { person, env, github, branches } = await refreshWorld(old);
    person.append(MASTER, 'unfinished: [');
    const run = (...args) => person.start(['refresh', ...args], { ...env, GH_TOKEN: TOKENS.maintainer }).done;
    expect((await run('--dry-run')).stdout).toBe(`a -> ${next}: due (claim)\n`);
    expect([branches(), github.pulls]).toEqual([[], []]);
    expect((await run('a', '--image', next, '--format', 'json')).json().candidates).toMatchObject([
      { pullRequest: 1, state: 'running' },
    ]);
    expect(person.git('status', '--short', '--branch')).toBe(`## main...origin/main\n M ${MASTER}`);
  });
});
