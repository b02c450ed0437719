import { EVAL_FIELDS } from '#schemas/matrix/row.schema.ts';
import { range } from 'd3-array';
import { groupBy, without } from '../../core/collections.ts';
import { canonical } from '../../core/digest.ts';
import { isMap } from '../../core/values.ts';
import { isMultiNode } from '../../matrix/row.ts';
import { roleSettings } from '../../project/configs/entries.ts';
import type { Role } from '../../project/configs/master.schema.ts';
import { changedInputs } from '../inputs/compare.ts';
import type { Point } from './points.ts';

/** Comparing each point with each takes quadratic time, so more than this many are compared in batches, in order. */
const BATCH = 24;

interface Described {
  point: Point;
  fields: Map<string, string>;
}

function flatten(value: unknown, path: string, into: Map<string, string>): Map<string, string> {
  if (!isMap(value) || Object.keys(value).length === 0)
    return value === undefined ? into : into.set(path, canonical(value));
  for (const [key, inner] of Object.entries(value)) flatten(inner, path ? `${path}.${key}` : key, into);
  return into;
}

function described(point: Point): Described {
  const { row } = point.sourced;
  const byName = (role: Pick<Role, 'additional-settings'>): object => ({
    ...role,
    'additional-settings':
      role['additional-settings'] && Object.fromEntries(roleSettings(role).map(({ name, value }) => [name, value])),
  });
  const roles = isMultiNode(row) ? { prefill: byName(row.prefill), decode: byName(row.decode) } : byName(row);
  const fields = {
    ...without({ ...row, ...roles }, 'conc', 'exp-name', ...EVAL_FIELDS),
    recipe: point.recipe?.content,
  };
  return { point, fields: flatten(fields, '', new Map()) };
}

function differences(before: Described, after: Described): string[] {
  const names = new Set([...after.fields.keys(), ...before.fields.keys()]);
  const fields = [...names].filter((field) => before.fields.get(field) !== after.fields.get(field));
  return [...fields, ...changedInputs(before.point.own, after.point.own).map(({ name }) => name)];
}

function mostSimilar(olds: Point[], news: Point[]): string[][] {
  const [before, after] = [olds.map(described), news.map(described)];
  const candidates = before.flatMap((old) => after.map((now) => ({ old, now, fields: differences(old, now) })));
  const paired = new Set<object>();
  return candidates
    .sort((a, b) => a.fields.length - b.fields.length)
    .filter(({ old, now }) => !paired.has(old) && !paired.has(now) && paired.add(old).add(now))
    .map(({ fields }) => fields);
}

/** Pairs old and new points of equal scenario and concurrency, most similar first. Returns what differs in each. */
export function pairPoints(gone: Point[], fresh: Point[]): string[][] {
  const slot = ({ conc, sourced }: Point): string => `${conc} ${sourced.located.scenario}`;
  const bySlot = groupBy(gone, slot);
  return [...groupBy(fresh, slot)].flatMap(([key, news]) => {
    const olds = bySlot.get(key) ?? [];
    const starts = range(0, Math.min(olds.length, news.length), BATCH);
    return starts.flatMap((at) => mostSimilar(olds.slice(at, at + BATCH), news.slice(at, at + BATCH)));
  });
}
