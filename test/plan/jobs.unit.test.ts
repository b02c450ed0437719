import { expect, test } from '@jest/globals';
import { planOfChange } from '../support/in-memory.ts';
import { configWith, MASTER, RECIPE, role, SETTINGS, SMALL_PROJECT, toYaml } from '../support/projects.ts';

const entry = (key, fields = {}) => ({ 'config-keys': [key], ...fields });
const names = ({ jobs }) => jobs.map(({ name }) => name);

test('a config that two entries name runs once', () => {
  const once = planOfChange({ entries: [entry('small-h100')] });
  expect(names(once)).toHaveLength(3);
  expect(names(planOfChange({ entries: [entry('small-h100'), entry('small-*')] }))).toEqual(names(once));
});

test('the canary is a benchmark job, although an eval job is smaller', () => {
  const { jobs, canary } = planOfChange({
    entries: [entry('small-h100', { 'evals-only': true }), entry('large-h100-disagg')],
  });
  expect(jobs).toContainEqual(expect.objectContaining({ kind: 'eval', nodes: 1 }));
  expect(jobs.find(({ id }) => id === canary)).toMatchObject({ kind: 'benchmark', nodes: 2 });
});

test('each job runs once: as the canary, or in a shard', () => {
  const { jobs, canary, shards } = planOfChange({ entries: [entry('*')] });
  expect([canary, ...shards.flatMap((shard) => shard.jobs)].sort()).toEqual(jobs.map(({ id }) => id).sort());
});

test('the least cost of a job ends at its time limit', () => {
  const base = { [SETTINGS]: 'jobs: { time-limit-minutes: 30 }\n' };
  const { cost } = planOfChange({ base, entries: [entry('large-h100-agentic', { 'no-evals': true })] });
  // Three jobs on 8 GPUs would each measure for an hour.
  expect(cost.total.gpuHours).toEqual({ floor: 12, ceiling: 12 });
});

test('eval-min-prefill-ep keeps the evals at that degree and above', () => {
  const entries = [1, 2, 4].map((ep) => ({ prefill: role({ ep }), decode: role(), 'conc-list': [16] }));
  const base = { [MASTER]: toYaml({ wide: configWith([8192, 1024], entries) }) };
  const { jobs } = planOfChange({ base, entries: [entry('wide', { 'eval-min-prefill-ep': 2 })] });
  expect(jobs.filter(({ kind }) => kind === 'eval').map(({ row }) => row.prefill.ep)).toEqual([2, 4]);
});

test('append-only is refused when the recipe of the old points changes in more than its concurrencies', () => {
  const appending = (setting) => {
    const head = {
      [MASTER]: SMALL_PROJECT[MASTER].replace('[8, 32]', '[8, 32, 48]'),
      [RECIPE]: SMALL_PROJECT[RECIPE].replace('8x32', '8x32x48') + setting,
    };
    return planOfChange({ head, entries: [entry('large-h100-disagg', { 'append-only': true })] });
  };
  expect(names(appending(''))).toEqual([expect.stringMatching(/ c48$/)]);
  expect(() => appending('backend: { max-num-seqs: 8 }\n')).toThrow('removes or alters points');
});
