// What a recipe must agree with, and what keeps one from starting.
import { describe, expect, test } from '@jest/globals';
import { mergeOver } from '../../src/core/values.ts';
import { findingsOfFiles } from '../support/in-memory.ts';
import { configWith, MASTER, RECIPE, role, RUNNERS, SETTINGS, SMALL_PROJECT, toYaml } from '../support/projects.ts';

const SCHEMA_1 = {
  name: 'a',
  resources: { gpus_per_node: 8, prefill_nodes: 1, prefill_workers: 1, decode_nodes: 1, decode_workers: 1 },
};
const SCHEMA_2 = {
  schema: 2,
  name: 'a',
  resources: { gpus_per_node: 8 },
  roles: { prefill: { nodes: 1, workers: 1 }, decode: { nodes: 1, workers: 1 } },
};

function check({
  base = SCHEMA_1,
  recipe = {},
  text = '',
  config = {},
  entry = {},
  decode = {},
  files = {},
  scenario = [8192, 1024],
}) {
  const prefill = role({ 'additional-settings': [`CONFIG_FILE=${RECIPE}`] });
  const entries = [{ 'conc-list': [8], prefill, decode: role(decode), ...entry }];
  const configs = {
    a: configWith(scenario, entries, { disagg: true, 'kv-p2p-transfer': 'nixl', framework: 'dynamo-vllm', ...config }),
  };
  return findingsOfFiles({
    [MASTER]: toYaml(configs),
    [RUNNERS]: SMALL_PROJECT[RUNNERS],
    [RECIPE]: toYaml(mergeOver(base, recipe)) + text,
    ...files,
  });
}
const found = (options) => check(options).map(({ severity, rule }) => `${severity} ${rule}`);

const ENGINES = [
  [
    'dynamo-vllm',
    'vllm',
    { 'data-parallel-size': 8, 'enable-expert-parallel': true },
    { 'speculative-config': '{"method":"mtp"}' },
  ],
  ['dynamo-sglang', 'sglang', { 'ep-size': 8, 'enable-dp-attention': true }, { 'speculative-algorithm': 'EAGLE' }],
  [
    'dynamo-trt',
    'trtllm',
    { moe_expert_parallel_size: 8, enable_attention_dp: true },
    { speculative_config: { decoding_type: 'MTP' } },
  ],
];
const LAYOUTS = [
  [
    'schema 1',
    SCHEMA_1,
    (engine, flags) => ({
      backend: { type: engine, [`${engine}_config`]: { prefill: { a: 1 }, decode: { a: 1, ...flags } } },
    }),
  ],
  [
    'schema 2',
    SCHEMA_2,
    (engine, flags) => ({ engine, roles: { prefill: { args: { a: 1 } }, decode: { args: { a: 1, ...flags } } } }),
  ],
];

describe.each(LAYOUTS)('labels in %s', (_, base, withFlags) => {
  test.each(ENGINES)('of %s', (framework, engine, wide, speculating) => {
    const run = (flags, more) => found({ base, recipe: withFlags(engine, flags), config: { framework }, ...more });
    const mtp = { entry: { 'spec-decoding': 'mtp' } };
    expect(run(wide, { decode: { ep: 8, 'dp-attn': true } })).toEqual([]);
    expect(run(wide)).toEqual(['warning recipe/parallelism', 'warning recipe/parallelism']);
    expect(run({}, { decode: { 'dp-attn': true } })).toEqual(['warning recipe/parallelism']);
    expect(run(speculating, mtp)).toEqual([]);
    expect([run(speculating), run({}, mtp)]).toEqual([['error recipe/speculation'], ['error recipe/speculation']]);
    expect(run({}, { config: { framework: 'dynamo-atom' } })).toEqual(['error recipe/engine']);
    expect(run({}, { config: { framework: 'our-own' } })).toEqual([]);
  });
});

const dynamo = (version, pins, noted) => ({
  config: { router: { name: 'dynamo-router', version } },
  recipe: { dynamo: pins, ...(noted && { identity: { frameworks: { dynamo: noted } } }) },
});
const store = (size, variable = { MC_STORE_USE_HUGEPAGE: '1' }) => ({
  recipe: {
    environment: variable,
    backend: { mooncake_kv_store: { store_config: { global_segment_size: size, local_buffer_size: '4GB' } } },
  },
});
const SRTCTL = { [SETTINGS]: 'launch: { driver: srtctl }\n' };
const ALIASES = {
  [RUNNERS]: `${SMALL_PROJECT[RUNNERS]}    models: { entries: { listed: {} } }\n    slurm: { srt-slurm: { model-paths: { tiny: /m } } }\n`,
};
const model = (path, files = { ...SRTCTL, ...ALIASES }) => ({ recipe: { model: { path } }, files });
const INVALID = ['error recipe/invalid'];

test.each([
  ['a recipe that states no label', { decode: { ep: 8, 'dp-attn': true }, entry: { 'spec-decoding': 'mtp' } }, []],
  ['equal lengths', { recipe: { benchmark: { isl: '8192', osl: 1024 } } }, []],
  ['another output length', { recipe: { benchmark: { osl: 128 } } }, ['error recipe/lengths']],
  ["a length in the client's variables", { recipe: { benchmark: { env: { ISL: '128' } } } }, ['error recipe/lengths']],
  ['lengths beside an agentic entry', { scenario: 'agentic', recipe: { benchmark: { isl: 128 } } }, []],
  [
    'other workers on the same GPUs',
    { base: SCHEMA_2, recipe: { roles: { decode: { workers: 2 } } } },
    ['error recipe/workers'],
  ],
  [
    'other workers on more GPUs',
    { recipe: { resources: { decode_workers: 2, decode_nodes: 2 } } },
    ['error recipe/gpus'],
  ],
  ['mxfp4 for fp4', { config: { precision: 'fp4' }, recipe: { model: { precision: 'mxfp4' } } }, []],
  [
    'flags with underscores',
    {
      decode: { ep: 8 },
      recipe: { backend: { type: 'vllm', vllm_config: { decode: { enable_expert_parallel: true } } } },
    },
    [],
  ],
  ['another Dynamo that is installed', dynamo('1.2.0', { version: '1.3.0' }, '1.2.0'), ['error recipe/router']],
  [
    'a wheel that overrules the version',
    dynamo('1.2.0', { version: '1.2.0', wheel: '1.3.0' }),
    ['error recipe/router'],
  ],
  ['a pin that is not installed', dynamo('1.2.0', { install: false, version: '1.3.0' }, '1.2.0'), []],
  ['a stale record of Dynamo', dynamo('1.2.0', { version: '1.2.0' }, '1.1.0'), ['warning recipe/router']],
  ...['04:00:00', '"4:00:00"', '1-12', '"90"', 'UNLIMITED', '"00:00:00"', '"-1"', '""'].map((limit) => [
    `the limit ${limit}`,
    { text: `slurm: { time_limit: ${limit} }\n` },
    [],
  ]),
  ...['4:00:00', '4h', '90', '"1:2:3:4"', '"-"', '"::"'].map((limit) => [
    `the limit ${limit}`,
    { text: `slurm:\n  time_limit: ${limit}\n` },
    INVALID,
  ]),
  ['a word for a count', { base: SCHEMA_2, recipe: { roles: { decode: { gpus: 'all' } } } }, INVALID],
  ['a number for a version', { text: 'dynamo: { version: 1.2 }\n' }, INVALID],
  ['text for a block', { recipe: { slurm: '4h' } }, INVALID],
  ['no name', { recipe: { name: null } }, ['warning recipe/invalid']],
  ['no name under our driver', { recipe: { name: null }, files: SRTCTL }, INVALID],
  ['a variable that is no text', { recipe: { environment: { A: 1 } }, files: SRTCTL }, INVALID],
  ...['tiny', 'listed', 'hf:acme/m', '/models/m'].map((path) => [`the model ${path}`, model(path), []]),
  ['an unknown alias', model('tinny'), ['error recipe/model']],
  ["an alias for a team's own launcher", model('tinny', ALIASES), []],
  ['an alias on a cluster without any', model('tinny', SRTCTL), []],
  [
    'nodes larger than the cluster has',
    { recipe: { resources: { gpus_per_node: 16, gpus_per_prefill: 8, gpus_per_decode: 8 } } },
    ['error recipe/nodes'],
  ],
  [
    'workers that share a node',
    { decode: { 'num-worker': 2, tp: 4 }, recipe: { resources: { decode_workers: 2 } } },
    [],
  ],
  [
    'workers that may not share one',
    { decode: { 'num-worker': 2, tp: 4 }, recipe: { resources: { decode_workers: 2, spread_workers: true } } },
    ['error recipe/nodes'],
  ],
  [
    "a moving tag on a service's image",
    { recipe: { services: [{ container_image: 'acme/etcd:latest' }] } },
    ['warning image/moving-tag'],
  ],
  [
    'a malformed image of the client',
    { recipe: { benchmark: { container_image: 'acme/Client:1' } } },
    ['error image/invalid'],
  ],
  ['a short-lived nginx', { recipe: { frontend: { nginx_container: 'ttl.sh/nginx:1h' } } }, ['error image/ephemeral']],
  [
    'an alias and a file as containers',
    { recipe: { frontend: { nginx_container: 'nginx' }, benchmark: { container_image: '/a/B.sqsh' } } },
    [],
  ],
  ['a store that fits the huge pages', store('60GB'), []],
  ['a store that does not, with its buffer', store('61gb'), ['error runner/requirement']],
  ['a store in bytes', store(2 ** 37), ['error runner/requirement']],
  ['a store on ordinary pages', store('190GB', {}), []],
  [
    "SGLang's store",
    { recipe: { environment: { MC_STORE_USE_HUGEPAGE: '1', MOONCAKE_GLOBAL_SEGMENT_SIZE: '190gb' } } },
    ['error runner/requirement'],
  ],
  [
    'a store on a cluster that states no huge pages',
    { ...store('190GB'), files: { [RUNNERS]: SMALL_PROJECT[RUNNERS].replace('hugepages', 'disk') } },
    ['notice runner/requirement'],
  ],
])('%s', (_, options, findings) => {
  expect(found(options)).toEqual(findings);
});

test('only for agentic entries does a wrong GPU count give wrong figures per GPU', () => {
  const message = (scenario) => check({ scenario, recipe: { resources: { decode_nodes: 3 } } })[0].message.en;
  expect(message('agentic')).toContain('per-GPU figures would be 2× too high');
  expect(message([8192, 1024])).toMatch(/uses 32; results would be published under a topology that did not run$/);
});
