import { groupBy } from '../../core/collections.ts';
import type { Bilingual } from '../../core/diagnostic.ts';
import { canonical } from '../../core/digest.ts';
import { isMap, type Value, type ValueMap } from '../../core/values.ts';
import type { Settings } from '../../project/settings/settings.schema.ts';
import { UnusableFile, valueIn, type ResultFile } from '../rows/read.ts';
import { figuresOf, type Figures } from './figures.ts';
import { agrees, pointKeyOf, PREFERRED_FIELDS, wordOf, type PointKey } from './point-key.ts';

/** Where a baseline's row came from, as far as that is known. */
export interface Origin {
  /** A day, or a time in ISO form. */
  date?: string;
  image?: string;
  runUrl?: string;
}

export interface BaselinePoint extends Origin {
  pointKey: PointKey;
  figures: Figures;
  row: ValueMap;
  /** The position of its run or day in the reference. */
  rank: number;
}

export interface BaselineRows {
  points: BaselinePoint[];
  notes: Bilingual[];
}

export interface Baseline extends BaselineRows {
  /** The reference that selects these same rows again. */
  reference: string;
}

export const joined = (parts: BaselineRows[]): BaselineRows => ({
  points: parts.flatMap(({ points }) => points),
  notes: parts.flatMap(({ notes }) => notes),
});

/** Joins the runs or days of a reference. If several have a point, the first one is used. */
export const inOrder = (parts: BaselineRows[]): BaselineRows =>
  joined(parts.map(({ points, notes }, rank) => ({ points: points.map((point) => ({ ...point, rank })), notes })));

const textOf = (value: Value | undefined): string | undefined => (typeof value === 'string' ? value : undefined);

function pointOf(row: Value, origin: Origin, settings: Settings): BaselinePoint | undefined {
  if (!isMap(row)) return undefined;
  const [pointKey, figures] = [pointKeyOf(row, settings), figuresOf(row)];
  // A task such as a perplexity has a row without a score.
  const isComplete = row.score === null || Object.values(figures).some((figure) => figure !== undefined);
  if (!pointKey || !isComplete) return undefined;
  const [date, runUrl] = [textOf(row.date) ?? origin.date, textOf(row.run_url) ?? origin.runUrl];
  return { pointKey, figures, row, rank: 0, date, runUrl, image: textOf(row.image) };
}

/** The points in a list of rows, in the artifacts' form or the API's. */
export function readPoints(file: ResultFile, origin: Origin, settings: Settings): BaselineRows {
  const [{ name }, rows] = [file, valueIn(file)];
  if (!Array.isArray(rows))
    throw new UnusableFile(name, { en: 'is not a list of result rows', zh: '不是结果行的列表' });
  const read = rows.map((row) => pointOf(row, origin, settings));
  const points = read.filter((point) => point !== undefined);
  if (points.length === rows.length) return { points, notes: [] };
  const [count, first] = [rows.length - points.length, read.indexOf(undefined) + 1];
  const fault = new UnusableFile(name, {
    en: `has rows without a point's identity or figures: ${count} of ${rows.length}, starting with row ${first}`,
    zh: `的 ${rows.length} 行中有 ${count} 行缺少测点标识或数据，首个为第 ${first} 行`,
  });
  if (points.length === 0) throw fault;
  return { points, notes: [fault.text] };
}
const TIE_BREAKERS = ['recipe_fingerprint', 'hw'];

function preferring(fields: string[], identity: ValueMap, points: BaselinePoint[]): BaselinePoint[] {
  return fields.reduce((left, field) => {
    const alike = left.filter(({ row }) => wordOf(row[field]) === wordOf(identity[field]));
    return alike.length > 0 ? alike : left;
  }, points);
}

export type Match = BaselinePoint | 'absent' | 'ambiguous';

/** Looks up a point by the identity fields of its row. If rows of several dates match, the newest is used. */
export function matcherOf(points: BaselinePoint[], settings: Settings): (identity: ValueMap) => Match {
  const byKey = groupBy(points, ({ pointKey }) => pointKey.key);
  return (identity) => {
    const wanted = pointKeyOf(identity, settings);
    const agreeing = wanted ? (byKey.get(wanted.key) ?? []).filter(({ pointKey }) => agrees(wanted, pointKey)) : [];
    const rank = agreeing.reduce((lowest, point) => Math.min(lowest, point.rank), Infinity);
    const firstRanked = agreeing.filter((point) => point.rank === rank);
    const alike = preferring(PREFERRED_FIELDS, identity, firstRanked);
    const newest = alike.reduce((latest, { date = '' }) => (date > latest ? date : latest), '');
    const current = alike.filter(({ date = '' }) => date === newest);
    const [first, ...others] = preferring(TIE_BREAKERS, identity, current);
    if (!first) return 'absent';
    return others.every(({ figures }) => canonical(figures) === canonical(first.figures)) ? first : 'ambiguous';
  };
}
