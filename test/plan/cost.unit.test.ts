import { expect, test } from '@jest/globals';
import { fullSweepPlan } from '../support/in-memory.ts';
import { configWith, MASTER, role, RUNNERS, SMALL_PROJECT, toYaml } from '../support/projects.ts';

const onNodes = (variable) => role({ tp: 2, 'additional-settings': [`${variable}=2`] });
const FOUR_NODES = { prefill: onNodes('PREFILL_NODES'), decode: onNodes('DECODE_NODES') };

test.each([
  ['four nodes of which the workers use four GPUs', FOUR_NODES, '', 4, 32],
  ['a part of a shared node', { tp: 2 }, '', 2, 2],
  ['a part of an exclusive node', { tp: 2 }, '    slurm: { exclusive: true }\n', 2, 8],
])('the ceiling for %s counts what the job holds for eight hours', (_, workers, facts, used, held) => {
  const configs = { a: configWith([1024, 1024], [{ ...workers, 'conc-list': [8] }]) };
  const { jobs, cost } = fullSweepPlan({ [MASTER]: toYaml(configs), [RUNNERS]: SMALL_PROJECT[RUNNERS] + facts });
  expect([jobs[0].gpus, cost.total.gpuHours.ceiling]).toEqual([used, held * 8]);
});
