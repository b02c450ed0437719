import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { candidateBaseline } from '../../../src/pull-requests/refresh/candidate.ts';
import { runAction } from '../../support/action.ts';
import { TOKENS } from '../../support/github/server.ts';
import { describeWith } from '../../support/needs.ts';
import { startRegistry } from '../../support/registry.ts';
import { Repo } from '../../support/repo.ts';
import { scratchFolder } from '../../support/scratch.ts';
import { CHANGELOG, MASTER, multiNode, recipe, singleNode } from '../../images/support.ts';
import { expectClosed, expectSweepable, refreshWorld } from './support.ts';
import { closeServers, serve } from '../../support/registry-front.ts';

const STARTED = 'running: claim open dispatch';
const CLOSED = 'end close delete-branch finish';
const DAY = 86_400_000;

describeWith(['docker-registry'], 'the refresh action', () => {
  let registry, old, next;
  beforeAll(async () => {
    registry = await startRegistry();
    [old, next] = ['v1.0.0', 'v1.1.0'].map((tag) => `${registry.host}/lab/engine:${tag}`);
    for (const tag of ['v1.0.0', 'v1.1.0']) await registry.push(`lab/engine:${tag}`);
  });
  afterAll(() => {
    closeServers();
    return registry.stop();
  });

  async function started(options) {
    const world = await refreshWorld(old, options);
    expect(await world.tick()).toEqual([STARTED]);
    return world;
  }

  test('takes a new release to a ready pull request, and labels it last', async () => {
    const world = await started();
    const { github, origin } = world;
    const pull = github.pull(1);
    expect(pull).toMatchObject({ draft: true, title: 'Update a to v1.1.0 / 将 a 更新至 v1.1.0', labels: [] });
    expect(origin.git('diff', '--name-only', 'main', pull.head).split('\n')).toEqual([
      MASTER,
      CHANGELOG,
      'recipes/a.yaml',
    ]);
    const command = 'test-config --config-keys a --smoke';
    expect(world.smokes()).toMatchObject([
      { inputs: { ref: github.commitOf(pull.head), pr: '1', 'generate-cli-command': command } },
    ]);
    expect(world.comment()).toMatch(/\*\*Dispatched\*\*.*actions\/runs[^]*Repairs: 0 of 5[^]*已发起/);
    expect(await world.tick()).toEqual(['running:']);

    world.endSmoke();
    let headWhenLabelled;
    github.onEvent = ({ action }) => (headWhenLabelled = action === 'labeled' ? github.commitOf(pull.head) : undefined);
    expect(await world.tick()).toEqual(['labelled: note-result link mark-ready label finish']);
    expectSweepable(world);
    expect(headWhenLabelled).toBe(github.commitOf(pull.head));
    // The fake, like GitHub, has no event for what GITHUB_TOKEN does.
    expect(github.events.map(({ name, action }) => action ?? name)).toEqual([
      'opened',
      'workflow_dispatch',
      'ready_for_review',
      'labeled',
    ]);

    pull.labels = [];
    expect(await world.tick()).toEqual(['labelled:']);
    expect([pull.labels, github.comments.length]).toEqual([[], 1]);
  });

  test("the smoke run goes through the real plan, run and report, and the report's verdict decides", async () => {
    const example = Repo.example();
    const parts = example.git('ls-files', 'configs', 'examples').split('\n');
    const files = Object.fromEntries(
      parts.map((file) => [file, example.read(file).replaceAll('example.com/toy/engine:v1.0.0', old)]),
    );
    const world = await refreshWorld(old, { files });
    const { github } = world;
    expect(await world.tick({ config: 'toy-fp8-local-disagg' })).toEqual([STARTED]);

    const [{ id, inputs }] = world.smokes();
    const workspace = Repo.clone(world.origin.dir);
    const env = {
      ...world.env,
      GITHUB_RUN_ID: id,
      GITHUB_EVENT_NAME: 'workflow_dispatch',
      GITHUB_SHA: github.commitOf('main'),
    };
    const step = (name, given) =>
      runAction(`actions/${name}`, {
        cwd: workspace.dir,
        env,
        event: { inputs },
        inputs: { token: TOKENS.actions, ...given },
      });
    const { plan } = (await step('plan')).outputs;
    expect(JSON.parse(workspace.read(plan))).toMatchObject({
      head: inputs.ref,
      pullRequest: 1,
      jobs: [{ row: { image: next } }],
    });
    workspace.git('checkout', '-q', inputs.ref);
    expect((await workspace.start(['run', '--plan', plan]).done).status).toBe(0);
    expect((await step('report', { plan, results: '.sweepgate/results' })).status).toBe(0);
    github.addArtifact(id, 'sweep-report', {
      'report.json': workspace.read('.sweepgate/report/sweep-report/report.json'),
    });
    github.endRun(id, 'success');

    expect(await world.tick()).toEqual(['labelled: note-result link mark-ready label finish']);
    expectSweepable(world);
  });

  test('freezes the baseline in the draft, and merges a changelog that has moved on', async () => {
    const row = {
      hardware: 'x86',
      model: 'toy',
      framework: 'dynamo-vllm',
      precision: 'fp8',
      spec_method: 'none',
      disagg: false,
      is_multinode: true,
    };
    const roles = ['prefill', 'decode'].map((role) => ({
      [`${role}_tp`]: 8,
      [`${role}_ep`]: 1,
      [`${role}_dp_attention`]: false,
      [`${role}_num_workers`]: 1,
    }));
    const point = {
      benchmark_type: 'single_turn',
      isl: 1024,
      osl: 1024,
      conc: 4,
      date: '2026-08-07',
      metrics: { tput_per_gpu: 777 },
    };
    const api = await serve(({ reply }) => reply(200, [Object.assign(row, ...roles, point)]));
    const world = await started({
      settings: { baseline: { source: 'api', api: `http://${api.host}`, 'model-names': { toy: 'Toy' } } },
    });
    const { body, head } = world.github.pull(1);
    expect(body).toMatch(/2026-08-07[^]*\| 777 \|/);
    expect(candidateBaseline({ body, head: { ref: head }, fork: false })).toBe('api:2026-08-07');

    const main = world.push('main', (repo) =>
      repo.write('notes.txt', 'More.').addEntry('a', '', 'https://github.com/acme/bench/pull/901'),
    );
    world.endSmoke();
    await world.tick();
    expectSweepable(world);
    expect(world.origin.git('merge-base', 'main', head)).toBe(main);
    expect(world.origin.git('diff', '--name-only', 'main', head)).not.toContain('notes.txt');
  });

  test('closes at a blocker, only once its runs have ended, and then cools down', async () => {
    const world = await started();
    const { github } = world;
    github.endsOnCancel = false;
    const [ours, stranger] = [github.addRun({ branch: github.pull(1).head }), github.addRun()];
    world.endSmoke('blocking');
    expect(await world.tick()).toEqual(['cancelling: note-result end cancel']);
    expect([github.pull(1).state, ours.cancelRequests, stranger.cancelRequests]).toEqual(['open', ['cancel'], []]);

    for (const { id } of [ours, stranger]) github.endRun(id, 'cancelled');
    expect(await world.tick()).toEqual([
      'closed: close delete-branch finish',
      expect.stringMatching(/^skipped: #1 was closed; it cools down/),
    ]);
    expectClosed(world, 'Next step: ask the operator');
    expect(world.comment()).not.toContain('@all');

    expect(await world.tick({ config: 'a' })).toEqual([STARTED]);
    expect((await world.tick({ config: 'a' })).at(-1)).toBe('skipped: #2 is already open for it');
  });

  test('returns after the cool-down, even where its branch was kept', async () => {
    const world = await started();
    world.repair();
    world.github.headOf(world.github.pull(1));
    Object.assign(world.github.pull(1), { state: 'closed', closedAt: Date.now() - 8 * DAY });
    expect(await world.tick()).toEqual([STARTED]);
    expect(world.origin.git('rev-list', '--count', `main..${world.github.pull(2).head}`)).toBe('1');
  });

  test('waits for repairs, five at most', async () => {
    const world = await started();
    world.endSmoke('workload', 'first');
    expect(await world.tick()).toEqual(['needs-repair: note-result']);
    for (let repairs = 1; repairs <= 5; repairs++) {
      const commit = world.repair();
      await world.tick();
      expect(world.smokes().at(-1).inputs.ref).toBe(commit);
      expect(world.comment()).toContain(`Repairs: ${repairs} of 5`);
      world.endSmoke('workload', `fault-${repairs}`);
    }
    expect((await world.tick())[0]).toBe(`closed: note-result ${CLOSED}`);
    expectClosed(world, 'the repair budget is used up');
    expect(world.smokes()).toHaveLength(6);
  });

  test('cancels a superseded run, survives a broken repair, and ends at the same failure twice', async () => {
    const world = await started();
    const { head } = world.github.pull(1);
    world.endSmoke('workload');
    world.repair();
    await world.tick();
    world.push(head, (repo) => repo.replace(MASTER, 'tp: 8', 'tp: many'));
    expect(await world.tick()).toEqual(['needs-repair: cancel note-result dispatch']);
    expect(world.comment()).toContain("can't be planned");
    expect(world.comment()).toContain('it is closed in 7 days.');
    world.push(head, (repo) => repo.replace(MASTER, 'tp: many', 'tp: 8'));
    await world.tick();
    world.endSmoke('workload');
    await world.tick();
    expectClosed(world, 'the same failure came twice');
  });

  test('sends a deferred run and a transient failure again, at no repair', async () => {
    const world = await started();
    const { id } = world.smokes()[0];
    world.github.addArtifact(id, 'gate_0', { 'gate_0.json': { clusters: [{ id: 'x86', verdict: 'busy' }] } });
    world.github.endRun(id, 'failure');
    expect(await world.tick()).toEqual(['running: note-result dispatch']);
    world.endSmoke('transient');
    expect(await world.tick()).toEqual(['running: note-result dispatch']);
    expect(world.comment()).toMatch(/Repairs: 0 of 5[^]*deferred[^]*transient/);
    world.github.endRun(world.smokes()[2].id, 'success');
    expect(await world.tick()).toEqual(['needs-repair: note-result']);
    expect(world.comment()).toContain('left no report');
  });

  test('touches nothing after a hand-off', async () => {
    const world = await started();
    const { github } = world;
    github.pull(1).labels.push('refresh-hand-off');
    world.endSmoke('blocking');
    const state = () => structuredClone([github.pulls, github.comments, github.runs, world.origin.git('for-each-ref')]);
    const before = state();
    expect(await world.tick()).toEqual(['handed-off:']);
    expect(state()).toEqual(before);
  });

  test('claims nothing while the capacity gate is closed', async () => {
    const telemetry = path.join(scratchFolder(), 'telemetry.json');
    const report = (allocatedNodes) => {
      const now = new Date().toISOString();
      const summary = {
        totalNodes: 10,
        allocatedNodes,
        mixedNodes: 0,
        idleNodes: 10 - allocatedNodes,
        downNodes: 0,
        otherNodes: 0,
      };
      const clusters = [
        { clusterId: 'x86', status: 'operational', stale: false, observedAt: now, receivedAt: now, summary },
      ];
      writeFileSync(
        telemetry,
        JSON.stringify({ kind: 'inferencex.status.clusters', generatedAt: now, data: { available: true, clusters } }),
      );
    };
    const world = await refreshWorld(old, {
      settings: { capacity: { telemetry }, clusters: { x86: { capacity: 'telemetry' } } },
    });
    report(9);
    expect(await world.tick()).toEqual([expect.stringMatching(/^waiting: x86 is busy/)]);
    expect(world.branches()).toEqual([]);
    report(1);
    expect(await world.tick()).toEqual([STARTED]);
  });

  test('skips what needs a person, keeps to the limit, and lets one broken pull request stop no other', async () => {
    const shared = ['s1', 's2'].map((key) => multiNode(key, old, ['CONFIG_FILE=recipes/s.yaml']));
    const world = await refreshWorld(old, {
      settings: { refresh: { configs: ['s1', 'arm', 'a', 'b', 'c'], 'max-open': 2 } },
      configs: [...shared, singleNode('arm', old, 'cluster:arm'), singleNode('b', old), singleNode('c', old)],
      files: { 'recipes/s.yaml': recipe(old) },
    });
    expect(await world.tick()).toEqual([
      expect.stringContaining('s2 shares the recipe'),
      expect.stringContaining('no linux/arm64 build'),
      STARTED,
      STARTED,
    ]);
    world.github.pull(1).body = 'Rewritten.';
    world.endSmoke();
    const { status, stdout, summary } = await world.act();
    expect([status, world.github.pull(2).labels]).toEqual([1, ['full-sweep-fail-fast']]);
    expect(stdout).toMatch(/::error::#1: error.*hidden/);
    expect(summary).toMatch(/\| #2 \| `b` \|.*`labelled`/);
  });
});
