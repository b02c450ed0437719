import { expect, test } from '@jest/globals';
import { findingsOfChange, findingsOfFiles } from '../support/in-memory.ts';
import { CHANGELOG, MASTER, RECIPE, RUNNERS, SETTINGS, SMALL_PROJECT } from '../support/projects.ts';

const edited = (file, find, replacement) => ({ [file]: SMALL_PROJECT[file].replace(find, replacement) });
const inSmall = (find, replacement) =>
  findingsOfChange({ head: edited(MASTER, find, replacement), entries: [{ 'config-keys': ['small-h100'] }] });
const ofAll = (files) => findingsOfFiles({ ...SMALL_PROJECT, ...files });

test.each(['', ':latest', ':nightly', ':dev-cu13', ':latest-cu130', ':main-ubuntu2404'])(
  'the tag of engine%s moves',
  (tag) => {
    expect(inSmall('engine:v1', `engine${tag}`)).toEqual(['warning image/moving-tag']);
  },
);

test.each([
  ':v2',
  ':nightly-20260805',
  ':nightly-5e35a6f',
  ':1.3.0.dev1',
  ':devel',
  `:latest@sha256:${'a'.repeat(64)}`,
])('engine%s names one build', (tag) => expect(inSmall('engine:v1', `engine${tag}`)).toEqual([]));

test.each([
  ['precision: fp8', 'precision: FP8', ['warning config/spelling']],
  ['precision: fp8', "precision: 'fp_8'", ['warning config/spelling']],
  ['framework: vllm', 'framework: dynamo_vllm', ['warning config/spelling']],
  ['precision: fp8', 'precision: fp4', []],
  ['framework: vllm', 'framework: vllm2', []],
])('%s as %s gives %j', (find, replacement, findings) => {
  expect(inSmall(find, replacement)).toEqual(findings);
});

test('of two spellings, the rarer is reported', () => {
  expect(ofAll(edited(MASTER, 'fp8', 'FP8'))).toMatchObject([{ rule: 'config/spelling', config: 'small-h100' }]);
});

test.each([
  ['exclusiv: true', 'exclusive'],
  ['cpus_per_task: 8', 'cpus-per-task'],
  ['Gres: gpu', 'gres'],
  ['volumes: { a: { path: /a, readonly: true } }', 'read-only'],
  ['srt-slurm: { model-path: { a: /a } }', 'model-paths'],
  ['qos: high', undefined],
  ['env: { A: b }', undefined],
  ['volumes: { paths: { path: /a } }', undefined],
])('%s under slurm is taken for %s', (fields, meant) => {
  const hints = ofAll({ [RUNNERS]: `${SMALL_PROJECT[RUNNERS]}    slurm: { ${fields} }\n` }).map(({ hint }) => hint.en);
  expect(hints).toEqual(meant ? [`did you mean \`${meant}\`?`] : []);
});

test.each([
  ['A=1', 'A=1', []],
  ['A=1', 'B=2', []],
  ['A=1', 'A=2', ['config/setting-clash']],
])('%s on prefill and %s on decode give %j', (prefill, decode, rules) => {
  const master = SMALL_PROJECT[MASTER].replace('- CONFIG', `- ${prefill}\n                - CONFIG`).replace(
    'dp-attn: true',
    `dp-attn: true, additional-settings: [${decode}]`,
  );
  expect(ofAll({ [MASTER]: master }).map(({ rule }) => rule)).toEqual(rules);
});

test.each([
  ['a full-width space before a comment', edited(MASTER, 'acme/small', 'acme/small\u3000# 注释'), '\u3000'],
  ['a comma in a list', edited(MASTER, '[4, 16]', '[4，16]'), '，'],
  ['curly quotes in a recipe', edited(RECIPE, 'name: disagg', 'name: ‘disagg’'), '‘'],
  ["a cluster's variable", { [RUNNERS]: `${SMALL_PROJECT[RUNNERS]}    env: { A: b；c }\n` }, '；'],
  ['a launch command', { [SETTINGS]: 'launch: { command: [bash，launch] }\n' }, '，'],
])('%s is pointed at', (_, files, character) => {
  const [{ place }, ...others] = ofAll(files).filter(({ rule }) => rule === 'yaml/punctuation');
  expect([place.source[place.column - 1], others]).toEqual([character, []]);
});

test('comments, descriptions and messages may be Chinese', () => {
  const signature = "{ class: workload, contains: [x], summary: { en: Full., zh: '磁盘已满，请清理。' } }";
  const head = {
    ...edited(MASTER, 'acme/small', 'acme/small # 注释：“小模型”。'),
    [SETTINGS]: `triage: { signatures: { disk: ${signature} } }\n`,
  };
  expect(ofAll({ ...head, ...edited(CHANGELOG, 'Add the small model.', '新增“小模型”。') })).toEqual([]);
});

test.each([
  ['a colon', 'precision: fp8', 'precision：fp8', '：'],
  ['a colon with a space', '  model: acme/small\n', '  model： acme/small\n\n  # Next.\n', '：'],
  ['a comma between fields', 'tp: 4, conc', 'tp: 4，conc', '，'],
  ['a closing bracket', '[4, 16] }', '[4, 16】 }', '】'],
  ['a closing quote', 'acme/small', '"acme/small”', '”'],
])('%s is named as the cause of a syntax error', (_, find, replacement, character) => {
  const [{ rule, place, message }] = ofAll(edited(MASTER, find, replacement));
  expect([rule, place.source[place.column - 1], message.en]).toEqual([
    'yaml/syntax',
    character,
    expect.stringContaining(character),
  ]);
});

test('Chinese text near another syntax error is not blamed', () => {
  const [{ hint }] = ofAll(edited(MASTER, 'model: acme/small', 'model: 小，模型: a'));
  expect(hint.en).toContain('quote text');
});
