import { definedFields, type Value, type ValueMap } from '../../core/values.ts';
import { fieldValue, fieldValues, withResults, WORKER_FIELDS, type Field } from '../../matrix/fields.ts';
import type { Row } from '../../matrix/row.schema.ts';
import { isAgentic, isMultiNode } from '../../matrix/row.ts';
import { roleGpus } from '../../project/configs/entries.ts';

/** How the viewer knows that one engine does both prefill and decode. */
export const NO_DECODE_ROLE = { decode_tp: 0, decode_ep: 0, decode_pp: 1, decode_dcp_size: 1, decode_pcp_size: 1 };

const resultValue = ({ asText }: Field, value: Value | undefined): Value | undefined =>
  asText ? JSON.stringify(value) : value;

/** A single-node row's worker, as if it were the role that `prefix` names. */
export function workerAsRole(row: Row, prefix: string): ValueMap {
  const fields = withResults(WORKER_FIELDS).map(
    (field) => [prefix + field.result, resultValue(field, fieldValue(row, field))] as const,
  );
  return definedFields(Object.fromEntries(fields));
}

/** The fields of a result row that say what was measured, by the viewer's names. */
export function identityOf(row: Row, conc: number): ValueMap {
  const identity: Partial<ValueMap> = {};
  for (const { field, value, role } of fieldValues(row))
    if (field.result !== false) identity[role ? `${role}_${field.result}` : field.result] = resultValue(field, value);
  const others = {
    disagg: 'disagg' in row && row.disagg,
    is_multinode: isMultiNode(row),
    ...(isAgentic(row) ? { scenario_type: row['scenario-type'] } : { isl: row.isl, osl: row.osl }),
    conc,
    recipe_fingerprint: row['recipe-fingerprint'],
    ...(isMultiNode(row) && {
      num_prefill_gpu: roleGpus(row.prefill),
      num_decode_gpu: roleGpus(row.decode),
      ...(row.decode['num-worker'] === 0 && NO_DECODE_ROLE),
    }),
  };
  return definedFields(Object.assign(identity, others));
}
