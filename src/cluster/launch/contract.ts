import type { Row } from '../../matrix/row.schema.ts';
import { isAgentic, isMultiNode, lowestConcurrency } from '../../matrix/row.ts';
import type { Job, Policy } from '../../plan/plan.schema.ts';
import { workerGpus } from '../../project/configs/entries.ts';
import type { Role } from '../../project/configs/master.schema.ts';
import type { Variables } from '../../project/variables.ts';

type Values = Record<string, string | number | boolean | undefined>;

const json = (value: object | undefined): string | undefined => value && JSON.stringify(value);

function roleValues(prefix: string, role: Role): Values {
  const values = {
    NUM_WORKERS: role['num-worker'],
    TP: role.tp,
    PP_SIZE: role.pp,
    DCP_SIZE: role['dcp-size'],
    PCP_SIZE: role['pcp-size'],
    EP: role.ep,
    DP_ATTN: role['dp-attn'],
    HARDWARE: role.hardware,
  };
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [`${prefix}_${name}`, value]));
}

function topologyValues(row: Row): Values {
  if (isMultiNode(row)) {
    return {
      IS_MULTINODE: true,
      CONC_LIST: row.conc.join(' '),
      EVAL_CONC: row['eval-all-concs'] ? row.conc.join(' ') : row['eval-conc'],
      ...roleValues('PREFILL', row.prefill),
      ...roleValues('DECODE', row.decode),
    };
  }
  return {
    TP: row.tp,
    PP_SIZE: row.pp,
    DCP_SIZE: row['dcp-size'],
    PCP_SIZE: row['pcp-size'],
    EP_SIZE: row.ep,
    DP_ATTENTION: row['dp-attn'],
    GPU_COUNT: workerGpus(row),
  };
}

function scenarioValues(row: Row): Values {
  const [agentic, fixed] = isAgentic(row) ? [row, undefined] : [undefined, row];
  return {
    SCENARIO_TYPE: agentic ? 'agentic-coding' : 'fixed-seq-len',
    SCENARIO_SUBDIR: agentic ? 'agentic/' : 'fixed_seq_len/',
    IS_AGENTIC: agentic ? 1 : 0,
    ISL: fixed?.isl ?? 0,
    OSL: fixed?.osl ?? 0,
    MAX_MODEL_LEN: fixed?.['max-model-len'] ?? 0,
    DURATION: agentic?.duration,
    KV_OFFLOADING: agentic?.['kv-offloading'],
    KV_OFFLOAD_BACKEND: agentic?.['kv-offload-backend']?.name,
    KV_OFFLOAD_BACKEND_METADATA: json(agentic?.['kv-offload-backend']),
    TOTAL_CPU_DRAM_GB: agentic?.['total-cpu-dram-gb'],
  };
}

/** A job's row under the names that benchmark scripts read. What does not apply is empty, so `set -u` is safe. */
export function contractOf({ id, row }: Job, policy: Policy, runnerName: string): Variables {
  const values: Values = {
    RUNNER_NAME: runnerName,
    RUNNER_TYPE: row.runner,
    RESULT_FILENAME: id,
    EXP_NAME: row['exp-name'],
    RECIPE_FINGERPRINT: row['recipe-fingerprint'],
    IMAGE: row.image,
    MODEL: row.model,
    MODEL_PREFIX: row['model-prefix'],
    FRAMEWORK: row.framework,
    PRECISION: row.precision,
    SPEC_DECODING: row['spec-decoding'],
    DISAGG: 'disagg' in row && row.disagg,
    CONC: (isAgentic(row) ? row['eval-conc'] : undefined) ?? lowestConcurrency(row),
    ...scenarioValues(row),
    AIPERF_EXPERIMENTAL_FAST: policy.fast ? 1 : 0,
    KV_P2P_TRANSFER: row['kv-p2p-transfer'],
    ROUTER_METADATA: json(row.router),
    RUN_EVAL: row['run-eval'] ?? false,
    EVAL_ONLY: row['eval-only'] ?? false,
    EVAL_LIMIT: policy.evalLimit,
    EVAL_FRAMEWORK: row['eval-framework'],
    EVAL_SUITE: row['eval-suite'],
    ...topologyValues(row),
  };
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [name, String(value ?? '')]));
}

/** The `additional-settings` of both roles. Of two with one name, the later wins. */
export function additionalSettingsOf(row: Row): Variables {
  const items = isMultiNode(row) ? [row.prefill, row.decode].flatMap((role) => role['additional-settings'] ?? []) : [];
  return Object.fromEntries(items.map((item) => [item.slice(0, item.indexOf('=')), item.slice(item.indexOf('=') + 1)]));
}
