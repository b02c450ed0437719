import { hasKey, MOVED_ROOT, movedMasters, PYTHON_LAUNCHER } from './inferencex-launcher.ts';
import { INFERENCEX } from './inferencex.ts';
import type { Preset } from './preset.ts';

/** The result module wants the GPUs of workers that both prefill and decode under a name of their own. */
const PROCESS_RESULT = [
  '[ "$DECODE_GPUS" != 0 ] || export AGGREGATE_GPUS="$PREFILL_GPUS" PREFILL_GPUS=0 DISAGG=false',
  'exec "$INFERENCEX_RESULTS_PYTHON" -P -m infx.results.fixed_sequence',
].join('; ');

export const inferencexOctober: Preset = {
  matches: (tree) => movedMasters(tree).length > 0 && hasKey(tree, `${MOVED_ROOT}configs/runners.yaml`, 'clusters'),
  layers: [
    INFERENCEX,
    PYTHON_LAUNCHER,
    {
      rows: {
        'seq-lens': ['1k1k', '8k1k'],
        'plan-defaults': { 'require-power': ['single-node fixed', 'multi-node fixed'] },
      },
      evals: {
        'every-agentic-series': true,
        'drop-collisions': true,
        'trim-before-selecting': true,
        'trim-keeps-suite': false,
        'vendor-suites': {
          kimik3: { framework: 'kimi-vendor', suite: 'kimi_tool_call_schema_full' },
          minimaxm3: { framework: 'minimax-vendor', suite: 'minimax_m3_full' },
        },
      },
      results: {
        process: ['bash', '-c', PROCESS_RESULT],
        processing: {
          jobs: ['fixed'],
          script: 'infx/results/fixed_sequence.py',
          'if-present': true,
          'variable-files': { POWER_PRODUCER_SHA: 'power-producer-sha.txt' },
        },
      },
    },
  ],
};
