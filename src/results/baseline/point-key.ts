import { canonical } from '../../core/digest.ts';
import { isMap, ownValue, type Value, type ValueMap } from '../../core/values.ts';
import { FIELDS, ROLE_FIELDS, SHARED_FIELDS, withResults, type Field } from '../../matrix/fields.ts';
import type { Settings } from '../../project/settings/settings.schema.ts';
import { numberOf } from '../rows/read.ts';

/** What a row measured, in one form for an artifact's rows and the API's. It leaves out image, hardware and concurrency. */
export interface PointKey {
  key: string;
  /** Must agree where both rows state them; the API and older artifacts leave them out. */
  details: (string | undefined)[];
}

/** The value as lower-case text. For `{ name, version }`, only the name. */
export function wordOf(value: Value | undefined): string | undefined {
  if (value === undefined || value === null || value === '') return undefined;
  if (typeof value !== 'object') return String(value).trim().toLowerCase();
  return isMap(value) && 'name' in value ? wordOf(value.name) : canonical(value);
}

/** A job gets `64` and `"64"` as the same text, but `fp8` and `FP8` as different ones. */
const openWordOf = (value: Value | undefined): string | undefined =>
  isMap(value) && Object.keys(value).length > 0
    ? canonical(
        Object.fromEntries(
          Object.entries(value).map(([name, own]) => [name, typeof own === 'string' ? own : canonical(own)]),
        ),
      )
    : undefined;

const ROLES = ['', 'prefill_', 'decode_'];

const isTrue = (value: Value | undefined): boolean => wordOf(value) === 'true';

/** The prefixes of the roles that are really there. The API repeats one role as both where there is only one. */
function rolesOf(row: ValueMap): string[] {
  if (!isTrue(row.is_multinode) && numberOf(row.tp) !== undefined) return [''];
  const decodes = (numberOf(row.decode_num_workers) ?? 0) > 0 && numberOf(row.num_decode_gpu) !== 0;
  const repeats = isMap(row.metrics) && !isTrue(row.disagg);
  return decodes && !repeats ? ['prefill_', 'decode_'] : ['prefill_'];
}

function scenarioOf(row: ValueMap): string | undefined {
  if (wordOf(row.benchmark_type ?? row.scenario_type)?.startsWith('agentic')) return 'agentic';
  const [isl, osl] = [numberOf(row.isl), numberOf(row.osl)];
  if (isl === undefined || osl === undefined) return undefined;
  return isl === 0 ? 'agentic' : `${isl}/${osl}`;
}

/** For the fields that the API or older artifacts name or spell in another way. */
const READERS: Partial<Record<string, (row: ValueMap, settings: Settings) => Value | undefined>> = {
  infmax_model_prefix: (row) => row.infmax_model_prefix ?? row.model_prefix ?? row.model,
  framework(row, { baseline }) {
    const framework = wordOf(row.framework);
    return framework && (ownValue(baseline['framework-names'], framework) ?? framework);
  },
  spec_decoding: (row) => row.spec_decoding ?? row.spec_method,
  kv_offloading(row) {
    const offloading = wordOf(row.offload_mode ?? row.kv_offloading);
    return offloading && (offloading === 'off' || offloading === 'none' ? 'none' : 'dram');
  },
  num_workers: (row) => row.num_workers ?? 0,
  prefill_num_workers: (row) => row.prefill_num_workers ?? 0,
  decode_num_workers: (row) => row.decode_num_workers ?? 0,
};

/** The fields that make the key or the details, each with its name in a row. */
const keyFields = (fields: Field[], role = ''): (Field & { result: string; column: string })[] =>
  withResults(fields)
    .filter(({ baseline }) => baseline === 'same' || baseline === 'same-if-stated')
    .map((field) => ({ ...field, column: role + field.result }));

const SHARED_KEY_FIELDS = keyFields(SHARED_FIELDS);
const ROLE_KEY_FIELDS = new Map(ROLES.map((role) => [role, keyFields(ROLE_FIELDS, role)]));

/** Undefined for a row that doesn't say enough. */
export function pointKeyOf(given: ValueMap, settings: Settings): PointKey | undefined {
  const row = isMap(given.metrics) ? { ...given.metrics, ...given } : given;
  const read = (name: string): Value | undefined => (READERS[name] ? READERS[name](row, settings) : row[name]);
  const [roles, scenario, task] = [rolesOf(row), scenarioOf(row), wordOf(row.task)];
  const names = [read('infmax_model_prefix'), row.hw ?? row.hardware, row.framework, row.precision].map(wordOf);
  const degrees = roles.map((role) => numberOf(row[`${role}tp`]));
  if ([...names, ...degrees, task ?? scenario].includes(undefined)) return undefined;

  const key: unknown[] = [task ?? [scenario, read('kv_offloading') ?? 'none']];
  const details = [scenario];
  for (const field of SHARED_KEY_FIELDS.concat(...roles.map((role) => ROLE_KEY_FIELDS.get(role) ?? []))) {
    const word = (field.isOpen ? openWordOf : wordOf)(read(field.column));
    if (field.baseline === 'same') key.push(word ?? wordOf(field.usual));
    // Older rows state these once for both roles.
    else details.push(word ?? wordOf(read(field.result)));
  }
  return { key: JSON.stringify(key), details };
}

/** If several rows match a point, those that also agree in these fields are preferred. */
export const PREFERRED_FIELDS = withResults(FIELDS)
  .filter(({ baseline }) => baseline === 'preferred')
  .flatMap((field) =>
    ROLE_FIELDS.includes(field) ? [`prefill_${field.result}`, `decode_${field.result}`] : field.result,
  );

export function agrees(first: PointKey, second: PointKey): boolean {
  return first.details.every((value, index) => value === undefined || (second.details[index] ?? value) === value);
}
