import { workerGpus } from '../../config/entries.ts';
import type { Value, ValueMap } from '../../document/values.ts';
import type { Row } from '../../matrix/row.schema.ts';
import { isAgentic, isMultiNode } from '../../matrix/row.ts';
import type { Job } from '../../plan/plan.schema.ts';
import { agenticCountsShape, agenticShape, servingCountsShape, servingShape } from './formats.schema.ts';
import { identityOf } from './identity.ts';
import { held, numberOf, Unusable } from './read.ts';

/** JSON can be parsed at depths at which it can't be written, and one such row would cost the sweep all the others. */
const DEEPEST_ROW = 100;

const FIXED_SUFFIX = /_conc(\d+)_gpus_(\d+)(?:_ctx_(\d+)_gen_(\d+))?\.json$/;
const AGENTIC_SUFFIX = /^_conc(\d+)\.json$/;

/** The concurrency that a file holds, by its name. Undefined for a file that is not one of the job's results. */
export function concurrencyOfFile({ id, row }: Job, name: string): number | undefined {
  if (!isMultiNode(row)) return name === `${id}.json` ? row.conc : undefined;
  if (!name.startsWith(`${id}_`)) return undefined;
  return numberOf((isAgentic(row) ? AGENTIC_SUFFIX : FIXED_SUFFIX).exec(name.slice(id.length))?.[1]);
}

export function expectedFile({ id, row }: Job, conc: number): string {
  if (!isMultiNode(row)) return `${id}.json`;
  return isAgentic(row) ? `${id}_conc${conc}.json` : `${id}_*_conc${conc}_gpus_*.json`;
}

export function requestCounts(row: Row, name: string, result: ValueMap): { sent: number; succeeded: number } {
  if (isAgentic(row)) {
    const counts = held(name, result, agenticCountsShape);
    return { sent: counts.num_requests_total, succeeded: counts.num_requests_successful };
  }
  const counts = held(name, result, servingCountsShape);
  return { sent: counts.num_prompts, succeeded: counts.completed };
}

function gpusOf(row: Row, name: string): { all: number; prefill: number; decode: number } {
  if (!isMultiNode(row)) return { all: workerGpus(row), prefill: workerGpus(row), decode: 0 };
  const [all = 0, prefill = all, decode = 0] = (FIXED_SUFFIX.exec(name) ?? []).slice(2).map(numberOf);
  if (all > 0 && prefill > 0) return { all, prefill, decode };
  throw new Unusable(name, { en: 'counts no GPUs in its name', zh: '文件名中的 GPU 数为 0' });
}

function inSeconds(result: ValueMap): ValueMap {
  const fields = Object.entries(result).flatMap(([field, value]): [string, number][] => {
    const ms = field.endsWith('_ms') ? numberOf(value) : undefined;
    if (ms === undefined) return [];
    const seconds: [string, number] = [field.slice(0, -'_ms'.length), ms / 1000];
    return field.endsWith('_tpot_ms') && ms > 0
      ? [seconds, [field.replace(/tpot_ms$/, 'intvty'), 1000 / ms]]
      : [seconds];
  });
  return Object.fromEntries(fields);
}

function fixedRow(row: Row, conc: number, name: string, result: ValueMap): ValueMap {
  const { total_token_throughput: total, output_throughput: output } = held(name, result, servingShape);
  const { all, prefill, decode } = gpusOf(row, name);
  return {
    ...identityOf(row, conc),
    ...(isMultiNode(row) ? { num_prefill_gpu: prefill, num_decode_gpu: decode } : {}),
    tput_per_gpu: total / all,
    output_tput_per_gpu: output / (decode || prefill),
    input_tput_per_gpu: (total - output) / prefill,
    ...inSeconds(result),
  };
}

const isDeeperThan = (levels: number, value: Value): boolean =>
  typeof value === 'object' &&
  value !== null &&
  (levels === 0 || Object.values(value).some((inner) => isDeeperThan(levels - 1, inner)));

/** The viewer's row for one point. An agentic row passes through, and gains only the identity that it lacks. */
export function benchmarkRow(row: Row, conc: number, name: string, result: ValueMap): ValueMap {
  const stated = numberOf(isAgentic(row) ? result.conc : result.max_concurrency);
  if (stated !== undefined && stated !== conc) {
    throw new Unusable(name, {
      en: `was measured at concurrency ${stated}, not ${conc}`,
      zh: `的实测并发为 ${stated}，而非 ${conc}`,
    });
  }
  if (!isAgentic(row)) return fixedRow(row, conc, name, result);
  held(name, result, agenticShape);
  if (isDeeperThan(DEEPEST_ROW, result)) throw new Unusable(name, { en: 'is nested too deeply', zh: '的嵌套层级过深' });
  return { ...identityOf(row, conc), ...result };
}
