import { expect, test } from '@jest/globals';
import { fragmentFiles } from '../support/fragments.ts';
import { findingsOfFiles, fullSweepPlan, rowsOfFiles } from '../support/in-memory.ts';
import { role } from '../support/projects.ts';

const nodes = (change) => rowsOfFiles(fragmentFiles(change), { multiNode: true })[0]['node-count'];
const dedicated = { placement: { node: 'dedicated' } };

test.each([
  [{}, 3],
  [
    {
      services: [
        { type: 'store', nodes: 2 },
        { type: 'cache', nodes: 4, enabled: false },
      ],
    },
    5,
  ],
  [{ frontend: dedicated }, 4],
  [{ frontend: { dedicated_node: true }, benchmark: dedicated, infra: { etcd_nats_dedicated_node: true } }, 4],
  [
    {
      frontend: dedicated,
      benchmark: { ...dedicated, colocate_with_frontend: false },
      services: [{ type: 'etcd', ...dedicated }],
    },
    6,
  ],
  [{ services: [{ type: 'nats' }], infra: { etcd_nats_dedicated_node: true } }, 3],
])('three nodes of workers with %j make %i', (more, count) => {
  expect(nodes(({ multiRecipe }) => Object.assign(multiRecipe.base, more))).toBe(count);
});

test('a colocated role takes no node', () => {
  expect(nodes(({ multiRecipe }) => (multiRecipe.override_wide.roles.decode.nodes = 'colocate'))).toBe(1);
});

test("an eval job takes its own recipe's nodes", () => {
  const { jobs } = fullSweepPlan(fragmentFiles(({ multi }) => (multi['eval-srt-recipe'] = 'many.yaml:base')));
  expect(jobs.filter(({ config }) => config === 'many')).toMatchObject([
    { kind: 'benchmark', nodes: 3, recipe: { selector: 'override_wide' } },
    { kind: 'eval', nodes: 2, recipe: { selector: 'base' } },
  ]);
});

/** Each role is `[workers, GPUs of each]`. */
const sized =
  (prefill, decode, recipe = {}) =>
  (project) => {
    const roleOf = ([workers, gpus]) => role({ 'num-worker': workers, tp: 1, 'gpus-per-worker': gpus });
    Object.assign(project.multi, { prefill: roleOf(prefill), decode: roleOf(decode) });
    Object.assign(project.multiRecipe.override_wide, recipe);
  };

test.each([
  [[1, 16], [2, 8], {}, 4],
  [[3, 4], [3, 3], {}, 4],
  [[3, 4], [3, 3], { resources: { spread_workers: true } }, 6],
  [[1, 8], [2, 4], { resources: { gpus_per_node: 4 } }, 4],
  [[1, 4], [3, 2], { roles: { decode: { nodes: 'colocate' } } }, 2],
  [[1, 4], [2, 2], { roles: { decode: { nodes: 'colocate' } }, frontend: dedicated }, 2],
])('with `gpus-per-worker`, %j and %j in a recipe with %j are packed on %i nodes', (prefill, decode, recipe, count) => {
  expect(nodes(sized(prefill, decode, recipe))).toBe(count);
});

const messages = (change) => findingsOfFiles(fragmentFiles(change)).map(({ message }) => message.en);

test('a worker that spans nodes must fill them', () => {
  expect(messages(sized([1, 12], [1, 8]))).toEqual([expect.stringContaining('a multiple of 8')]);
});

test('`num-nodes` may repeat the packing, but not contradict it', () => {
  const stating = (count) => (project) => {
    Object.assign(project.many, { disagg: false, 'kv-p2p-transfer': undefined });
    const worker = role({ tp: 16, 'gpus-per-worker': 16 });
    project.multi = { 'conc-list': [8], 'srt-recipe': 'many.yaml', worker, 'num-nodes': count };
    project.multiRecipe = { schema: 2, engine: 'vllm', roles: { agg: { args: {} } } };
  };
  expect([nodes(stating(undefined)), nodes(stating(2))]).toEqual([2, 2]);
  expect(messages(stating(4))).toEqual([expect.stringContaining('`num-nodes` is 4, but')]);
});
