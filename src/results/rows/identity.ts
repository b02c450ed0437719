import type { Value, ValueMap } from '../../core/values.ts';
import type { Row } from '../../matrix/row.schema.ts';
import { isAgentic, isMultiNode } from '../../matrix/row.ts';
import { roleGpus } from '../../project/configs/entries.ts';
import type { Role } from '../../project/configs/master.schema.ts';

export function definedFields(fields: Record<string, Value | undefined>): ValueMap {
  return Object.fromEntries(Object.entries(fields).filter((field): field is [string, Value] => field[1] !== undefined));
}

export function workerFields(worker: Omit<Role, 'num-worker'>, prefix = ''): ValueMap {
  return {
    [`${prefix}tp`]: worker.tp,
    [`${prefix}pp`]: worker.pp,
    [`${prefix}dcp_size`]: worker['dcp-size'],
    [`${prefix}pcp_size`]: worker['pcp-size'],
    [`${prefix}ep`]: worker.ep,
    [`${prefix}dp_attention`]: String(worker['dp-attn']),
  };
}

const roleFields = (name: string, role: Role): Record<string, Value | undefined> => ({
  ...workerFields(role, `${name}_`),
  [`${name}_num_workers`]: role['num-worker'],
  [`num_${name}_gpu`]: roleGpus(role),
  [`${name}_hw`]: role.hardware,
});

/** How the viewer knows that one engine does both prefill and decode. */
export const NO_DECODE_ROLE = { decode_tp: 0, decode_ep: 0, decode_pp: 1, decode_dcp_size: 1, decode_pcp_size: 1 };

/** The fields of a result row that say what was measured, by the viewer's names. */
export function identityOf(row: Row, conc: number): ValueMap {
  return definedFields({
    hw: row.runner,
    model: row.model,
    infmax_model_prefix: row['model-prefix'],
    image: row.image,
    framework: row.framework,
    precision: row.precision,
    spec_decoding: row['spec-decoding'],
    disagg: 'disagg' in row && row.disagg,
    is_multinode: isMultiNode(row),
    ...(isAgentic(row)
      ? {
          scenario_type: row['scenario-type'],
          kv_offloading: row['kv-offloading'],
          kv_offload_backend: row['kv-offload-backend'],
        }
      : { isl: row.isl, osl: row.osl }),
    conc,
    recipe_fingerprint: row['recipe-fingerprint'],
    router: row.router,
    kv_p2p_transfer: row['kv-p2p-transfer'],
    ...(isMultiNode(row)
      ? {
          ...roleFields('prefill', row.prefill),
          ...roleFields('decode', row.decode),
          ...(row.decode['num-worker'] === 0 && NO_DECODE_ROLE),
        }
      : workerFields(row)),
  });
}
