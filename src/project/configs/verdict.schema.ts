// The fields that say how often a config is measured and how its figures are judged. They do not change its points.
import Type, { type Static, type TNumber, type TOptional } from 'typebox';
import { fields } from '../../core/schema/define.ts';

export const MOST_REPEATS = 20;
export const Repeats = Type.Integer({
  minimum: 1,
  maximum: MOST_REPEATS,
  description: 'How many times each benchmark job runs',
});

const milliseconds = (description: string): TOptional<TNumber> =>
  Type.Optional(Type.Number({ exclusiveMinimum: 0, description }));

export const LatencyTarget = fields(
  {
    'ttft-ms': milliseconds('The highest mean TTFT'),
    'tpot-ms': milliseconds('The highest mean TPOT'),
    'p99-ttft-ms': milliseconds('The highest p99 TTFT'),
    'p99-tpot-ms': milliseconds('The highest p99 TPOT'),
  },
  { description: 'The report gives each series its best throughput within these limits' },
);
export type LatencyTarget = Static<typeof LatencyTarget>;

const Limits = Type.Optional(
  Type.Record(
    Type.String(),
    Type.Unsafe<number | 'off'>({
      type: ['number', 'string'],
      minimum: 0,
      pattern: '^off$',
      description: 'A number without `%`, or `off`',
    }),
  ),
);

export const Thresholds = fields(
  { warn: Limits, fail: Limits },
  { description: 'By a key of the setting `baseline.warn` or `baseline.metrics`: what replaces its threshold' },
);
