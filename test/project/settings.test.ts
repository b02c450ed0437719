import { expect, test } from '@jest/globals';
import { configWith, repoWithConfigs, SETTINGS } from '../support/projects.ts';

const offloading = { tp: 8, 'conc-list': [4], 'kv-offloading': 'dram', 'kv-offload-backend': { name: 'store' } };

test.each([
  ['', { DURATION: '3600', TOTAL_CPU_DRAM_GB: '1677', RANDOM_RANGE_RATIO: '0.8' }],
  [
    '  random-range-ratio: 1\nrows: { agentic-seconds: 600, max-dram-mib: 1000000 }\n',
    { DURATION: '600', TOTAL_CPU_DRAM_GB: '838', RANDOM_RANGE_RATIO: '1' },
  ],
])('the duration, the cap on host memory and the range of prompt lengths are settings: %j', (more, variables) => {
  const repo = repoWithConfigs(
    { one: configWith('agentic', [offloading]) },
    { [SETTINGS]: `launch:\n  command: ['true']\n${more}` },
  );
  const { jobs } = repo.addEntry('one', 'no-evals: true').run(['run', '--dry-run', '--format', 'json']).json();
  expect(jobs[0].env).toMatchObject(variables);
});
