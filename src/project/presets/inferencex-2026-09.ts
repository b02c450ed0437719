import { inferencexAugust } from './inferencex-2026-08.ts';
import { hasKey, movedMasters, PYTHON_LAUNCHER } from './inferencex-launcher.ts';
import { INFERENCEX } from './inferencex.ts';
import type { Preset } from './preset.ts';

export const inferencexSeptember: Preset = {
  matches(tree) {
    if (movedMasters(tree).length > 0) return true;
    if (!inferencexAugust.matches?.(tree)) return false;
    const hasLaunchScripts = tree.list('runners').some((file) => file.startsWith('runners/launch_'));
    return tree.list('infx').length > 0 || (!hasLaunchScripts && hasKey(tree, 'configs/runners.yaml', 'clusters'));
  },
  layers: [
    INFERENCEX,
    PYTHON_LAUNCHER,
    {
      evals: {
        'vendor-suites': {
          kimik3: { framework: 'kimi-vendor', suite: 'kimi_tool_call_schema' },
          minimaxm3: { framework: 'minimax-vendor', suite: 'minimax_m3_smoke' },
        },
      },
    },
  ],
};
