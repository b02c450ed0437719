import { fieldValues } from '../../matrix/fields.ts';
import type { Row } from '../../matrix/row.schema.ts';
import { isAgentic, isMultiNode, lowestConcurrency } from '../../matrix/row.ts';
import type { Job, Policy } from '../../plan/plan.schema.ts';
import { workerGpus } from '../../project/configs/entries.ts';
import { asVariable } from '../../project/configs/params.ts';
import type { Variables } from '../../project/variables.ts';
import type { Params } from '../../project/configs/own-engine.schema.ts';

type Values = Record<string, string | number | boolean | undefined>;

function tableValues(row: Row): Values {
  const present = fieldValues(row).filter(({ field, value }) => !field.sparse || value !== undefined);
  const variables = present.flatMap(({ field, value, role }): [string, Values[string]][] => {
    if (field.variable === false) return [];
    const name = role ? `${role.toUpperCase()}_${field.roleVariable}` : field.variable;
    if (field.isOpen) return Object.entries(value as Params).map(([key, own]) => [name + asVariable(key), own]);
    return [[name, typeof value === 'object' ? JSON.stringify(value) : field.sparse && value === true ? 1 : value]];
  });
  return Object.fromEntries(variables);
}

function nodeValues(row: Row): Values {
  if (!isMultiNode(row)) return { GPU_COUNT: workerGpus(row) };
  const all = row.conc.join(' ');
  return { IS_MULTINODE: true, CONC_LIST: all, EVAL_CONC: row['eval-all-concs'] ? all : row['eval-conc'] };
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
    KV_OFFLOAD_BACKEND: agentic?.['kv-offload-backend']?.name,
    TOTAL_CPU_DRAM_GB: agentic?.['total-cpu-dram-gb'],
    ...(agentic?.['decode-cpu-dram-gb'] !== undefined && { DECODE_CPU_DRAM_GB: agentic['decode-cpu-dram-gb'] }),
  };
}

/** A job's row under the names that benchmark scripts read. What does not apply is empty, so `set -u` is safe. */
export function contractOf({ id, row }: Job, policy: Policy, runnerName: string): Variables {
  const values: Values = {
    RUNNER_NAME: runnerName,
    RESULT_FILENAME: id,
    EXP_NAME: row['exp-name'],
    RECIPE_FINGERPRINT: row['recipe-fingerprint'],
    ...tableValues(row),
    DISAGG: 'disagg' in row && row.disagg,
    CONC: (isAgentic(row) ? row['eval-conc'] : undefined) ?? lowestConcurrency(row),
    ...scenarioValues(row),
    AIPERF_EXPERIMENTAL_FAST: policy.fast ? 1 : 0,
    RUN_EVAL: row['run-eval'] ?? false,
    EVAL_ONLY: row['eval-only'] ?? false,
    EVAL_LIMIT: policy.evalLimit,
    EVAL_FRAMEWORK: row['eval-framework'],
    EVAL_SUITE: row['eval-suite'],
    ...nodeValues(row),
  };
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [name, String(value ?? '')]));
}
