import { isMap, ownValue, valueAt, type Value, type ValueMap } from '../../core/values.ts';
import type { Settings } from '../../project/settings/settings.schema.ts';
import { numberOf } from '../rows/read.ts';

/** What a row measured, in one form for an artifact's rows and the API's. The image is no part of it. */
export interface PointKey {
  key: string;
  /** Must agree where both rows state them; the API and older artifacts leave them out. */
  details: Record<string, string | undefined>;
}

/** In lower case, and of `{ name, version }` the name. */
export function wordOf(value: Value | undefined): string | undefined {
  if (isMap(value)) return wordOf(value.name);
  return value === undefined || value === null || value === '' || Array.isArray(value)
    ? undefined
    : String(value).trim().toLowerCase();
}

const isTrue = (value: Value | undefined): boolean => wordOf(value) === 'true';

/** `cluster:H200-dgxc` is `h200`. */
export const hardwareOf = (label: string): string => label.slice(label.indexOf(':') + 1).replace(/-.*/s, '');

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

/** Undefined for a row that doesn't say enough. */
export function pointKeyOf(row: ValueMap, settings: Settings): PointKey | undefined {
  const [label, framework, task] = [row.hw ?? row.hardware, row.framework, row.task].map(wordOf);
  const roles = rolesOf(row);
  const scenario = scenarioOf(row);
  const offloading = wordOf(row.offload_mode ?? row.kv_offloading);
  const offloads = offloading === undefined ? undefined : String(offloading !== 'off' && offloading !== 'none');
  const needed = [
    wordOf(row.infmax_model_prefix ?? row.model_prefix ?? row.model),
    label && hardwareOf(label),
    framework && (ownValue(settings.baseline['framework-names'], framework) ?? framework),
    wordOf(row.precision),
    numberOf(row.conc),
    task === undefined ? scenario && [scenario, offloads ?? 'false'] : task,
    ...roles.map((role) => numberOf(row[`${role}tp`])),
  ];
  if (needed.includes(undefined)) return undefined;

  const topology = roles.map((role) => [
    numberOf(row[`${role}ep`]) ?? 1,
    isTrue(row[`${role}dp_attention`]),
    numberOf(row[`${role}num_workers`]) ?? 0,
  ]);
  const stated = (field: string): string | undefined => wordOf(row[field] ?? valueAt(row, 'metrics', field));
  const degrees = roles.flatMap((role, index) =>
    ['pp', 'dcp_size', 'pcp_size'].map((name): [string, string | undefined] => [
      `${index}${name}`,
      stated(role + name) ?? stated(name),
    ]),
  );
  return {
    key: JSON.stringify([needed, topology, wordOf(row.spec_decoding ?? row.spec_method) ?? 'none']),
    details: { ...Object.fromEntries(degrees), scenario, offloads, backend: stated('kv_offload_backend') },
  };
}

export function agrees(first: PointKey, second: PointKey): boolean {
  return Object.entries(first.details).every(
    ([name, value]) => value === undefined || (second.details[name] ?? value) === value,
  );
}
