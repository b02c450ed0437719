import { groupBy } from '../../core/collections.ts';
import type { Bilingual } from '../../core/diagnostic.ts';
import { inBothLanguages } from '../../core/wording.ts';
import { referenceName } from '../../matrix/traits.ts';
import { seriesName, type ComparedPoint } from '../baseline/compare.ts';
import { meanChange } from '../baseline/deltas.ts';
import { BUILT_IN } from '../baseline/metrics.ts';
import type { Pairings } from '../side-by-side.ts';
import { changeText, figureText, type View } from './cells.ts';
import { RESULT_WORDS } from './messages.ts';

const nameOf = ({ result: { job } }: ComparedPoint): string => `\`${job.reference && referenceName(job.reference)}\``;

/** The measured points of the configs of which some point could be compared with its reference. */
export function pairedPoints(pairings: Pairings): ComparedPoint[] {
  const measured = [...pairings.keys()].filter(({ row }) => row);
  const isPaired = (point: ComparedPoint): boolean => pairings.get(point)?.against !== 'no-reference';
  return [...groupBy(measured, ({ result }) => result.job.config).values()].filter((own) => own.some(isPaired)).flat();
}

export const referenceView = (pairings: Pairings): View => ({
  cell: (point, metric) =>
    `${figureText(metric, point.figures[metric.id])} (${changeText(metric, pairings.get(point)?.changes[metric.id])})`,
  gap(point) {
    const against = pairings.get(point)?.against;
    return typeof against === 'string' ? against : undefined;
  },
  title: (first) => inBothLanguages((language) => RESULT_WORDS[language].against(nameOf(first))),
});

/** A line for each series: how its total throughput differs from its reference's. */
export function referenceLines(pairings: Pairings): Bilingual[] {
  const series = groupBy(pairings.keys(), (point) => `${point.result.job.config} ${seriesName(point.result.job)}`);
  return [...series].flatMap(([name, points]) => {
    const changes = points.flatMap((point) => pairings.get(point)?.changes.total ?? []);
    if (changes.length === 0) return [];
    const change = changeText(BUILT_IN.total, meanChange(BUILT_IN.total, changes));
    return inBothLanguages((language) =>
      RESULT_WORDS[language].seriesAgainst(`\`${name}\``, change, nameOf(points[0]), changes.length),
    );
  });
}
