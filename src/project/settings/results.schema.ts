import Type, { type TNumber, type TObject, type TOptional, type TString } from 'typebox';
import { fields, mapOf, Name, section } from '../../core/schema/define.ts';

const address = (description: string): TOptional<TString> =>
  Type.Optional(Type.String({ pattern: '^https?://[^\\s<>()]+$', description }));
const bilingual = (description: string): TObject<{ en: TString; zh: TString }> =>
  fields(
    { en: Type.With(Name, { description: 'In English' }), zh: Type.With(Name, { description: 'In Chinese' }) },
    { description },
  );

const Signature = fields({
  class: Type.Enum(['transient', 'blocking', 'workload'], { description: 'Only transient failures are retried' }),
  contains: Type.Array(Name, { minItems: 1, description: 'A log line with any of these texts matches, in any case' }),
  summary: bilingual('What went wrong'),
  step: Type.Optional(bilingual('What to do about it')),
});

const limit = (description: string, options: { default?: number }): TOptional<TNumber> =>
  Type.Optional(Type.Number({ minimum: 0, description, ...options }));
const thresholds = (
  description: string,
  usual: { throughput?: number; latency?: number; score?: number } = {},
): TObject<Record<'throughput-percent' | 'latency-percent' | 'score-points', TOptional<TNumber>>> =>
  section(
    {
      'throughput-percent': limit('A fall in output or total tokens/s/GPU', { default: usual.throughput }),
      'latency-percent': limit('A rise in TTFT or TPOT', { default: usual.latency }),
      'score-points': limit("A fall in an eval's score, in percentage points", { default: usual.score }),
    },
    description,
  );

export const resultFields = {
  viewer: address('The address of the results viewer, for unofficial-run links'),
  baseline: section(
    {
      source: Type.Enum(['none', 'runs', 'api'], {
        default: 'runs',
        description: "Where actions/report finds a baseline: the default branch's earlier sweeps, or the public API",
      }),
      api: address('The address of the public API, up to but without `/benchmarks`'),
      'model-names': mapOf(Name, "By model prefix: the API's display name"),
      'framework-names': mapOf(Name, "By framework: the API's name for it, where that differs"),
      warn: thresholds('A point that is worse by more than this is marked', { throughput: 5, latency: 10, score: 2 }),
      fail: thresholds('A point that is worse by more than this fails the sweep'),
    },
    'What results are compared with',
  ),
  triage: section(
    {
      signatures: mapOf(
        Signature,
        "By id: this site's causes, tried before the built-in ones. A built-in id is replaced",
      ),
    },
    'How failed jobs get a cause',
  ),
};
