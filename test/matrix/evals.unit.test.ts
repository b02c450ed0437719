// The eval policy of InferenceX's presets from October on.
import { describe, expect, test } from '@jest/globals';
import { fragmentFiles } from '../support/fragments.ts';
import { matrixRows, rowsOfFiles } from '../support/in-memory.ts';
import { configWith, MASTER, role, SETTINGS, toYaml } from '../support/projects.ts';

const evalsIn = (rows) =>
  rows
    .filter((row) => row['run-eval'])
    .map((row) => [row['exp-name'], row['eval-suite'], row['eval-only'] && 'only'].filter(Boolean).join(' '));
const evals = (configs, selection, preset = 'inferencex-2026-10') =>
  evalsIn(matrixRows({ [MASTER]: toYaml(configs), [SETTINGS]: `preset: ${preset}` }, selection));

const single = (fields = {}) => ({ tp: 8, 'kv-offloading': 'none', 'conc-list': [2, 8], ...fields });
const multi = (list, workers) => ({ 'conc-list': list, prefill: role(), decode: role({ 'num-worker': workers }) });
const agentic = (entries, fields = {}) => configWith('agentic', entries, fields);

test('each single-node series gets its highest concurrency, without a flag', () => {
  const a = agentic([
    single(),
    single({ tp: 4, 'conc-list': [4] }),
    single({ 'dp-attn': true, ep: 8, 'conc-list': [1] }),
  ]);
  const b = agentic([single({ 'conc-list': [16] })], { image: 'acme/engine:v2' });
  expect(evals({ a, b })).toEqual(['m_tp8_conc8_kvnone', 'm_tp8_conc1_kvnone', 'm_tp8_conc16_kvnone']);
  expect(evals({ a, b }, {}, 'inferencex-2026-08')).toEqual([]);
  expect(evals({ a, b }, { noEvals: true })).toEqual([]);
});

test('a multi-node series gets a pick for each topology from 16 on, else one at its highest concurrency', () => {
  expect(evals({ a: agentic([multi([16, 32], 1), multi([64], 2), multi([8], 3)]) })).toEqual([
    'm_p1x8_d1x8_conc32',
    'm_p1x8_d2x8_conc64',
  ]);
  expect(evals({ a: agentic([multi([2, 8], 1), multi([8], 2)]) })).toEqual(['m_p1x8_d1x8_conc8']);
});

describe('a vendor model', () => {
  const SUITE = 'kimi_tool_call_schema_full';
  const configs = { a: agentic([single()], { 'model-prefix': 'kimik3' }) };
  const [low, high] = [2, 8].map((conc) => `kimik3_tp8_conc${conc}_kvnone`);

  test('has its suite on every row, and a copy of the pick for the default suite', () => {
    expect(evals(configs)).toEqual([`${low} ${SUITE}`, `${high} ${SUITE}`, `${high} only`]);
  });

  test('has both suites on every row with --all-evals', () => {
    expect(evals(configs, { allEvals: true })).toEqual(
      [low, high].flatMap((name) => [`${name} ${SUITE} only`, `${name} only`]),
    );
  });

  test('is known by its whole prefix', () => {
    expect(evals({ a: agentic([single()], { 'model-prefix': 'kimik3.1' }) })).toEqual(['kimik3.1_tp8_conc8_kvnone']);
  });
});

test('of evals that the viewer files alike, the one without offloading stays', () => {
  const offloading = single({ 'kv-offloading': 'dram', 'kv-offload-backend': { name: 'store' } });
  const configs = { a: agentic([offloading], { image: 'acme/engine:v2' }), b: agentic([single()]) };
  expect(evals(configs)).toEqual(['m_tp8_conc8_kvnone']);
  expect(evals(configs, { allEvals: true })).toEqual(['m_tp8_conc2_kvnone only', 'm_tp8_conc8_kvnone only']);
});

test('from November, variants with other variables for the engine are a series of their own', () => {
  const picks = (values) => {
    const files = fragmentFiles((project) => {
      Object.assign(project, { agentic: true, many: undefined });
      project.singleRecipe.zip_override_conc.roles.agg.env = { FAST_PATH: values };
    });
    return evalsIn(rowsOfFiles(files));
  };
  expect(picks(['1', '1'])).toEqual(['m_tp4_conc16_kvnone']);
  expect(picks(['0', '1'])).toEqual(['m_tp4_conc4_kvnone', 'm_tp4_conc16_kvnone']);
});

test.each(['default', 'inferencex-2026-08', 'inferencex-2026-09', 'inferencex-2026-10', 'inferencex-2026-11'])(
  '--smoke gives an agentic config its eval under %s',
  (preset) => {
    expect(evals({ a: agentic([single()]) }, { smoke: true }, preset)).toEqual(['m_tp8_conc8_kvnone only']);
  },
);
