import { afterAll, afterEach, beforeAll, describe, expect, test } from '@jest/globals';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { describeWith } from '../support/needs.ts';
import { Repo } from '../support/repo.ts';
import { SLURM, startSlurm, until } from '../support/slurm.ts';
import { Bench, DISAGG } from './support/bench.ts';

const nowhere = new Repo();
async function capacity(flags, env) {
  const result = await nowhere.start(['capacity', '--cluster', 'h200', '--format', 'json', ...flags], env).done;
  return { status: result.status, ...result.json().clusters[0] };
}

function telemetry({ age = 0, cluster = {}, summary = {}, data = {} } = {}) {
  const counts = { totalNodes: 14, allocatedNodes: 6, mixedNodes: 2, idleNodes: 5, downNodes: 1, otherNodes: 0 };
  const clusters = [
    { clusterId: 'h200', status: 'operational', stale: false, summary: { ...counts, ...summary }, ...cluster },
  ];
  const generatedAt = new Date(Date.now() - age * 1000).toISOString();
  return JSON.stringify({
    kind: 'inferencex.status.clusters',
    generatedAt,
    extra: 1,
    data: { available: true, clusters, ...data },
  });
}
const BUSY = { summary: { allocatedNodes: 11, idleNodes: 0 } };

describe('capacity by telemetry', () => {
  let [server, url, answer, requests] = [];
  beforeAll(async () => {
    server = createServer((request, response) => {
      requests.push([request.url, request.headers.authorization]);
      answer(response);
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    url = `http://127.0.0.1:${server.address().port}/status`;
  });
  afterAll(() => server.close());
  const serve = (reply) => ([answer, requests] = [reply, []]);

  test.each([
    [{}, [], 0, 'ready', 'less than 80%'],
    [{ cluster: { status: 'degraded' } }, ['--nodes', '13'], 0, 'ready', 'a node is idle'],
    [{}, ['--nodes', '14'], 1, 'impossible', 'a job needs 14 nodes'],
    [{ summary: { totalNodes: 10, idleNodes: 1 } }, [], 1, 'busy', '80% or more'],
    [{ summary: { idleNodes: 0, downNodes: 6 } }, [], 1, 'busy', 'no node is idle'],
    [{ age: 121 }, [], 3, 'unknown', 'is stale'],
    [{ age: -60 }, [], 3, 'unknown', 'in the future'],
    [{ cluster: { stale: true } }, [], 3, 'unknown', 'of h200 is stale'],
    [{ cluster: { status: 'outage' } }, [], 3, 'unknown', 'neither operational nor degraded'],
    [{ cluster: { clusterId: 'b200' } }, [], 3, 'unknown', 'has no cluster h200'],
    [{ summary: { idleNodes: 6 } }, [], 3, 'unknown', 'does not add up'],
    [{ summary: { idleNodes: '5' } }, [], 3, 'unknown', 'malformed at summary.idleNodes'],
    [{ data: { available: false } }, [], 3, 'unknown', 'unavailable'],
    [{ data: { clusters: [{ clusterId: 'x' }, { clusterId: 'x' }] } }, [], 3, 'unknown', 'twice'],
  ])('%j %j exits %i as %s', async (state, flags, status, verdict, reason) => {
    serve((response) => response.end(telemetry(state)));
    expect(await capacity(['--telemetry', url, ...flags])).toMatchObject({
      id: 'h200',
      status,
      verdict,
      reason: expect.stringContaining(reason),
    });
  });

  test.each([
    ['HTTP 503', (response) => response.writeHead(503).end(telemetry())],
    ['a redirect', (response) => response.writeHead(302, { location: '/elsewhere' }).end()],
    ['is not JSON', (response) => response.end(telemetry().slice(0, -5))],
    ['larger than 4 MiB', (response) => response.end(telemetry() + ' '.repeat(5e6))],
    ["can't be read", (response) => response.destroy()],
  ])('is unknown after one request with the token: %s', async (reason, reply) => {
    serve(reply);
    const result = await capacity(['--telemetry', url], { SWEEPGATE_TELEMETRY_TOKEN: 'secret' });
    expect(result).toMatchObject({ status: 3, verdict: 'unknown', reason: expect.stringContaining(reason) });
    expect(requests).toEqual([['/status', 'Bearer secret']]);
  });

  test('waits through a failed poll, but not past its deadline, nor for the impossible', async () => {
    serve((response) => response.end([telemetry(BUSY), 'oops', telemetry()][requests.length - 1]));
    expect((await capacity(['--telemetry', url, '--wait', '20s'])).verdict).toBe('ready');
    serve((response) => response.end(telemetry(BUSY)));
    expect((await capacity(['--telemetry', url, '--wait', '1s'])).verdict).toBe('busy');
    expect((await capacity(['--telemetry', url, '--wait', '5h', '--nodes', '99'])).verdict).toBe('impossible');
    expect(nowhere.run(['capacity', '--cluster', 'h200', '--wait', '6h']).status).toBe(2);
  });

  test("the action goes by the plan's settings, and shows counts only where they allow", async () => {
    serve((response) => response.end(telemetry()));
    const gate = (rules) => {
      const settings = {
        capacity: { telemetry: url, 'telemetry-ids': { local: 'h200' }, 'wait-minutes': 0, ...rules },
      };
      const bench = new Bench({ use: { capacity: 'telemetry' }, settings }).plan();
      const inputs = { cluster: 'local', 'telemetry-token': 'secret', 'output-file': 'gate.json' };
      return bench
        .action('capacity', { inputs })
        .done.then((result) => ({ ...result, file: bench.repo.read('gate.json') }));
    };
    const closed = await gate({ 'threshold-percent': 50 });
    expect(closed).toMatchObject({ status: 1, outputs: { verdict: 'busy' } });
    expect(JSON.parse(closed.file).clusters).toMatchObject([{ id: 'local', verdict: 'busy' }]);
    expect(closed.stdout + closed.outputs.reason + closed.file).not.toMatch(/\b(8|14)\b/);
    const open = await gate({ 'show-counts': true });
    expect(open).toMatchObject({
      status: 0,
      outputs: { verdict: 'ready', reason: expect.stringContaining('8 in use and 5 idle of 14') },
    });
    expect(requests.at(-1)[1]).toBe('Bearer secret');
  });

  test('a missing file or sinfo is unknown, not free', async () => {
    expect(await capacity(['--telemetry', 'gone.json'])).toMatchObject({
      status: 3,
      reason: expect.stringContaining('no file gone.json'),
    });
    expect(await capacity([], { PATH: nowhere.dir })).toMatchObject({
      status: 3,
      reason: expect.stringContaining('sinfo is not on PATH'),
    });
  });
});

describeWith(SLURM, 'capacity by sinfo', () => {
  let slurm;
  beforeAll(async () => (slurm = await startSlurm({ nodes: 5 })));
  afterEach(() => slurm.reset());
  afterAll(() => slurm.stop());
  const verdict = async (...flags) => (await capacity(flags, slurm.env)).verdict;
  const snapshot = (...flags) => nowhere.run(['capacity', '--cluster', 'h200', '--snapshot', ...flags], slurm.env);
  const summary = (...flags) => snapshot(...flags).json().data.clusters[0].summary;
  const occupy = async (...flags) => {
    slurm.occupy(...flags);
    await until(() => slurm.jobs().every(({ state }) => state === 'RUNNING'));
  };

  test('counts each node once, by its state', async () => {
    expect(summary()).toMatchObject({ totalNodes: 5, idleNodes: 5 });
    await occupy('--nodelist=gpu-1', '--gres=gpu:8');
    await occupy('--nodelist=gpu-3', '--exclusive');
    slurm.setNode('gpu-2', 'drain');
    slurm.setNode('gpu-4', 'down');
    expect(summary()).toEqual({
      totalNodes: 5,
      allocatedNodes: 1,
      mixedNodes: 1,
      idleNodes: 1,
      downNodes: 2,
      otherNodes: 0,
    });
    expect(summary('--partition', 'debug')).toMatchObject({ totalNodes: 2, mixedNodes: 1, idleNodes: 0 });
    expect([await verdict('--nodes', '3'), await verdict('--nodes', '4')]).toEqual(['ready', 'impossible']);
    expect([await verdict('--partition', 'debug'), await verdict('--partition', 'typo')]).toEqual(['busy', 'unknown']);

    nowhere.write('status.json', snapshot().stdout);
    expect((await capacity(['--telemetry', 'status.json', '--nodes', '3'])).verdict).toBe('ready');
  });

  test('a reserved node is not idle', async () => {
    slurm.call('scontrol', 'create', 'reservation=r', 'starttime=now', 'duration=10', 'nodes=gpu-5', 'users=root');
    await until(() => slurm.call('sinfo').includes('resv'));
    const counts = summary();
    slurm.call('scontrol', 'delete', 'reservation=r');
    expect(counts).toMatchObject({ idleNodes: 4, otherNodes: 1 });
  });

  test('is busy at exactly 80%, and ready again when a job leaves during the wait', async () => {
    await occupy('--nodes=3', '--exclusive');
    expect(await verdict()).toBe('ready');
    await occupy('--nodes=1');
    expect(await capacity([], slurm.env)).toMatchObject({ status: 1, verdict: 'busy' });
    const { done, output } = nowhere.start(['capacity', '--cluster', 'h200', '--wait', '30s'], slurm.env);
    await until(() => output.stderr.includes('Waiting for capacity'));
    slurm.call('scancel', slurm.jobs()[0].id);
    expect(await done).toMatchObject({ status: 0, stdout: expect.stringMatching(/^h200 +ready/) });
  });

  test("holds a plan's widest job to its own partition, without excluded nodes", async () => {
    const bench = new Bench({ slurm, facts: { slurm: { exclude: ['gpu-[2-3]'] } } });
    const gate = async () => (await bench.plan(DISAGG).start('capacity').done).json().clusters;
    expect(await gate()).toMatchObject([{ id: 'local', verdict: 'ready' }]);
    bench.addSettings('SLURM_PARTITION=debug');
    expect(await gate()).toMatchObject([{ id: 'local', verdict: 'impossible' }]);
    expect([(await bench.run()).status, slurm.jobs('all').filter(({ name }) => name.startsWith('toy'))]).toEqual([
      1,
      [],
    ]);
  });
});
