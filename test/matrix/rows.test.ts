import { describe, expect, test } from '@jest/globals';
import {
  configWith,
  MASTER,
  repoWithConfigs,
  role,
  RUNNERS,
  SETTINGS,
  SMALL_PROJECT,
  smallRepo,
} from '../support/projects.ts';
import { Repo } from '../support/repo.ts';

const rows = (repo, ...flags) => repo.run(['matrix', 'full-sweep', ...flags]).json();
const brief = (list) =>
  list.map((row) =>
    [row['exp-name'], row.conc, row['run-eval'] && (row['eval-only'] ? 'eval only' : 'eval')].filter(Boolean).join(' '),
  );
const withRecipe = (reference) => ({
  'conc-list': [1],
  prefill: role({ 'additional-settings': [`CONFIG_FILE=${reference}`] }),
  decode: role(),
});

describe('trimming', () => {
  test('--trim-conc keeps the lowest concurrency, which inherits the pick', () => {
    const trimmed = rows(smallRepo(), '--trim-conc');
    expect(brief(trimmed)).toEqual(['small_8k1k 4 eval', 'large_8k1k 8 eval', 'large_tp8_conc1_kvnone 1']);
    expect(trimmed[1]).toMatchObject({ conc: [8], 'eval-conc': 8, 'eval-framework': 'lm-eval', 'eval-suite': '' });
  });

  test('multi-node agentic rows trim across their rows', () => {
    const repo = repoWithConfigs({
      wide: configWith('agentic', [{ 'conc-list': [8, 2, 4], prefill: role(), decode: role() }]),
    });
    expect(brief(rows(repo, '--trim-conc'))).toEqual(['m_p1x8_d1x8_conc2 2']);
  });

  test('--smoke gives trimmed rows without evals, then eval-only copies of the picks', () => {
    expect(brief(rows(smallRepo(), '--smoke'))).toEqual([
      'small_8k1k 4',
      'large_8k1k 8',
      'large_tp8_conc1_kvnone 1',
      'small_8k1k 16 eval only',
      'large_8k1k 32 eval only',
      'large_tp8_conc4_kvnone 4 eval only',
    ]);
  });

  test.each(['--no-evals', '--evals-only', '--all-evals', '--trim-conc'])('--smoke excludes %s', (flag) => {
    expect(smallRepo().run(['matrix', 'full-sweep', '--smoke', flag])).toMatchObject({ status: 2, stdout: '' });
  });
});

test.each([
  [[16], [16]],
  [[16, 32], [32]],
  [
    [16, 32, 64],
    [32, 64],
  ],
  [
    [16, 32, 64, 128],
    [64, 128],
  ],
  [
    [16, 32, 64, 128, 256],
    [64, 256],
  ],
  // Concurrencies below `evals.min-conc` do not move the median, and the order in the list does not count.
  [
    [128, 4, 16, 256, 8, 64, 32],
    [64, 256],
  ],
])('of the concurrencies %j, evals run at the upper median and the highest: %j', (concurrencies, expected) => {
  const repo = repoWithConfigs({ one: configWith([8192, 1024], [{ tp: 4, 'conc-list': concurrencies }]) });
  const picked = rows(repo).filter((row) => row['run-eval']);
  expect(picked.map(({ conc }) => conc).sort((a, b) => a - b)).toEqual(expected);
});

describe('node-count', () => {
  test('a worker becomes prefill and an empty decode, on num-nodes', () => {
    const worker = { tp: 16, ep: 16, 'dp-attn': true, 'additional-settings': ['A=1'] };
    const [row] = rows(
      repoWithConfigs({ agg: configWith([1024, 1024], [{ 'conc-list': [4], worker, 'num-nodes': 3 }]) }),
    );
    const shape = { tp: 16, ep: 16, 'dp-attn': true, pp: 1, 'dcp-size': 1, 'pcp-size': 1 };
    expect(row.prefill).toEqual({ ...shape, 'num-worker': 1, 'additional-settings': ['A=1'] });
    expect(row.decode).toEqual({ ...shape, 'num-worker': 0 });
    expect(row['node-count']).toBe(3);
    expect(Object.keys(row)).not.toEqual(expect.arrayContaining(['worker']));
  });

  test.each([
    [
      'schema 1 with etcd apart',
      'resources: { prefill_nodes: 2, decode_nodes: 3 }\ninfra: { etcd_nats_dedicated_node: yes }',
      6,
    ],
    ['schema 1, aggregated', 'resources: { agg_nodes: 4, prefill_nodes: 9 }', 4],
    ['schema 2', 'schema: 2\nroles: { prefill: { nodes: 2 }, decode: { nodes: 5 } }', 7],
    ['schema 2, colocated', 'schema: 2\nroles: { prefill: { nodes: 3 }, decode: { nodes: colocate } }', 3],
    [
      'schema 2 with one shared extra node and a service of its own',
      'schema: 2\nroles: { agg: { nodes: 2 } }\nfrontend: { placement: { node: dedicated } }\nbenchmark: { placement: { node: dedicated } }\nservices: [{ nodes: 2 }]',
      5,
    ],
  ])('comes from a recipe in %s', (_, recipe, nodes) => {
    const repo = repoWithConfigs(
      { wide: configWith([1024, 1024], [withRecipe('r.yaml')]) },
      { 'recipes/r.yaml': recipe },
    );
    expect(rows(repo)[0]['node-count']).toBe(nodes);
  });

  test('comes from settings, else from GPUs over the node size of the family', () => {
    const entry = {
      'conc-list': [1],
      prefill: role({ 'additional-settings': ['PREFILL_NODES=5'] }),
      decode: role({ 'num-worker': 3, tp: 4 }),
    };
    const repo = repoWithConfigs({ wide: configWith([1024, 1024], [entry], { runner: 'h100-multinode' }) });
    expect(rows(repo)[0]['node-count']).toBe(7);
    repo.append(RUNNERS, '  h100-west: { gpus-per-node: 4 }\n');
    expect(repo.run(['matrix', 'full-sweep'])).toMatchObject({
      status: 1,
      stdout: '',
      stderr: expect.stringContaining('differ in `gpus-per-node`'),
    });
  });
});

test('both forms of runners.yaml give the same memory for offloading, in exact arithmetic', () => {
  const entry = {
    tp: 4,
    'kv-offloading': 'dram',
    'kv-offload-backend': { name: 'cache', version: '0.10' },
    'conc-list': [2],
  };
  const repo = repoWithConfigs({ offload: configWith('agentic', [entry]) });
  const fromClusters = rows(repo);
  expect(fromClusters).toMatchObject([{ 'total-cpu-dram-gb': 838, 'exp-name': 'm_tp4_conc2_kvdram-cache' }]);
  repo.write(
    RUNNERS,
    'labels: {}\nhardware:\n  cluster:h100-east: { gpus-per-node: 8, available-cpu-dram-mib: 2000000 }\n',
  );
  expect(rows(repo)).toEqual(fromClusters);
});

test('a vendor suite takes every agentic row of its model', () => {
  const repo = smallRepo({ [SETTINGS]: 'evals:\n  vendor-suites:\n    large: { framework: vendor, suite: tools }\n' });
  const agentic = rows(repo, '--scenario-type', 'agentic-coding');
  expect(agentic.map((row) => [row.conc, row['run-eval'], row['eval-suite']])).toEqual(
    [1, 2, 4].map((conc) => [conc, true, 'tools']),
  );
});

test('YAML is read as PyYAML reads it, and the schema decides the rest', () => {
  const repo = smallRepo().write(
    MASTER,
    `a: &shared
  image: acme/engine:v1
  model: no
  model-prefix: y
  precision: 0.10
  framework: 04:00:00
  runner: h100
  multinode: off
  scenarios:
    fixed-seq-len: [{ isl: 8_192, osl: "1024", search-space: [{ tp: 8.0, dp-attn: "true", ep: , conc-list: [1] }] }]
b:
  <<: *shared
  model: other
`,
  );
  const shared = {
    'model-prefix': 'y',
    precision: '0.10',
    framework: '04:00:00',
    isl: 8192,
    osl: 1024,
    tp: 8,
    'dp-attn': true,
    ep: 1,
  };
  expect(rows(repo)).toMatchObject([
    { ...shared, model: 'no' },
    { ...shared, model: 'other' },
  ]);
});

test('a config that is broken stops a full sweep, but not a selection without it', () => {
  const repo = smallRepo().replace(MASTER, 'tp: 4', 'tp: four');
  expect(repo.run(['matrix', 'full-sweep'])).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringContaining(`${MASTER}:14:15`),
  });
  expect(repo.run(['matrix', 'test-config', '--config-keys', 'large-*']).json()).toHaveLength(4);
});

test('a filter that does less than it seems earns a note', () => {
  const { stderr, json } = smallRepo().run(['matrix', 'full-sweep', '--seq-lens', '1k1k', '--precision', 'fp8', 'fp4']);
  expect(json()).toHaveLength(3);
  for (const words of ['--precision fp4', '--seq-lens 1k1k', 'does not filter agentic rows'])
    expect(stderr).toContain(words);
});

test('a folder without configs is an error, not an empty matrix', () => {
  expect(new Repo().run(['matrix', 'full-sweep'])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('no master config matches'),
  });
});

test('a project under inferencex-e2e/ is found, also across the change that moved it there', () => {
  const preset = ['--preset', 'inferencex-2026-09'];
  const place = (file) => file.replace('recipes/', 'benchmarks/multi_node/srt-slurm-recipes/');
  const repo = Repo.with(Object.fromEntries(Object.entries(SMALL_PROJECT).map(([file, text]) => [place(file), text])));
  const atRoot = rows(repo, ...preset);
  repo.write('inferencex-e2e/.keep', '');
  repo.git('mv', 'configs', 'benchmarks', 'perf-changelog.yaml', 'inferencex-e2e');

  expect(rows(repo, ...preset)).toEqual(atRoot);
  expect(rows(repo, '--config-files', MASTER, ...preset)).toEqual(atRoot);
  // With `clusters` in its runners file, the moved project looks like a later month's.
  expect(repo.run(['check', '--format', 'json', ...preset]).json().diagnostics).toMatchObject([
    { rule: 'config/preset', severity: 'warning' },
  ]);

  repo.write(`inferencex-e2e/${SETTINGS}`, 'preset: inferencex-2026-09\n');
  repo.append(
    'inferencex-e2e/perf-changelog.yaml',
    '- { config-keys: [large-h100-disagg], description: [Rerun.], pr-link: XXX }\n',
  );
  const plan = repo.run(['plan', '--format', 'json', '-C', 'inferencex-e2e']).json();
  expect(plan.root).toBe('inferencex-e2e');
  expect(plan.jobs[0].recipe.file).toBe(`inferencex-e2e/${place('recipes/disagg.yaml')}`);
});
