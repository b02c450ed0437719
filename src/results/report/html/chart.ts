import { max, nice, ticks } from 'd3-array';
import { variantOf, type ComparedPoint } from '../../baseline/compare.ts';
import type { Figures } from '../../baseline/metrics.ts';
import { paretoFront, type Position } from '../../baseline/pareto.ts';
import type { Series } from '../../baseline/series.ts';
import { rounded } from '../cells.ts';
import { inBoth } from '../messages.ts';
import { colourClass, dot, key, KEY_CENTRE, leftLabel, pathThrough, placed, stretched, type Percent } from './looks.ts';
import { escaped, HTML, translated } from './markup.ts';

/** In percent of a phone's chart. */
const LABEL_ROOM = { x: 8, y: 6 };

type Side = 'before' | 'after';
interface Dot extends Position {
  point: ComparedPoint;
  side: Side;
  series: number;
}

function dotsOf(all: Series[], side: Side, figuresOf: (point: ComparedPoint) => Figures | undefined): Dot[] {
  return all.flatMap(({ points }, series) =>
    points.flatMap((point) => {
      const { tpot, total } = figuresOf(point) ?? {};
      return tpot && total !== undefined && Number.isFinite(1 / tpot)
        ? { point, side, series, x: 1 / tpot, y: total }
        : [];
    }),
  );
}

/** From zero, so that a small change looks small. */
function axis(values: number[]): { end: number; ticks: number[] } {
  const [, end] = nice(0, (max(values) || 1) * 1.04, 5);
  return { end, ticks: ticks(0, end, 5) };
}

function tickText(value: number): string {
  if (value >= 1e6) return `${value / 1e6}M`;
  return value >= 1e3 ? `${value / 1e3}k` : String(value);
}

/** Concurrency labels beside the dots, where there is room. Earlier dots have priority. */
function labels(dots: Dot[], at: (position: Position) => Percent): string[] {
  const taken: Percent[] = [];
  return dots.flatMap((one) => {
    const place = at(one);
    if (taken.some(({ x, y }) => Math.abs(x - place.x) < LABEL_ROOM.x && Math.abs(y - place.y) < LABEL_ROOM.y))
      return [];
    taken.push(place);
    return `<text class="label" ${placed(place)} dx="7" dy="-7">${one.point.conc}</text>`;
  });
}

export const seriesKey = ({ points: [{ result, task }] }: Series, index: number): string =>
  key(dot(index, 'after', KEY_CENTRE)) + HTML.code([variantOf(result.job), task].filter(Boolean).join(' '));

function legend(series: Series[], sides: Side[]): string {
  const sideKey = (side: Side): string =>
    key(`<path class="front ${side}" d="M0 6H24"/>${dot(undefined, side, KEY_CENTRE)}`) +
    translated((words) => words.side[side]);
  return `<ul class="legend">${[...series.map(seriesKey), ...sides.map(sideKey)].map((item) => `<li>${item}</li>`).join('')}</ul>`;
}

/** Throughput against interactivity, for the series of one scenario. Empty when no point has both. */
export function paretoChart(series: Series[]): string {
  const after = dotsOf(series, 'after', ({ figures }) => figures);
  const before = dotsOf(series, 'before', ({ baseline }) => baseline?.figures);
  if (after.length === 0) return '';
  const dots = [...before, ...after];
  const [across, up] = [axis(dots.map(({ x }) => x)), axis(dots.map(({ y }) => y))];
  const at = ({ x, y }: Position): Percent => ({ x: (x / across.end) * 100, y: 100 - (y / up.end) * 100 });
  const line = (classes: string, ...positions: Position[]): string => pathThrough(classes, positions.map(at));

  const starts = new Map(before.map((start) => [start.point, start]));
  const fronts = [before, after].map(paretoFront);
  const paths = [
    ...up.ticks.map((y) => line('grid', { x: 0, y }, { x: across.end, y })),
    ...across.ticks.map((x) => line('grid', { x, y: 0 }, { x, y: up.end })),
    ...after.flatMap((end) =>
      starts.has(end.point) ? line(`move ${colourClass(end.series)}`, starts.get(end.point) ?? end, end) : [],
    ),
    ...fronts.flatMap((front) => (front[0] ? line(`front ${front[0].side}`, ...front) : [])),
  ];
  const shapes = [
    stretched(paths),
    ...up.ticks.map((y) => leftLabel(at({ x: 0, y }).y, tickText(y))),
    ...across.ticks.map((x) => `<text ${placed(at({ x, y: 0 }))} dy="16" text-anchor="middle">${tickText(x)}</text>`),
    ...labels([...(fronts[1] ?? []), ...after], at),
    ...dots.map((one) => {
      const tip = `${inBoth((words) => words.side[one.side])}: ${variantOf(one.point.result.job)} c${one.point.conc}\n${rounded(one.y)} tok/s/GPU, ${rounded(one.x)} tok/s/user`;
      return dot(one.series, one.side, placed(at(one)), `<title>${escaped(tip)}</title>`);
    }),
  ];
  return `<figure><p class="axis">${translated((words) => words.throughput)}</p>
<div class="plot"><svg class="chart" role="img" aria-label="${inBoth((words) => words.throughput)}">${shapes.join('')}</svg></div>
<p class="axis x">${translated((words) => words.interactivity)}</p>
<figcaption>${legend(series, before.length > 0 ? ['after', 'before'] : ['after'])}<p>${translated((words) => words.chartKey)}</p></figcaption></figure>`;
}
