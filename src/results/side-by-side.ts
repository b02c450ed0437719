// Compares a config's points with its `reference`, which is measured in the same sweep.
import { least } from 'd3-array';
import { cached, groupBy } from '../core/collections.ts';
import { scenarioName } from '../matrix/row.ts';
import { isReference, traitsOf } from '../matrix/traits.ts';
import type { Job } from '../plan/plan.schema.ts';
import type { ComparedPoint } from './baseline/compare.ts';
import { changeOf } from './baseline/deltas.ts';

export interface Pairing {
  /** The reference's point, or why there is none. */
  against: ComparedPoint | 'no-reference' | 'several-references';
  changes: Partial<Record<string, number>>;
}

/** By point, for those that have a reference and are no part of it. */
export type Pairings = Map<ComparedPoint, Pairing>;

const slotOf = ({ result: { job }, conc, task }: ComparedPoint, config = job.config): string =>
  JSON.stringify([config, job.kind, scenarioName(job.row), conc, task]);

/** Each point is paired with the reference's point of the same load that differs from it in the fewest traits. */
export function pairWithReferences(points: ComparedPoint[]): Pairings {
  const slots = groupBy(points, (point) => slotOf(point));
  const known = new Map<Job, Map<string, string>>();
  const traits = ({ result: { job } }: ComparedPoint): Map<string, string> =>
    cached(known, job, () => traitsOf(job.row));
  const pairings: Pairings = new Map();
  for (const point of points) {
    const { config, row, reference } = point.result.job;
    if (!reference || isReference(config, row, reference)) continue;
    const distance = (other: ComparedPoint): number => {
      const [own, theirs] = [traits(point), traits(other)];
      return [...new Set([...own.keys(), ...theirs.keys()])].filter((name) => own.get(name) !== theirs.get(name))
        .length;
    };
    const candidates = (slots.get(slotOf(point, reference.config)) ?? []).filter(({ result: { job } }) =>
      isReference(job.config, job.row, reference),
    );
    const nearest = least(candidates, distance);
    const isTied = nearest && candidates.some((other) => other !== nearest && distance(other) === distance(nearest));
    if (!nearest?.row || isTied) {
      pairings.set(point, { against: isTied ? 'several-references' : 'no-reference', changes: {} });
      continue;
    }
    const changes = point.metrics.map(
      (metric) => [metric.id, changeOf(metric, point.figures[metric.id], nearest.figures[metric.id])] as const,
    );
    pairings.set(point, { against: nearest, changes: Object.fromEntries(changes) });
  }
  return pairings;
}
