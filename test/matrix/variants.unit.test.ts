import { describe, expect, test } from '@jest/globals';
import { asOctober, fragmentFiles, MULTI_RECIPE, SINGLE_RECIPE, block } from '../support/fragments.ts';
import { findingsOfFiles, fullSweepPlan } from '../support/in-memory.ts';

const found = (change) =>
  findingsOfFiles(fragmentFiles(change)).map(({ rule, message, hint, place }) => ({
    rule,
    file: place.file,
    text: `${message.en} ${hint?.en}`,
  }));
const finding = (rule, words, more = {}) => ({ rule, text: expect.stringContaining(words), ...more });
const variants = (change) =>
  fullSweepPlan(fragmentFiles(change))
    .jobs.filter(({ config, kind }) => config === 'one' && kind === 'benchmark')
    .map(({ recipe }) => recipe.selector);

/** The single-node config with another engine, these flags, and these fields in its entry. */
const running = (framework, engine, args, entry) => (project) => {
  project.one.framework = framework;
  project.singleRecipe.base.engine = engine;
  project.singleRecipe.base.roles.agg.args = args;
  Object.assign(project.single, entry);
};

test('the project that these tests start from is sound, in both formats', () => {
  expect([found(), found(asOctober)]).toEqual([[], []]);
});

describe('a single-node point', () => {
  test('finds its variant by its concurrency', () => {
    expect(variants()).toEqual(['zip_override_conc[0]', 'zip_override_conc[1]']);
  });

  test('finds its variant by its offloading and memory', () => {
    const selected = variants((project) => {
      Object.assign(project, { agentic: true, item: { 'dram-utilization': 0.5 }, many: undefined });
      const point = { ...project.single, 'conc-list': [4] };
      project.single = [{ ...point, 'kv-offloading': 'dram', 'kv-offload-backend': { name: 'store' } }, point];
      project.singleRecipe.zip_override_conc = {
        benchmark: { env: { KV_OFFLOADING: ['none', 'dram', 'dram'], TOTAL_CPU_DRAM_GB: [0, 100, 524] } },
      };
    });
    expect(selected).toEqual(['zip_override_conc[2]', 'zip_override_conc[0]']);
  });

  const DEP = { ep: 4, 'dp-attn': true };
  const MTP = { 'spec-decoding': 'mtp' };
  describe.each([
    ['sglang', 'sglang', { 'tensor-parallel-size': 4, 'ep-size': 4 }, { ep: 4 }],
    [
      'sglang',
      'sglang',
      { 'tensor-parallel-size': 4, 'data-parallel-size': 4, 'enable-dp-attention': true },
      { 'dp-attn': true },
    ],
    ['sglang', { type: 'sglang' }, { 'tensor-parallel-size': 4, 'dcp-size': 2 }, { 'dcp-size': 2 }],
    [
      'sglang',
      'sglang',
      { 'tensor-parallel-size': 4, 'speculative-algorithm': 'EAGLE' },
      { 'spec-decoding': 'draft_model' },
    ],
    ['vllm', 'vllm', { 'tensor-parallel-size': 1, 'data-parallel-size': 4, 'enable-expert-parallel': true }, DEP],
    ['vllm', 'vllm', { 'tensor-parallel-size': 4, 'speculative-config': '{"method":"mtp"}' }, MTP],
    ['trt', 'trtllm', { tensor_parallel_size: 4, moe_expert_parallel_size: 4, enable_attention_dp: true }, DEP],
    ['atom', 'atom', { method: 'mtp' }, MTP],
  ])('of %s, in a recipe for %j with %j', (framework, engine, args, entry) => {
    test(`matches with ${JSON.stringify(entry)}`, () => {
      expect(found(running(framework, engine, args, entry))).toEqual([]);
    });

    test('does not match without that', () => {
      expect(found(running(framework, engine, args, {}))).toMatchObject([finding('recipe/variant', 'no variant')]);
    });
  });

  test('of an unknown engine is not held to flags', () => {
    expect(found(running('other', 'other', { width: 2 }, { ep: 4 }))).toEqual([]);
  });

  test.each([
    ['a new concurrency', ({ single }) => single['conc-list'].push(64), '`benchmark.env.CONC` is `4` there, and `64`'],
    ['another engine', ({ one }) => (one.framework = 'vllm'), '`engine` is `sglang` there'],
    ['two workers', ({ singleRecipe }) => (singleRecipe.base.roles.agg.workers = 2), '`roles.agg.workers` is `2`'],
    [
      'the agentic client',
      ({ singleRecipe }) => (singleRecipe.base.benchmark = { command: 'srt_agentic.sh' }),
      '`scenario`',
    ],
    ['variants that overlap', ({ singleRecipe }) => (singleRecipe.override_any = { name: 'any' }), '2 variants match'],
  ])('with %s has no single variant, and is not planned', (_, change, words) => {
    expect(found(change)).toMatchObject([finding('recipe/variant', words)]);
    expect(() => variants(change)).toThrow();
  });

  test.each([
    [({ one }) => (one.model = 'acme/other'), 'recipe/variant', '`model.path` is `hf:acme/m`'],
    [({ one }) => (one.precision = 'fp4'), 'recipe/variant', '`model.precision`'],
    [(project) => (project.item = { isl: 1024 }), 'recipe/variant', '`benchmark.env.ISL` is `8192`'],
    [({ one }) => (one.image = 'example.com/engine:v2'), 'recipe/image', 'engine:v2'],
  ])("agrees with its whole recipe's labels: %#", (change, rule, words) => {
    expect(found((project) => [asOctober, change].forEach((each) => each(project)))).toMatchObject([
      finding(rule, words),
    ]);
  });
});

describe('a reference', () => {
  const multi = (reference) => (project) => (project.multi['srt-recipe'] = reference);
  test.each([
    ['many.yaml:override_wid', 'recipe/missing', 'override_wide'],
    ['mny.yaml:base', 'recipe/missing', 'm/many.yaml'],
    ['../m/many.yaml', 'config/schema', 'shortest form'],
    ['many.yaml:wide', 'config/schema', 'the selector `wide`'],
    [undefined, 'config/schema', '`srt-recipe` is required'],
  ])('%s gives %s', (reference, rule, words) => {
    expect(found(multi(reference))).toMatchObject([finding(rule, words)]);
  });

  test('without a selector means the only override, never the base', () => {
    expect(found(multi('many.yaml'))).toEqual([]);
    const two = (project) => {
      multi('many.yaml')(project);
      project.multiRecipe.override_other = { name: 'other' };
    };
    expect(found(two)).toMatchObject([finding('recipe/variant', 'stands for 2 variants')]);
  });

  test.each([
    [({ multi }) => (multi.prefill['additional-settings'] = ['CONFIG_FILE=a.yaml']), '`CONFIG_FILE` can'],
    [({ multi }) => multi['conc-list'].push(8), 'listed twice'],
    [({ multi }) => (multi['cpu-power'] = true), 'needs `power: true`'],
    [({ multi }) => (multi.prefill['dwdp-size'] = 2), '`tp` must be 1'],
    [({ multi }) => (multi.decode['dwdp-size'] = 2), 'only a `prefill` role'],
    [({ multi }) => (multi.decode['gpus-per-worker'] = 8), '`gpus-per-worker` is required'],
    [(project) => (project.item = { 'require-power': true }), 'only a multi-node config'],
  ])('is refused beside what the launcher refuses: %#', (change, words) => {
    expect(found(change)).toMatchObject([finding('config/schema', words)]);
  });
});

describe('a fragment', () => {
  test.each([
    ['model.container', { model: { container: 'example.com#engine:v1' } }],
    ['telemetry.enabled', { telemetry: { enabled: false } }],
    ['benchmark.concurrencies', { benchmark: { concurrencies: [8, 32] } }],
    ['benchmark.env.CONC_LIST', { benchmark: { env: { CONC_LIST: '8 32' } } }],
    ['benchmark.env.DECODE_TP', { benchmark: { env: { DECODE_TP: '8' } } }],
  ])('may not set %s, even to the right value', (key, values) => {
    expect(found(({ multiRecipe }) => Object.assign(multiRecipe.override_wide, values))).toMatchObject([
      finding('recipe/fragment', `\`${key}\``, { file: MULTI_RECIPE }),
    ]);
  });

  test('may name its concurrency in a variant, but not in its base', () => {
    expect(found(({ singleRecipe }) => (singleRecipe.base.benchmark = { env: { CONC: '4' } }))).toMatchObject([
      finding('recipe/fragment', 'CONC', { file: SINGLE_RECIPE }),
    ]);
  });

  test('needs its shared block, and a fault there is shown there', () => {
    const file = block('fixed-sequence-multi');
    expect(found(({ files }) => (files[file] = undefined))).toMatchObject([finding('recipe/missing', file)]);
    const fabric = { environment: { NCCL_IB_HCA: '@fabric.rdma-devices' } };
    expect(found(({ files }) => (files[file] = fabric))).toMatchObject([finding('runner/fabric', '`east`', { file })]);
  });

  test('is held to its GPUs where `schema` stands beside `base`', () => {
    expect(found(({ multi }) => (multi.decode['num-worker'] = 1))).toMatchObject([
      finding('recipe/gpus', 'counts 16 GPUs, but its recipe uses 24'),
    ]);
  });

  test('may be smaller for evals, with a warning', () => {
    const files = fragmentFiles(({ multi }) => (multi['eval-srt-recipe'] = 'many.yaml:base'));
    expect(findingsOfFiles(files)).toMatchObject([
      { rule: 'recipe/gpus', severity: 'warning', message: { en: expect.stringContaining('its eval recipe uses 16') } },
    ]);
  });

  test("is in its row's fingerprint, with its shared block and without its concurrency", () => {
    const fingerprints = (change) =>
      fullSweepPlan(fragmentFiles(change)).jobs.flatMap(
        ({ config, row }) => (config === 'one' && row['recipe-fingerprint']) || [],
      );
    const plain = ({ singleRecipe }) => delete singleRecipe.zip_override_conc.roles;
    const [first, second] = fingerprints(plain);
    expect(second).toBe(first);
    expect(new Set([first, ...fingerprints()]).size).toBe(3);
    const slower = (project) => {
      plain(project);
      project.files[block('fixed-sequence-single')] = { benchmark: { type: 'custom', command: 'bash other.sh' } };
    };
    expect(fingerprints(slower)).not.toContain(first);
  });
});
