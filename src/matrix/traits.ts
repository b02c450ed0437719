import { isMap, valueAt } from '../core/values.ts';
import type { NamedConfig } from '../project/configs/masters.ts';
import type { Config } from '../project/configs/master.schema.ts';
import { pairIn } from '../project/configs/params.ts';
import type { Variables } from '../project/variables.ts';
import { fieldValues } from './fields.ts';
import type { Row } from './row.schema.ts';
import { additionalSettingsOf } from './row.ts';

/** What a `reference` may name in a row, as text: its fields, such as `tp` or `decode.tp`, settings and parameters. */
export function traitsOf(row: Row): Map<string, string> {
  const fields = fieldValues(row).flatMap(({ field, value, role }) => {
    const shown = isMap(value) ? valueAt(value, 'name') : value;
    return field.result === false || field.isOpen
      ? []
      : [[role ? `${role}.${field.name}` : field.name, shown] as const];
  });
  const all = [...fields, ...Object.entries({ ...additionalSettingsOf(row), ...row.params })];
  return new Map(
    all.flatMap(([name, value]) => (typeof value === 'object' || value === undefined ? [] : [[name, String(value)]])),
  );
}

/** The points of `config` that have these values. */
export interface ReferencePoints {
  config: string;
  traits: Variables;
}

/** A text is a config's key, unless it is `name=value` words, as in a job's name. */
function traitsIn(reference: NonNullable<Config['reference']>): Variables | undefined {
  if (typeof reference !== 'string')
    return Object.fromEntries(Object.entries(reference).map(([name, value]) => [name, String(value)]));
  const pairs = reference.trim().split(/,?\s+/).map(pairIn);
  return pairs.every((pair) => pair !== undefined) ? Object.fromEntries(pairs) : undefined;
}

export function referenceOf({ key, config: { reference } }: NamedConfig): ReferencePoints | undefined {
  if (reference === undefined) return undefined;
  const traits = traitsIn(reference);
  return { config: traits || typeof reference !== 'string' ? key : reference, traits: traits ?? {} };
}

export function isReference(config: string, row: Row, reference: ReferencePoints): boolean {
  if (config !== reference.config) return false;
  const own = traitsOf(row);
  return Object.entries(reference.traits).every(([name, value]) => own.get(name) === value);
}

export const referenceName = ({ config, traits }: ReferencePoints): string =>
  Object.entries(traits)
    .map((pair) => pair.join('='))
    .join(' ') || config;
