import { canonical } from '../../core/digest.ts';
import { definedFields, isMap, ownValue, type Value, type ValueMap } from '../../core/values.ts';
import { FIELDS, ROLE_FIELDS, SHARED_FIELDS, withResults } from '../../matrix/fields.ts';
import type { Settings } from '../../project/settings/settings.schema.ts';
import { numberOf } from '../rows/read.ts';

/** What a row measured, in one form for an artifact's rows and the API's. It leaves out image and hardware. */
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

/** A row of the API or of an older artifact, with our names and spellings. */
function normalised(row: ValueMap, { baseline }: Settings): ValueMap {
  const framework = wordOf(row.framework);
  const offloading = wordOf(row.offload_mode ?? row.kv_offloading);
  return definedFields({
    ...(isMap(row.metrics) && row.metrics),
    ...row,
    ...Object.fromEntries(ROLES.map((role) => [`${role}num_workers`, row[`${role}num_workers`] ?? 0])),
    infmax_model_prefix: row.infmax_model_prefix ?? row.model_prefix ?? row.model,
    framework: framework && (ownValue(baseline['framework-names'], framework) ?? framework),
    spec_decoding: row.spec_decoding ?? row.spec_method,
    kv_offloading: offloading && (['off', 'none'].includes(offloading) ? 'none' : 'dram'),
  });
}

/** Undefined for a row that doesn't say enough. */
export function pointKeyOf(given: ValueMap, settings: Settings): PointKey | undefined {
  const row = normalised(given, settings);
  const [roles, scenario, task, conc] = [rolesOf(row), scenarioOf(row), wordOf(row.task), numberOf(row.conc)];
  const names = [row.infmax_model_prefix, row.hw ?? row.hardware, row.framework, row.precision].map(wordOf);
  const degrees = roles.map((role) => numberOf(row[`${role}tp`]));
  if ([...names, ...degrees, conc, task ?? scenario].includes(undefined)) return undefined;

  const values = [
    ...withResults(SHARED_FIELDS).map((field) => ({
      field,
      word: (field.isOpen ? openWordOf : wordOf)(row[field.result]),
    })),
    ...roles.flatMap((role) =>
      withResults(ROLE_FIELDS).map((field) => {
        // Older rows state these once for both roles.
        const shared = field.baseline === 'same-if-stated' ? wordOf(row[field.result]) : undefined;
        return { field, word: wordOf(row[role + field.result]) ?? shared };
      }),
    ),
  ];
  const same = values.filter(({ field }) => field.baseline === 'same');
  const workload = task ?? [scenario, row.kv_offloading ?? 'none'];
  return {
    key: JSON.stringify([conc, workload, same.map(({ field, word }) => word ?? wordOf(field.usual))]),
    details: [scenario, ...values.filter(({ field }) => field.baseline === 'same-if-stated').map(({ word }) => word)],
  };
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
