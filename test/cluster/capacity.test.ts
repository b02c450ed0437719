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
  afterEach(async () => {
    slurm.call('scancel', '--user=root');
    await until(() => slurm.jobs().length === 0);
    for (const name of ['main', 'debug']) setPartition(name, 'state=up', 'minnodes=0', 'maxnodes=unlimited');
    for (const [, name] of slurm.call('scontrol', 'show', 'reservation').matchAll(/ReservationName=(\S+)/g))
      slurm.call('scontrol', 'delete', `reservation=${name}`);
    await slurm.reset();
  });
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

  const gateOf = async (facts, matrix) => {
    const bench = new Bench({
      slurm,
      facts,
      settings: { capacity: { 'show-counts': true }, jobs: { 'time-limit-minutes': 31 } },
    });
    return (await bench.plan(matrix).start('capacity').done).json().clusters[0];
  };
  const saying = (expected, words) => ({ verdict: expected, reason: expect.stringContaining(words) });
  const setPartition = (name, ...values) => slurm.call('scontrol', 'update', `partitionname=${name}`, ...values);
  const reserve = (name, ...values) =>
    slurm.call('scontrol', 'create', `reservation=${name}`, 'duration=600', 'users=root', ...values);

  test.each(['down', 'drain', 'inactive'])('a partition in the state %s is not ready', async (state) => {
    setPartition('main', `state=${state}`);
    expect(await capacity(['--partition', 'main'], slurm.env)).toMatchObject({
      status: 1,
      ...saying('impossible', `main is ${state}`),
    });
    expect(await gateOf({})).toMatchObject(saying('impossible', `main is ${state}`));
    expect([await verdict('--partition', 'main,debug'), await verdict('--nodes', '3')]).toEqual([
      'ready',
      'impossible',
    ]);
    expect(summary()).toMatchObject({ idleNodes: 2, downNodes: 3 });
    nowhere.write('status.json', snapshot('--partition', 'main').stdout);
    expect((await capacity(['--telemetry', 'status.json'])).verdict).toBe('impossible');
  });

  test("holds jobs to their partition's limits, unless a QOS may lift them", async () => {
    const debug = { partition: 'debug' };
    expect(await gateOf({ slurm: debug })).toMatchObject(saying('impossible', 'at most 30 (MaxTime)'));
    expect(await gateOf({ env: { SBATCH_PARTITION: 'debug' } })).toMatchObject(saying('impossible', 'MaxTime'));
    for (const option of ['--qos=long', '--time=20'])
      expect(await gateOf({ slurm: { ...debug, 'salloc-args': [option] } })).toMatchObject({ verdict: 'ready' });
    setPartition('main', 'maxnodes=1');
    expect(await gateOf({}, DISAGG)).toMatchObject(saying('impossible', 'at most 1 (MaxNodes)'));
    setPartition('main', 'minnodes=2', 'maxnodes=2');
    expect(await gateOf({})).toMatchObject(saying('impossible', 'at least 2 (MinNodes)'));
    expect(await gateOf({}, DISAGG)).toMatchObject({ verdict: 'ready' });
  });

  test("counts the nodes of the team's own reservation, and only those", async () => {
    reserve('ours', 'starttime=now', 'nodes=gpu-[4-5]', 'flags=maint');
    reserve('later', 'starttime=now+1day', 'nodes=gpu-1');
    reserve('flexible', 'starttime=now', 'nodes=gpu-3', 'flags=flex');
    await until(() => summary().otherNodes === 3);
    const sentTo = (name, more) => gateOf({ slurm: { 'salloc-args': [`--reservation=${name}`], ...more } });
    expect(await sentTo('ours')).toMatchObject(saying('ready', '2 idle of 2'));
    expect(await gateOf({ env: { SBATCH_RESERVATION: 'ours' } })).toMatchObject(saying('ready', '2 idle of 2'));
    expect(await sentTo('flexible')).toMatchObject(saying('ready', '3 idle of 5'));
    expect(await sentTo('later')).toMatchObject(saying('busy', 'not active'));
    expect(await sentTo('gone')).toMatchObject(saying('impossible', 'no reservation gone'));
    expect(await sentTo('ours', { partition: 'debug' })).toMatchObject(saying('impossible', 'has no node'));
    expect(await verdict('--reservation', 'ours', '--nodes', '3')).toBe('impossible');
    expect(summary('--reservation', 'ours')).toMatchObject({ totalNodes: 2, idleNodes: 2 });
    expect(summary('--reservation', 'gone')).toMatchObject({ totalNodes: 0 });
    await occupy('--reservation=ours', '--nodes=2', '--exclusive');
    expect(await sentTo('ours')).toMatchObject({ verdict: 'busy' });
  });

  test('counts free GPUs where jobs share nodes', async () => {
    await occupy('--nodes=5', '--gres=gpu:3');
    const gres = 'gpu:h100:{gpus}';
    expect(await gateOf({ slurm: { gres } })).toMatchObject(saying('ready', '15 in use and 25 idle of 40 GPUs'));
    for (const whole of [{}, { gres, exclusive: true }, { gres, 'salloc-args': ['--exclusive'] }])
      expect(await gateOf({ slurm: whole })).toMatchObject(saying('busy', 'of the nodes'));
    expect(await gateOf({ slurm: { gres } }, DISAGG)).toMatchObject(saying('busy', 'no node has 8 h100 GPUs free'));
    expect(await gateOf({ slurm: { gres: 'gpu:b200:{gpus}' } })).toMatchObject(saying('impossible', 'b200'));
    expect([await verdict('--gpus', '5'), await verdict('--gpus', '6'), await verdict('--gpus', '9')]).toEqual([
      'ready',
      'busy',
      'impossible',
    ]);
    await occupy('--nodes=5', '--gres=gpu:4');
    expect(await capacity(['--gpus', '1'], slurm.env)).toMatchObject(saying('busy', '80% or more of the GPUs'));
  });

  test("GPUs are not free on a node without a free CPU, or in someone else's reservation", async () => {
    await occupy('--nodelist=gpu-[1-3]', '--nodes=3', '--ntasks=96');
    reserve('theirs', 'starttime=now', 'nodes=gpu-[4-5]');
    await until(() => summary().otherNodes === 2);
    await occupy('--reservation=theirs', '--gres=gpu:1');
    expect(await verdict('--gpus', '1')).toBe('busy');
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
