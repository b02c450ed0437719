/** Okabe and Ito's colours, which colour-blind readers can distinguish, without the yellow and the black. */
export const COLOURS = ['#0072b2', '#e69f00', '#009e73', '#cc79a7', '#d55e00', '#56b4e9'];

/** Around the origin. Five shapes and six colours repeat only after 30 series. */
const SHAPES: [element: string, attributes: string][] = [
  ['circle', 'r="4.5"'],
  ['path', 'd="M-4-4h8v8h-8z"'],
  ['path', 'd="M0-6L5.5 4H-5.5z"'],
  ['path', 'd="M0-6L6 0 0 6-6 0z"'],
  ['path', 'd="M0 6L5.5-4H-5.5z"'],
];

export const colourClass = (series: number): string => `s${series % COLOURS.length}`;

/** The dot of the series at this position of its chart, placed by attributes such as `x="5%" y="9%"`. */
export function dot(series: number | undefined, side: 'before' | 'after', place: string, content = ''): string {
  const [element, attributes] = SHAPES[(series ?? 0) % SHAPES.length] ?? [];
  const colour = series === undefined ? '' : ` ${colourClass(series)}`;
  return `<svg ${place}><${element} class="dot ${side}${colour}" ${attributes}>${content}</${element}></svg>`;
}

export const KEY_CENTRE = 'x="12" y="6"';

/** A symbol in a line of text. */
export const key = (symbol: string): string => `<svg class="key" aria-hidden="true">${symbol}</svg>`;

/** Charts have places in percent, so that they fit any width while their text keeps its size. */
export type Percent = { x: number; y: number };

export const placed = ({ x, y }: Percent): string => `x="${x.toFixed(1)}%" y="${y.toFixed(1)}%"`;

export const pathThrough = (classes: string, places: Percent[]): string =>
  `<path class="${classes}" d="M${places.map(({ x, y }) => `${x.toFixed(1)} ${y.toFixed(1)}`).join('L')}"/>`;

/** A path has no percent, so paths go into a layer of 100 by 100 that is stretched. */
export const stretched = (paths: string[]): string =>
  `<svg viewBox="0 0 100 100" preserveAspectRatio="none">${paths.join('')}</svg>`;

export const leftLabel = (y: number, text: string): string =>
  `<text ${placed({ x: 0, y })} dx="-6" dy="4" text-anchor="end">${text}</text>`;
