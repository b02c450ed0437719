import { expect, test } from '@jest/globals';
import { gpusIn } from '../../src/cluster/capacity/gres.ts';
import { parsePartition } from '../../src/cluster/capacity/partitions.ts';
import { judgeBySinfo } from '../../src/cluster/capacity/sinfo.ts';

test.each([
  ['gpu:8(S:0-1)', [{ count: 8 }]],
  [
    'gpu:h100:3(IDX:0,2-3),nic:2,gpu:a100:0(IDX:N/A)',
    [
      { type: 'h100', count: 3 },
      { type: 'a100', count: 0 },
    ],
  ],
  ['gpu:(null):2(IDX:0-1)', [{ type: '', count: 2 }]],
  ['gpu:h100', [{ type: 'h100', count: 1 }]],
  ['(null)', []],
])('the GPUs in %s', (gres, gpus) => expect(gpusIn(gres)).toEqual(gpus));

test.each([
  ['infinite', '1-infinite', { maxMinutes: Infinity, minNodes: 1, maxNodes: Infinity }],
  ['1-02:00:00', '2-1K', { maxMinutes: 1560, minNodes: 2, maxNodes: 1024 }],
  ['4:00:00', '3', { maxMinutes: 240, minNodes: 3, maxNodes: 3 }],
])('a partition with the limits %s and %s', (time, size, limits) =>
  expect(parsePartition(['main*', 'up', time, size])).toMatchObject({ name: 'main', isDefault: true, ...limits }),
);

test.each([
  ['', 'unknown', 'partition-missing'],
  ['n|idle|||p|down|infinite|1-infinite|', 'impossible', 'partition-not-up'],
  ['n|idle|||p|up|30:00|1-infinite|', 'impossible', 'partition-limit'],
  ['n|allocated|||p|up|infinite|1-infinite|', 'busy', undefined],
  ['not sinfo', 'unknown', undefined],
])('a verdict says whether the partition itself is the cause: %j', async (output, verdict, blocker) => {
  const demand = { id: 'c', source: 'sinfo', nodes: 1, minutes: 31, partition: 'p' };
  const judged = await judgeBySinfo({ nodes: async () => output }, demand, { 'threshold-percent': 80 });
  expect([judged.verdict, judged.blocker]).toEqual([verdict, blocker]);
});
