// Where a rule starts to object. rules.test.ts has a plain example of each.
import { expect, test } from '@jest/globals';
import { findingsOfChange } from '../support/in-memory.ts';
import { MASTER, RECIPE, RUNNERS, SETTINGS, SMALL_PROJECT, toYaml } from '../support/projects.ts';

const edited = (file, find, replacement) => ({ [file]: SMALL_PROJECT[file].replace(find, replacement) });
const naming = (key) => [{ 'config-keys': [key] }];

test.each([
  [24, []],
  [23.9, ['error plan/budget']],
])('24 GPU-hours against a budget of %d give %j', (budget, findings) => {
  const base = { [SETTINGS]: `cost: { budget-gpu-hours: ${budget} }\n` };
  expect(findingsOfChange({ base, entries: naming('large-h100-agentic') })).toEqual(findings);
});

test.each([
  [64, []],
  [65, ['error runner/requirement']],
])('requiring %d of the 64 that a cluster provides gives %j', (amount, findings) => {
  const head = edited(MASTER, '  runner: h100\n', `  runner: h100\n  requires: { hugepages-gib: ${amount} }\n`);
  expect(findingsOfChange({ head, entries: naming('small-h100') })).toEqual(findings);
});

test.each([
  [4, []],
  [8, ['error runner/hardware']],
])('tp %d on a label that reaches nodes of 8 and of 4 GPUs gives %j', (tp, findings) => {
  const runners = {
    labels: { h100: ['east_0', 'west_0'], 'cluster:h100-east': ['east_0'], 'cluster:h100-west': ['west_0'] },
    clusters: { 'h100-east': { 'gpus-per-node': 8 }, 'h100-west': { 'gpus-per-node': 4 } },
  };
  const head = edited(MASTER, 'tp: 4, conc-list: [4, 16]', `tp: ${tp}, conc-list: [4]`);
  expect(findingsOfChange({ base: { [RUNNERS]: toYaml(runners) }, head, entries: naming('small-h100') })).toEqual(
    findings,
  );
});

test('an old fault in a recipe does not excuse a new one of another rule in that recipe', () => {
  const base = edited(RECIPE, 'version: 1.2.0', 'version: 1.3.0');
  const head = { [RECIPE]: base[RECIPE].replace('engine:v2', 'engine:v9') };
  expect(findingsOfChange({ base, head, entries: naming('large-h100-disagg') })).toEqual([
    'error recipe/image',
    'warning recipe/router',
  ]);
});
