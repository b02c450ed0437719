import Type, { type TNumber, type TObject, type TOptional, type TString } from 'typebox';
import { fields, mapOf, Name, nameList, section } from '../../core/schema/define.ts';
import { LatencyTarget } from '../configs/verdict.schema.ts';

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
  usual: { throughput?: number; latency?: number; p99?: number; score?: number } = {},
): TObject<Record<'throughput-percent' | 'latency-percent' | 'p99-percent' | 'score-points', TOptional<TNumber>>> =>
  section(
    {
      'throughput-percent': limit('A fall in output or total tokens/s/GPU', { default: usual.throughput }),
      'latency-percent': limit('A rise in mean TTFT or TPOT', { default: usual.latency }),
      'p99-percent': limit('A rise in p99 TTFT or TPOT', { default: usual.p99 }),
      'score-points': limit("A fall in an eval's score, in percentage points", { default: usual.score }),
    },
    description,
  );

export const THRESHOLD_NAMES = Object.keys(thresholds('').properties);

const Metric = fields({
  better: Type.Enum(['higher', 'lower'], { description: 'Its direction' }),
  field: Type.Optional(
    Type.With(Name, { description: "The result's field, with dots for nested ones; by default the metric's name" }),
  ),
  unit: Type.Optional(Type.With(Name, { description: 'Shown beside its name' })),
  jobs: Type.Enum(['benchmark', 'eval'], { default: 'benchmark', description: 'The jobs whose results have it' }),
  warn: limit('A point that is worse by more than this many percent is marked', { default: 10 }),
  fail: limit('A point that is worse by more than this many percent fails the sweep', {}),
});

export const BRANCH_NAME = '^(?!.*(\\.\\.|//|/\\.|\\.lock(/|$)))\\w([\\w./-]*\\w)?$';

export const resultFields = {
  viewer: address('The address of the results viewer, for unofficial-run links'),
  baseline: section(
    {
      source: Type.Enum(['none', 'runs', 'history', 'api'], {
        default: 'runs',
        description:
          "The baseline by default: the artifacts of the default branch's sweeps, the history, or the public API",
      }),
      api: address('The address of the public API, up to but without `/benchmarks`'),
      'model-names': mapOf(Name, "By model prefix: the API's display name"),
      'framework-names': mapOf(Name, "By framework: the API's name for it, where that differs"),
      warn: thresholds('A point that is worse by more than this is marked', {
        throughput: 5,
        latency: 10,
        p99: 25,
        score: 2,
      }),
      fail: thresholds('A point that is worse by more than this fails the sweep'),
      'unlikely-gain-percent': Type.Number({
        exclusiveMinimum: 0,
        default: 50,
        description: 'A point that is better by more than this is marked, since its result may be wrong',
      }),
      metrics: Type.Record(
        Type.String({ pattern: '^(?!((p99-)?(ttft|tpot)|output|total|score|constructor)$)[^\\s_][^\\x00-\\x1f]*$' }),
        Metric,
        {
          default: {},
          additionalProperties: false,
          description: 'By name: more figures to compare. The names output, total, ttft, tpot and score are taken',
        },
      ),
      'latency-target': Type.Optional(LatencyTarget),
    },
    'What results are compared with',
  ),
  history: section(
    {
      branch: Type.Optional(
        Type.String({
          pattern: BRANCH_NAME,
          description: 'The name of a data branch. The workflows add their sweeps only to this',
        }),
      ),
      folder: Type.With(Name, {
        default: '.sweepgate/history',
        description: 'Where it is if there is no `branch`: an absolute path, or one from the project root',
      }),
      runs: Type.Integer({
        minimum: 1,
        maximum: 100,
        default: 10,
        description: 'How many recent runs of a config a baseline and a trend have at most',
      }),
    },
    'Where results are kept for good',
  ),
  schedule: section(
    {
      configs: nameList('Keys or patterns of the configs that it sweeps'),
      cron: Type.String({
        pattern: '^[\\w*/,-]+( [\\w*/,-]+){4}$',
        default: '43 2 * * *',
        description: 'When, as five cron fields in UTC. `init` writes it into run-sweep.yml',
      }),
    },
    'The scheduled sweep of the default branch',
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
