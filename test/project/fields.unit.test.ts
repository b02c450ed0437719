import { describe, expect, test } from '@jest/globals';
import { contractOf } from '../../src/cluster/launch/contract.ts';
import { FIELDS } from '../../src/matrix/fields.ts';
import { selectRows } from '../../src/matrix/select.ts';
import { planRows } from '../../src/plan/build.ts';
import { policyOf } from '../../src/plan/policy.ts';
import { FIELD_TABLE } from '../../src/project/configs/fields.schema.ts';
import { multiNodeValidator, singleNodeValidator } from '../../src/project/configs/master.schema.ts';
import { Project } from '../../src/project/project.ts';
import { presetSettings } from '../../src/project/settings/read.ts';
import { readPoints } from '../../src/results/baseline/baseline.ts';
import { matcherOf } from '../../src/results/baseline/match.ts';
import { identityOf } from '../../src/results/rows/identity.ts';
import { configWith, MASTER, memoryTree, role, RUNNERS, toYaml } from '../support/projects.ts';

const settings = presetSettings('default');
const facts = { 'gpus-per-node': 8, 'available-cpu-dram-mib': 2_000_000 };
const runners = { labels: { 'cluster:h100': ['a'], 'cluster:b200': ['b'] }, clusters: { h100: facts, b200: facts } };

/** Two values that a schema allows, so that a new row of the table is tested without a change here. */
function twoValues({ name }) {
  const { schema } = FIELD_TABLE[name];
  if (name === 'runner') return Object.keys(runners.labels);
  if (name === 'dwdp-size') return [1, 2];
  if (name === 'srt-revision') return ['a', 'b'].map((digit) => digit.repeat(40));
  if (name === 'params') return [{ name: 'fp8' }, { name: 'FP8' }];
  if (schema.enum) return schema.enum.slice(-2);
  if (schema.type === 'object') return ['first', 'second'].map((word) => ({ name: word, version: '1' }));
  return { boolean: [false, true], integer: [2, 4], number: [0.25, 0.5], string: ['first', 'second'] }[schema.type];
}

const PLACES = {
  config: ['config'],
  'fixed item': ['fixed item'],
  entry: ['single-node entry', 'multi-node entry'],
  'multi-node entry': ['multi-node entry'],
  'agentic entry': ['single-node entry', 'multi-node entry'],
  worker: ['single-node entry', 'prefill', 'decode'],
  role: ['prefill', 'decode'],
};

/** What a field needs beside it, on every worker or on a multi-node entry. */
const ON_WORKERS = {
  hardware: { hardware: 'usual' },
  'dwdp-size': { tp: 1 },
  'gpus-per-worker': { 'gpus-per-worker': 8 },
};
const ON_ENTRY = { 'cpu-power': { power: true } };

/** A config with a field set in one place, and whatever else that value needs to be valid. */
function configFor(name, place, value) {
  const set = (here) => (place === here ? { [name]: value } : {});
  if (place === 'fixed item') {
    const config = configWith([8192, 1024], [{ tp: 4, 'conc-list': [4] }], { runner: 'cluster:h100' });
    Object.assign(config.scenarios['fixed-seq-len'][0], set(place));
    return config;
  }
  const offloads = name === 'kv-offload-backend' || value === 'dram';
  const shared = { 'conc-list': [4], 'kv-offloading': offloads ? 'dram' : 'none' };
  if (offloads) shared['kv-offload-backend'] = { name: 'store' };
  const worker = (here) => role({ tp: 4, ...ON_WORKERS[name], ...set(here) });
  const entry =
    place === 'single-node entry'
      ? { tp: 4, ...shared, ...set(place) }
      : {
          ...shared,
          prefill: worker('prefill'),
          decode: worker('decode'),
          ...ON_ENTRY[name],
          ...set('multi-node entry'),
        };
  if (['pp', 'pcp-size'].includes(name) && entry.tp) entry.tp = 1;
  return configWith('agentic', [entry], { runner: 'cluster:h100', ...set('config') });
}

function jobOf(config) {
  const project = new Project(memoryTree({ [MASTER]: toYaml({ one: config }), [RUNNERS]: toYaml(runners) }), settings);
  const { jobs, policy } = planRows(selectRows(project, { noEvals: true }).rows, project, policyOf([], settings), null);
  const [job] = jobs;
  // Without the fingerprint, which the public API's rows lack and which would tell any two rows apart.
  const { recipe_fingerprint: _, ...identity } = identityOf(job.row, 4);
  return { name: job.name, variables: contractOf(job, policy, 'a'), identity };
}

/** The figure of the baseline's row that a job is compared with, where the rows have the figures 1, 2 and so on. */
function matched(job, ...earlier) {
  const rows = earlier.map(({ identity }, index) => ({ ...identity, tput_per_gpu: index + 1 }));
  const { points } = readPoints({ name: 'rows', read: () => Buffer.from(JSON.stringify(rows)) }, {}, settings);
  const match = matcherOf(points, settings)(job.identity);
  return Array.isArray(match) ? match[0].samples[0].total : match;
}

const cases = FIELDS.flatMap((field) =>
  [...new Set(field.on.flatMap((level) => PLACES[level]))].map((place) => ({ name: field.name, place, field })),
).filter(({ name, place, field }) => field.variable !== false && (name !== 'dwdp-size' || place === 'prefill'));

describe.each(cases)('$name on $place', ({ name, place, field }) => {
  const values = twoValues(field);
  const jobs = () => values.map((value) => jobOf(configFor(name, place, value)));
  const isRole = ['prefill', 'decode'].includes(place);

  test("reaches the job's variables", () => {
    const variable = isRole ? `${place.toUpperCase()}_${field.roleVariable}` : field.variable;
    if (field.isOpen)
      return expect(jobs().map(({ variables }) => variables[`${variable}NAME`])).toEqual(['fp8', 'FP8']);
    const texts = jobs().map(({ variables }) => variables[variable]);
    const isRequest = field.sparse && values[0] === false;
    expect(texts.map((text) => (text?.startsWith('{') ? JSON.parse(text) : text))).toEqual(
      isRequest ? [undefined, '1'] : values.map((value) => (typeof value === 'object' ? value : String(value))),
    );
  });

  if (field.result === false) {
    test('changes neither the result row nor the name', () => {
      const [first, second] = jobs();
      expect([second.identity, second.name]).toEqual([first.identity, first.name]);
    });
    return;
  }

  test('tells result rows apart, and job names if it has a label', () => {
    const [first, second] = jobs();
    const column = isRole ? `${place}_${field.result}` : field.result;
    expect(first.identity[column]).not.toEqual(second.identity[column]);
    if (field.label !== false) expect(first.name).not.toBe(second.name);
  });

  test('tells baselines apart, unless it is the image, whose effect a baseline shows', () => {
    const [first, second] = jobs();
    if (name === 'image') return expect(matched(second, first)).toBe(1);
    expect([matched(first, first, second), matched(second, first, second)]).toEqual([1, 2]);
    expect(matched(second, first)).toBe(field.baseline === 'preferred' ? 1 : 'absent');
  });
});

test('every other field of a config is one of those that give a row its points or its kind', () => {
  const namesIn = (schema) =>
    Object.entries((schema.items ?? schema).properties ?? {}).flatMap(([name, inner]) =>
      FIELDS.some((field) => field.name === name) ? [] : [name, ...namesIn(inner)],
    );
  const others = new Set([singleNodeValidator, multiNodeValidator].flatMap(({ schema }) => namesIn(schema)));
  const kind = ['multinode', 'disagg', 'scenarios', 'fixed-seq-len', 'agentic-coding', 'search-space'];
  const roles = ['prefill', 'decode', 'worker', 'num-nodes', 'additional-settings'];
  const points = ['isl', 'osl', 'conc-list', 'conc-start', 'conc-end', 'dram-utilization'];
  const video = ['video-generation', 'spec', 'set', 'gpus'];
  const ownFiles = ['files', 'patches', 'file', 'upstream', 'expires', 'target'];
  const verdicts = [
    'repeats',
    'thresholds',
    'warn',
    'fail',
    'latency-target',
    'ttft-ms',
    'tpot-ms',
    'p99-ttft-ms',
    'p99-tpot-ms',
  ];
  expect(others).toEqual(
    new Set([
      ...verdicts,
      ...ownFiles,
      ...kind,
      ...roles,
      ...points,
      ...video,
      'requires',
      'reference',
      'srt-recipe-dir',
    ]),
  );
});

test('sequence lengths reach the variables, and tell rows and baselines apart', () => {
  const lengths = [
    [1024, 1024],
    [8192, 1024],
    [1024, 8192],
  ];
  const jobs = lengths.map((pair) =>
    jobOf(configWith(pair, [{ tp: 4, 'conc-list': [4] }], { runner: 'cluster:h100' })),
  );
  expect(jobs.map(({ variables }) => [variables.ISL, variables.OSL].map(Number))).toEqual(lengths);
  expect(jobs.map((job) => matched(job, ...jobs))).toEqual([1, 2, 3]);
});
