import { guidellmValidator } from '#schemas/results/clients/clients.schema.ts';
import { definedFields, isMap, valueAt, type Value, type ValueMap } from '../../core/values.ts';
import { addLatency, calculate, mapsIn, product, sum, type BenchmarkClient } from './client.ts';

/** Its own time per output token includes the first token. Its inter-token latency is the other clients' TPOT. */
const LATENCIES: [metric: string, name: string, unitMs: number][] = [
  ['time_to_first_token_ms', 'ttft', 1],
  ['inter_token_latency_ms', 'tpot', 1],
  ['request_latency', 'e2el', 1000],
];

function latencies(metrics: ValueMap): ValueMap {
  const result: ValueMap = {};
  for (const [metric, name, unitMs] of LATENCIES) {
    const summary = valueAt(metrics, metric, 'successful');
    const { mean, median, std_dev: std, percentiles } = isMap(summary) ? summary : {};
    const { p75, p90, p95, p99, p999 } = isMap(percentiles) ? percentiles : {};
    addLatency(result, name, { mean, median, std, p75, p90, p95, p99, 'p99.9': p999 }, unitMs);
  }
  return result;
}

function concurrencyOf(strategy: Value | undefined): Value | undefined {
  if (!isMap(strategy)) return undefined;
  return strategy.type_ === 'synchronous' ? 1 : (strategy.streams ?? strategy.max_concurrency);
}

/** GuideLLM's benchmarks.json. Up to 0.3, `config` was `args`, and the request totals were outside `metrics`. */
export const guidellm: BenchmarkClient = {
  recognises: (saved) => Array.isArray(saved.benchmarks) && !('completed' in saved),
  lists: ['benchmarks'],
  runsIn: (saved) =>
    mapsIn(saved.benchmarks).map((run) =>
      isMap(run.request_totals) && isMap(run.metrics)
        ? { ...run, metrics: { request_totals: run.request_totals, ...run.metrics } }
        : run,
    ),
  validator: guidellmValidator,
  translate(run) {
    const metrics = isMap(run.metrics) ? run.metrics : {};
    const mean = (metric: string): Value | undefined => valueAt(metrics, metric, 'successful', 'mean');
    const others = Object.keys(metrics).filter((metric) => !metric.endsWith('_ms') && metric !== 'request_latency');
    const { successful: completed, errored } = isMap(metrics.request_totals) ? metrics.request_totals : {};
    return definedFields({
      ...Object.fromEntries(others.map((metric) => [metric, mean(metric)])),
      duration: run.duration,
      max_concurrency: concurrencyOf(valueAt(run.config ?? run.args, 'strategy')),
      max_concurrent_requests: valueAt(metrics, 'request_concurrency', 'total', 'max'),
      completed,
      // Incomplete requests were only cut off when the time was up.
      num_prompts: calculate(completed, errored, sum),
      total_input_tokens: calculate(completed, mean('prompt_token_count'), product),
      total_output_tokens: calculate(completed, mean('output_token_count'), product),
      output_throughput: mean('output_tokens_per_second'),
      total_token_throughput: mean('tokens_per_second'),
      ...latencies(metrics),
    });
  },
};
