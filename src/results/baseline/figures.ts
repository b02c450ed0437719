import { isMap, valueAt, type Value, type ValueMap } from '../../core/values.ts';
import { numberOf } from '../rows/read.ts';

export const BENCHMARK_METRICS = ['output', 'total', 'ttft', 'tpot'] as const;
export const METRICS = [...BENCHMARK_METRICS, 'score'] as const;
export type Metric = (typeof METRICS)[number];

/** Tokens/s/GPU, mean latencies in seconds, and a score from 0 to 1. Disaggregated output is per decode GPU. */
export type Figures = Partial<Record<Metric, number>>;

function amount(value: Value | undefined): number | undefined {
  const number = numberOf(value);
  return number !== undefined && number >= 0 ? number : undefined;
}

/** An agentic row divides its output by all GPUs, where every other row divides it by those that decode. */
function agenticFigures(row: ValueMap, metrics: ValueMap): Figures {
  const [prefill = 0, decode = 0] = [amount(row.num_prefill_gpu), amount(row.num_decode_gpu)];
  const scale = decode > 0 && (amount(row.decode_num_workers) ?? 0) > 0 ? (prefill + decode) / decode : 1;
  const output = amount(valueAt(metrics, 'throughput', 'per_gpu', 'output_tput_tps'));
  return {
    output: output === undefined ? undefined : output * scale,
    total: amount(valueAt(metrics, 'throughput', 'per_gpu', 'total_tput_tps')),
    ttft: amount(valueAt(metrics, 'latency', 'ttft', 'mean')),
    tpot: amount(valueAt(metrics, 'latency', 'tpot', 'mean')),
  };
}

/** Accepts a row of any kind, from an artifact or from the API. */
export function figuresOf(row: ValueMap): Figures {
  if (isMap(row.request_metrics)) return agenticFigures(row, row.request_metrics);
  const flat = isMap(row.metrics) ? row.metrics : row;
  if (typeof row.task === 'string') return { score: amount(flat.score ?? flat.em_strict) };
  return {
    output: amount(flat.output_tput_per_gpu),
    total: amount(flat.tput_per_gpu),
    ttft: amount(flat.mean_ttft),
    tpot: amount(flat.mean_tpot),
  };
}
