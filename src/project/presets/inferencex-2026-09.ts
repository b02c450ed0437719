import { decode } from '../../core/encoding.ts';
import { inferencexAugust } from './inferencex-2026-08.ts';
import { hasInferencexMasters, INFERENCEX } from './inferencex.ts';
import type { Preset } from './preset.ts';

export const inferencexSeptember: Preset = {
  matches(tree) {
    if (hasInferencexMasters(tree, 'inferencex-e2e/')) return true;
    const hasClusters = /^clusters:/m.test(decode(tree.read('configs/runners.yaml') ?? new Uint8Array()));
    return inferencexAugust.matches?.(tree) === true && (tree.list('infx').length > 0 || hasClusters);
  },
  layers: [
    INFERENCEX,
    {
      paths: { roots: ['inferencex-e2e', '.'] },
      evals: {
        'vendor-suites': {
          kimik3: { framework: 'kimi-vendor', suite: 'kimi_tool_call_schema' },
          minimaxm3: { framework: 'minimax-vendor', suite: 'minimax_m3_smoke' },
        },
      },
      launch: { command: ['python', '-m', 'infx.launch', 'run'] },
      results: { 'score-floors': { 'bfcl_*': 0, 'kimi_tool_call_schema*': 0, 'minimax_m3_*': 0 } },
    },
  ],
};
