import type { Bilingual } from '../../core/diagnostic.ts';
import { isMap, type Value } from '../../core/values.ts';
import type { Settings } from '../../project/settings/settings.schema.ts';
import { numberOf, textOf, UnusableFile, valueIn, type ResultFile } from '../rows/read.ts';
import { describedRow, type DescribedRow } from './match.ts';
import { metricsOf, samplesOf, type Figures } from './metrics.ts';

/** Where a baseline's row came from, as far as that is known. */
export interface Origin {
  /** A day, or a time in ISO form. */
  date?: string;
  image?: string;
  runUrl?: string;
  commit?: string;
}

export interface BaselineRow extends Origin {
  described: DescribedRow;
  conc: number;
  fingerprint?: string;
  /** One for each time that it was measured. */
  samples: Figures[];
  /** The position of its run or day in the reference. Only the first that has a point counts. */
  rank: number;
  /** Rows of one rank and different runs are samples of one point. In a history, run 0 is the newest. */
  run: number;
}

export interface BaselineRows {
  points: BaselineRow[];
  notes: Bilingual[];
}

export interface Baseline extends BaselineRows {
  /** The reference that selects these same rows again. */
  reference: string;
  /** Its runs are in order of time, so it may have steps. */
  isHistory?: boolean;
}

export const joined = (parts: BaselineRows[]): BaselineRows => ({
  points: parts.flatMap(({ points }) => points),
  notes: parts.flatMap(({ notes }) => notes),
});

/** Joins the runs or days of a reference. If several have a point, the first one is used. */
export const inOrder = (parts: BaselineRows[]): BaselineRows =>
  joined(parts.map(({ points, notes }, rank) => ({ points: points.map((point) => ({ ...point, rank })), notes })));

function baselineRow(row: Value, origin: Origin, run: number, settings: Settings): BaselineRow | undefined {
  if (!isMap(row)) return undefined;
  const [described, conc] = [describedRow(row, settings), numberOf(row.conc)];
  if (!described || conc === undefined) return undefined;
  const [date, runUrl] = [textOf(row.date) ?? origin.date, textOf(row.run_url) ?? origin.runUrl];
  const [fingerprint, samples] = [textOf(row.recipe_fingerprint), samplesOf(row, metricsOf(settings))];
  return { described, conc, fingerprint, samples, rank: 0, run, date, runUrl, image: textOf(row.image) };
}

/** The points in a list of rows, in the artifacts' form or the API's. */
export function readPoints(file: ResultFile, origin: Origin, settings: Settings, run = 0): BaselineRows {
  const [{ name }, rows] = [file, valueIn(file)];
  if (!Array.isArray(rows))
    throw new UnusableFile(name, { en: 'is not a list of result rows', zh: '不是由结果行组成的列表' });
  const read = rows.map((row) => baselineRow(row, origin, run, settings));
  const points = read.filter((point) => point !== undefined);
  if (points.length === rows.length) return { points, notes: [] };
  const [count, first] = [rows.length - points.length, read.indexOf(undefined) + 1];
  const fault = new UnusableFile(name, {
    en: `has rows without a point's identity: ${count} of ${rows.length}, starting with row ${first}`,
    zh: `的 ${rows.length} 行中有 ${count} 行缺少测点标识，首个为第 ${first} 行`,
  });
  if (points.length === 0) throw fault;
  return { points, notes: [fault.text] };
}
