import { FIELD_TABLE, type FieldRow } from '#schemas/project/configs/fields.schema.ts';
import { canonical } from '../core/digest.ts';
import { valueAt, type Value, type ValueMap } from '../core/values.ts';
import type { Role } from '../project/configs/master.schema.ts';
import { defaultVariableOf } from '../project/variables.ts';
import type { Row } from './row.schema.ts';
import { isMultiNode } from './row.ts';

/** A row of the field table, with its defaults filled in. */
export interface Field extends Required<Omit<FieldRow, 'schema' | 'asText' | 'sparse' | 'isOpen' | 'usual'>> {
  name: string;
  /** The value that it has when a config leaves it out. */
  usual: Value | undefined;
  asText?: true;
  sparse?: true;
  isOpen?: true;
}

export const FIELDS = Object.entries<FieldRow>(FIELD_TABLE).map(([name, { schema, ...row }]): Field => {
  const result = name.replaceAll('-', '_');
  const { variable = defaultVariableOf(name) } = row;
  const usual = valueAt(schema as Value, 'default');
  return { name, usual, variable, roleVariable: variable, result, label: `${name}=`, baseline: 'same', ...row };
});

export const WORKER_FIELDS = FIELDS.filter(({ on }) => on.includes('worker'));
export const ROLE_FIELDS = FIELDS.filter(({ on }) => on.includes('worker') || on.includes('role'));
/** The fields that apply to all workers of a row. */
export const SHARED_FIELDS = FIELDS.filter((field) => !ROLE_FIELDS.includes(field));

export const fieldValue = (holder: object, { name }: Field): Value | undefined => (holder as ValueMap)[name];

/** Every field of a row with its value, if it has one. Those of a multi-node row's workers come once for each role. */
export function fieldValues(row: Row): { field: Field; value: Value | undefined; role?: 'prefill' | 'decode' }[] {
  const own = [...SHARED_FIELDS, ...(isMultiNode(row) ? [] : WORKER_FIELDS)];
  const ofRoles = isMultiNode(row) ? (['prefill', 'decode'] as const).map((role) => ({ role, holder: row[role] })) : [];
  return [
    ...own.map((field) => ({ field, value: fieldValue(row, field) })),
    ...ofRoles.flatMap(({ role, holder }) =>
      ROLE_FIELDS.map((field) => ({ field, value: fieldValue(holder, field), role })),
    ),
  ];
}

function labelsOf(holder: object, fields: Field[]): string[] {
  return fields.flatMap((field) => {
    const { label, usual } = field;
    const value = fieldValue(holder, field);
    if (label === false || value === undefined || value === usual) return [];
    const shown = valueAt(value, 'name') ?? value;
    return value === true ? label.replace(/=$/, '') : label + (typeof shown === 'object' ? canonical(shown) : shown);
  });
}

/** A row's topology in a few words: `tp8/ep8/dpa mtp`, or `1P tp4 + 2D tp8`. */
export function topologyName(row: Row): string {
  const nameOf = (worker: object): string => labelsOf(worker, ROLE_FIELDS).join('/');
  const roleName = (role: Role, mark: string): string => `${role['num-worker']}${mark} ${nameOf(role)}`;
  let workers: string;
  if (!isMultiNode(row)) workers = nameOf(row);
  else if (row.decode['num-worker'] === 0) workers = roleName(row.prefill, '×');
  else workers = `${roleName(row.prefill, 'P')} + ${roleName(row.decode, 'D')}`;
  return [workers, ...labelsOf(row, SHARED_FIELDS)].join(' ');
}

/** Of these fields, those that result rows have. */
export const withResults = (fields: Field[]): (Field & { result: string })[] =>
  fields.filter((field): field is Field & { result: string } => field.result !== false);
