import { inferencexOctober } from './inferencex-2026-10.ts';
import { hasKey, movedMasters } from './inferencex-launcher.ts';
import type { Preset } from './preset.ts';

const MULTI_NODE = ['multi-node fixed', 'multi-node agentic'];

export const inferencexNovember: Preset = {
  matches: (tree) => movedMasters(tree).some((file) => hasKey(tree, file, 'srt-recipe-dir')),
  layers: [
    ...inferencexOctober.layers,
    {
      recipes: { 'fragments-only': true },
      rows: {
        'plan-defaults': {
          'require-power': [...MULTI_NODE, 'single-node agentic'],
          power: MULTI_NODE,
          'dwdp-size': MULTI_NODE,
          'decode-cpu-dram-gb': ['multi-node agentic'],
        },
      },
      evals: { 'by-engine-environment': true, 'trim-keeps-suite': true },
      labels: {
        primary: { 'sweep-enabled': null, 'full-sweep-fail-fast-no-canary': null },
        // `sweep-enabled` starts no sweep, but is still the way to ask for a trimmed one.
        modifiers: { 'sweep-enabled': { trim: true }, 'evals-last': { 'evals-last': true } },
      },
      launch: {
        env: {
          'single-node': { GPU_MONITOR_INTERVAL: null, GPU_METRICS_CSV: null, TOTAL_CPU_DRAM_GB: null },
          'multi-node': { POWER: '0', PREFILL_DWDP_SIZE: '1', TOTAL_CPU_DRAM_GB: null },
        },
        'derived-env': { NODE_COUNT: 'nodes' },
      },
      results: { artifacts: { job_event: { files: ['job_event.json'] } } },
      'pull-requests': { 'sweep-on-merge': false },
    },
  ],
};
