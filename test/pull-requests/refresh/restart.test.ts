import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { describeWith } from '../../support/needs.ts';
import { startRegistry } from '../../support/registry.ts';
import { expectClosed, expectSweepable, refreshWorld } from './support.ts';

describeWith(['docker-registry'], 'a refresh run that dies', () => {
  let registry, old;
  beforeAll(async () => {
    registry = await startRegistry();
    old = `${registry.host}/lab/engine:v1.0.0`;
    await registry.push('lab/engine:v1.1.0');
  });
  afterAll(() => registry.stop());

  /** Runs the action so that it loses GitHub right after its first request to this operation has taken effect. */
  async function dieAfter({ github, act }, id) {
    let dead = false;
    const die = (request, proceed) => {
      if (dead) return { status: 401, body: { message: 'Bad credentials' } };
      dead = request.id === id;
      return proceed();
    };
    github.intercept('*', die, Infinity);
    const { status } = await act();
    github.interceptors.length = 0;
    expect([id, dead, status === 0]).toEqual([id, true, false]);
  }

  test('a restart after each step makes no second pull request, commit or run', async () => {
    const world = await refreshWorld(old);
    const { github } = world;
    github.fail('pulls/create', { status: 403 });
    expect((await world.act()).status).toBe(1);
    const claimed = github.commitOf(world.branches()[0]);
    for (const id of ['pulls/create', 'actions/create-workflow-dispatch', 'issues/update-comment'])
      await dieAfter(world, id);
    world.endSmoke();
    // The result, then the link before its push. The push is the only step between the last of these and the next.
    for (const id of ['issues/update-comment', 'issues/update-comment']) await dieAfter(world, id);
    github.fail('markPullRequestReadyForReview', { status: 401 });
    expect((await world.act()).status).toBe(1);
    for (const id of ['markPullRequestReadyForReview', 'issues/add-labels']) await dieAfter(world, id);
    expect(await world.tick()).toEqual(['labelled: finish']);

    expectSweepable(world);
    expect(github.commitOf(`${github.pull(1).head}^`)).toBe(claimed);
    expect(
      [github.pulls, world.smokes(), github.comments, github.requestsTo('issues/add-labels')].map(
        ({ length }) => length,
      ),
    ).toEqual([1, 1, 1, 1]);
  });

  test('a restart after each step of the ending still cleans up', async () => {
    const world = await refreshWorld(old);
    await world.tick();
    world.github.addRun({ branch: world.github.pull(1).head });
    world.endSmoke('blocking');
    for (const id of ['issues/update-comment', 'issues/update-comment', 'actions/cancel-workflow-run', 'pulls/update'])
      await dieAfter(world, id);
    await world.tick();
    expectClosed(world, 'its branch is deleted');
    expect([world.github.pulls.length, world.smokes().length]).toEqual([1, 1]);
  });
});
