import { max, nice, ticks } from 'd3-array';
import type { ComparedPoint } from '../../baseline/compare.ts';
import type { Figures } from '../../baseline/figures.ts';
import { paretoFront, type Position } from '../../baseline/pareto.ts';
import { rounded, variantOf } from '../cells.ts';
import { inBoth } from '../messages.ts';
import { escaped, HTML, translated } from './markup.ts';
import { SERIES_COLOURS } from './style.ts';

const WIDTH = 900;
const HEIGHT = 340;
const PLOT = { left: 66, right: WIDTH - 28, top: 18, bottom: HEIGHT - 46 };
const LABEL_ROOM = { x: 26, y: 14 };

type Side = 'before' | 'after';
interface Dot extends Position {
  point: ComparedPoint;
  side: Side;
}
interface Axis {
  ticks: number[];
  at(value: number): number;
}

function dotOf(point: ComparedPoint, side: Side, { tpot, total }: Figures = {}): Dot[] {
  return tpot && total !== undefined && Number.isFinite(1 / tpot) ? [{ point, side, x: 1 / tpot, y: total }] : [];
}

/** From zero, so that a small change looks small. */
function axis(values: number[], from: number, to: number, count: number): Axis {
  const [, end] = nice(0, (max(values) || 1) * 1.04, count);
  return { ticks: ticks(0, end, count), at: (value) => Number((from + (value / end) * (to - from)).toFixed(1)) };
}

function tickText(value: number): string {
  if (value >= 1e6) return `${value / 1e6}M`;
  return value >= 1e3 ? `${value / 1e3}k` : String(value);
}

function frame(x: Axis, y: Axis): string[] {
  const { left, right, top, bottom } = PLOT;
  return [
    ...y.ticks.map(
      (tick) =>
        `<path class="grid" d="M${left} ${y.at(tick)}H${right}"/><text x="${left - 8}" y="${y.at(tick) + 4}" text-anchor="end">${tickText(tick)}</text>`,
    ),
    ...x.ticks.map(
      (tick) =>
        `<path class="grid" d="M${x.at(tick)} ${top}V${bottom}"/><text x="${x.at(tick)}" y="${bottom + 17}" text-anchor="middle">${tickText(tick)}</text>`,
    ),
    `<text class="axis" x="${(left + right) / 2}" y="${HEIGHT - 6}" text-anchor="middle">${translated((words) => words.interactivity, 'tspan')}</text>`,
    `<text class="axis" transform="translate(12 ${(top + bottom) / 2}) rotate(-90)" text-anchor="middle">${translated((words) => words.throughput, 'tspan')}</text>`,
  ];
}

/** Concurrency labels beside the dots, where there is room. Earlier dots have priority. */
function labels(dots: Dot[], x: Axis, y: Axis): string[] {
  const placed: Position[] = [];
  return dots.flatMap((dot) => {
    const at = { x: x.at(dot.x) + 7, y: y.at(dot.y) - 7 };
    if (placed.some((other) => Math.abs(other.x - at.x) < LABEL_ROOM.x && Math.abs(other.y - at.y) < LABEL_ROOM.y))
      return [];
    placed.push(at);
    return `<text class="label" x="${at.x.toFixed(1)}" y="${at.y.toFixed(1)}">${dot.point.conc}</text>`;
  });
}

const topologyOf = ({ point }: Dot): string => variantOf(point);

function legend(topologies: string[], hasBaseline: boolean): string {
  const key = (symbol: string, text: string): string =>
    `<li><svg viewBox="0 0 24 12" aria-hidden="true">${symbol}</svg>${text}</li>`;
  const dot = (classes: string): string => `<circle class="${classes}" cx="12" cy="6" r="4.5"/>`;
  const line = (side: Side): string => `<path class="front ${side}" d="M0 6H24"/>`;
  const sides: Side[] = hasBaseline ? ['after', 'before'] : ['after'];
  const sideName = (side: Side): string => translated((words) => words.side[side]);
  const keys = [
    ...topologies.map((name, index) => key(dot(`after s${index % SERIES_COLOURS.length}`), HTML.code(name))),
    ...sides.map((side) => key(line(side) + dot(side), sideName(side))),
  ];
  return `<ul class="legend">${keys.join('')}</ul>`;
}

/** Throughput against interactivity, for points of one scenario. Empty when none has both. */
export function paretoChart(points: ComparedPoint[]): string {
  const after = points.flatMap((point) => dotOf(point, 'after', point.figures));
  const before = points.flatMap((point) => dotOf(point, 'before', point.baseline?.figures));
  if (after.length === 0) return '';
  const dots = [...before, ...after];
  const [xs, ys] = [dots.map((dot) => dot.x), dots.map((dot) => dot.y)];
  const [x, y] = [axis(xs, PLOT.left, PLOT.right, 8), axis(ys, PLOT.bottom, PLOT.top, 5)];
  const through = (path: Dot[]): string => `M${path.map((dot) => `${x.at(dot.x)} ${y.at(dot.y)}`).join('L')}`;

  const topologies = [...new Set(dots.map(topologyOf))];
  const colour = (dot: Dot): string => `s${topologies.indexOf(topologyOf(dot)) % SERIES_COLOURS.length}`;
  const starts = new Map(before.map((dot) => [dot.point, dot]));
  const moves = after.flatMap((dot) => {
    const start = starts.get(dot.point);
    return start ? `<path class="move ${colour(dot)}" d="${through([start, dot])}"/>` : [];
  });
  const fronts = [before, after].map(paretoFront);
  const lines = fronts.flatMap((front) =>
    front[0] ? `<path class="front ${front[0].side}" d="${through(front)}"/>` : [],
  );
  const circles = dots.map((dot) => {
    const tip = `${inBoth((words) => words.side[dot.side])}: ${topologyOf(dot)} c${dot.point.conc}\n${rounded(dot.y)} tok/s/GPU, ${rounded(dot.x)} tok/s/user`;
    return `<circle class="${dot.side} ${colour(dot)}" cx="${x.at(dot.x)}" cy="${y.at(dot.y)}" r="4.5"><title>${escaped(tip)}</title></circle>`;
  });
  const shapes = [...frame(x, y), ...moves, ...lines, ...labels([...(fronts[1] ?? []), ...after], x, y), ...circles];
  return `<figure><svg class="chart" viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label="${inBoth((words) => words.throughput)}">${shapes.join('')}</svg>
<figcaption>${legend(topologies, before.length > 0)}<p>${translated((words) => words.chartKey)}</p></figcaption></figure>`;
}
