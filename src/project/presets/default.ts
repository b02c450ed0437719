import type { Preset } from './preset.ts';

export const defaultPreset: Preset = {
  layers: [
    {
      labels: {
        primary: {
          'sweep-enabled': { trim: true },
          'full-sweep-enabled': { canary: true },
          'non-canary-full-sweep-enabled': {},
          'full-sweep-fail-fast': { canary: true, 'fail-fast': true },
          'full-sweep-fail-fast-no-canary': { 'fail-fast': true },
        },
        modifiers: {
          'all-evals': { 'all-evals': true },
          'evals-only': { 'evals-only': true },
          'agentx-fast': { 'agentic-duration': 1200 },
          'no-changelog': { 'waives-changelog': true },
          'budget-approved': { 'approves-budget': true },
          'regression-accepted': { 'accepts-regression': true },
          'repeat-3': { repeats: 3 },
        },
      },
      results: { 'score-floors': { gsm8k: 0.9 } },
    },
  ],
};
