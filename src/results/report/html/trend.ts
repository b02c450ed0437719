import { extent } from 'd3-array';
import { BUILT_IN } from '../../baseline/metrics.ts';
import { unscaled } from '../../baseline/noise.ts';
import type { Series } from '../../baseline/series.ts';
import { levelsOf } from '../../baseline/steps.ts';
import { figureText, heading, isEval } from '../cells.ts';
import { colourClass, dot, leftLabel, pathThrough, placed, stretched, type Percent } from './looks.ts';
import { escaped, HTML, translated } from './markup.ts';

/** The axis spans at least this much on the scale of the levels, so that noise looks small. */
const SMALLEST_SPAN = 0.2;

/** A series' mean in each run of the history and in this sweep, in its marked metric if it has one. */
export function trendChart({ timeline, points, level, worst }: Series, index: number): string {
  if (!timeline?.runs.length) return '';
  const usual = isEval(points[0]) ? BUILT_IN.score : BUILT_IN.total;
  const metric = worst && level !== 'fine' ? worst.metric : usual;
  const now = new Map(points.map(({ figures }, position) => [position, figures]));
  const levels = levelsOf([...timeline.runs.map(({ figures }) => figures), now], metric);
  const [lowest, highest] = extent(levels, (value) => value);
  if (lowest === undefined || highest === undefined) return '';
  const margin = Math.max(0, SMALLEST_SPAN - (highest - lowest)) / 2;
  const [bottom, top] = [lowest - margin, highest + margin];
  const xOf = (run: number): number => (run / timeline.runs.length) * 100;
  const places = levels.map((value, run): Percent | undefined =>
    value === undefined ? undefined : { x: xOf(run), y: ((top - value) / (top - bottom)) * 100 },
  );
  const steps = [...timeline.steps].sort((a, b) => a - b);
  const paths = [
    ...[0, 100].map((y) =>
      pathThrough(
        'grid',
        [0, 100].map((x) => ({ x, y })),
      ),
    ),
    ...steps.map((run) =>
      pathThrough(
        'step',
        [0, 100].map((y) => ({ x: xOf(run), y })),
      ),
    ),
    pathThrough(
      `timeline ${colourClass(index)}`,
      places.filter((place) => place !== undefined),
    ),
  ];
  const label = (y: number, value: number): string => leftLabel(y, figureText(metric, unscaled(metric, value)));
  const last = places.at(-1);
  const stepped = steps.map((run) => {
    const { commit, date = '' } = timeline.runs[run]?.origin ?? {};
    return `${commit ? HTML.code(commit.slice(0, 7)) : ''} ${escaped(date.slice(0, 10))}`;
  });
  const caption = translated((words, language) =>
    [
      escaped(words.trend(heading(metric, language), timeline.runs.length)),
      stepped.length > 0 && words.stepAt + words.colon + stepped.join(words.comma),
    ]
      .filter(Boolean)
      .join(' · '),
  );
  const shapes = [stretched(paths), label(0, top), label(100, bottom), last ? dot(index, 'after', placed(last)) : ''];
  return `<figure class="trend"><div class="plot"><svg class="plotted" aria-hidden="true">${shapes.join('')}</svg></div><figcaption>${caption}</figcaption></figure>`;
}
