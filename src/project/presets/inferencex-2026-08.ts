import { hasMastersAtRoot, INFERENCEX } from './inferencex.ts';
import type { Preset } from './preset.ts';

const SCRIPT = 'benchmarks/single_node/{scenario}/{model-prefix}_{precision}_{hardware}';

export const inferencexAugust: Preset = {
  matches: (tree) => hasMastersAtRoot(tree) && tree.stamp('perf-changelog.yaml') !== undefined,
  layers: [
    INFERENCEX,
    {
      paths: { scripts: { 'single-node': [`${SCRIPT}_{framework}{_mtp}.sh`, `${SCRIPT}{_mtp}.sh`] } },
      recipes: { 'may-be-external': true },
      rows: { 'node-count': false, 'eval-suite': false },
      launch: {
        command: ['bash', 'runners/launch_{runner}.sh'],
        env: { 'single-node': { SALLOC_EXCLUDE: 'b300-005,b300-006' } },
      },
      results: {
        'score-floors': { 'kimik2.5/gsm8k': 0.9 },
        process: ['python3', 'utils/process_result.py'],
        processing: {
          jobs: ['fixed'],
          'if-present': true,
          'variable-files': { POWER_PRODUCER_SHA: 'power-producer-sha.txt' },
        },
      },
      'pull-requests': { 'drafts-sweep': false },
    },
  ],
};
