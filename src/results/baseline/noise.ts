import { mean, sum } from 'd3-array';
import jStat from 'jstat';
import { cached } from '../../core/collections.ts';
import type { Figures, Metric } from './metrics.ts';

/** With fewer degrees of freedom, t is so large that a halved throughput would pass as noise. */
export const FEWEST_DEGREES = 3;

/** The sum of the squared distances of values from the means of their groups, and its degrees of freedom. */
export interface Scatter {
  squares: number;
  degrees: number;
}

export function scatterOf(groups: number[][]): Scatter {
  const squaresOf = (group: number[]): number => {
    const centre = mean(group) ?? 0;
    return sum(group, (value) => (value - centre) ** 2);
  };
  return { squares: sum(groups, squaresOf), degrees: sum(groups, ({ length }) => Math.max(0, length - 1)) };
}

/** By risk, and then by degrees of freedom. */
const quantiles = new Map<number, number[]>();

/** How many standard errors noise alone exceeds, in either direction, with the chance `risk`. */
export function criticalValue(risk: number, degrees: number): number {
  const counted = Math.max(degrees, FEWEST_DEGREES);
  return (cached(quantiles, risk, (): number[] => [])[counted] ??= -jStat.studentt.inv(risk / 2, counted));
}

/** A figure on the scale on which its noise adds: its logarithm, or a share as it is. Undefined where it has none. */
export function scaled(metric: Metric, value: number | undefined): number | undefined {
  if (value === undefined || metric.isShare) return value;
  return value > 0 ? Math.log(value) : undefined;
}

export const unscaled = (metric: Metric, level: number): number => (metric.isShare ? level : Math.exp(level));

/** A difference on that scale in percent, or for a share in percentage points. */
export const asChange = (metric: Metric, difference: number): number =>
  (metric.isShare ? difference : Math.expm1(difference)) * 100;

const valuesOf = (metric: Metric, samples: Figures[]): number[] =>
  samples.map((sample) => sample[metric.id]).filter((value) => value !== undefined);

/** A metric's values on that scale. Empty if one of them has no place on it. */
export function scaledValues(metric: Metric, samples: Figures[]): number[] {
  const values = valuesOf(metric, samples).map((value) => scaled(metric, value));
  return values.every((value) => value !== undefined) ? values : [];
}

/** Geometric means, or plain ones for shares and for figures that are not above zero. */
export function meanFigures(samples: Figures[], metrics: Metric[]): Figures {
  if (samples.length === 1) return samples[0] ?? {};
  const means: Figures = {};
  for (const metric of metrics) {
    const values = valuesOf(metric, samples);
    // The logarithm would turn 400 into 399.99999999999994.
    if (values.every((value) => value === values[0])) means[metric.id] = values[0];
    else if (metric.isShare || values.some((value) => value <= 0)) means[metric.id] = mean(values);
    else means[metric.id] = Math.exp(mean(values.map(Math.log)) ?? 0);
  }
  return means;
}
