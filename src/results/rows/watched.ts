import { definedFields, ownValue, valueAt, type ValueMap } from '../../core/values.ts';
import type { Job } from '../../plan/plan.schema.ts';
import type { Settings } from '../../project/settings/settings.schema.ts';
import { numberOf } from './read.ts';

/** A result's field, by its name or a path with dots. A row has the `_ms` fields in seconds, without that ending. */
export function fieldIn(holder: ValueMap, field: string): number | undefined {
  const stated = numberOf(ownValue(holder, field) ?? valueAt(holder, ...field.split('.')));
  const seconds = field.endsWith('_ms') ? numberOf(ownValue(holder, field.slice(0, -'_ms'.length))) : undefined;
  return stated ?? (seconds === undefined ? undefined : seconds * 1000);
}

/** Adds the fields of `baseline.metrics` that the row lacks, from the first form of its result that has them. */
export function withWatched(row: ValueMap, forms: ValueMap[], { kind }: Job, { baseline }: Settings): ValueMap {
  const added = Object.entries(baseline.metrics).flatMap(([name, { field = name, jobs }]) =>
    jobs === kind && fieldIn(row, field) === undefined
      ? [[field, forms.map((form) => fieldIn(form, field)).find((value) => value !== undefined)] as const]
      : [],
  );
  return added.length > 0 ? { ...definedFields(Object.fromEntries(added)), ...row } : row;
}
