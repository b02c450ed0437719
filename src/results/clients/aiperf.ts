import { aiperfValidator } from '#schemas/results/clients/clients.schema.ts';
import { definedFields, isMap, ownValue, valueAt, type Value, type ValueMap } from '../../core/values.ts';
import { addLatency, calculate, mapsIn, product, sum, type BenchmarkClient } from './client.ts';

/** Its inter-token latency is each request's mean after the first token, which the other clients call TPOT. */
const LATENCIES = {
  time_to_first_token: 'ttft',
  inter_token_latency: 'tpot',
  inter_chunk_latency: 'itl',
  request_latency: 'e2el',
};
const MILLISECONDS: Record<string, number> = { ns: 1e-6, us: 1e-3, ms: 1, s: 1000, sec: 1000 };

function latencies(run: ValueMap): ValueMap {
  const result: ValueMap = {};
  for (const [tag, name] of Object.entries(LATENCIES)) {
    const { unit = 'ms', avg: mean, p50: median, std, p75, p90, p95, p99 } = isMap(run[tag]) ? run[tag] : {};
    const unitMs = typeof unit === 'string' ? ownValue(MILLISECONDS, unit) : undefined;
    if (unitMs !== undefined) addLatency(result, name, { mean, median, std, p75, p90, p95, p99 }, unitMs);
  }
  return result;
}

/** Early releases have one `loadgen`, and later ones a list of phases. */
function concurrencyOf(config: Value | undefined): Value | undefined {
  const isWarmUp = (phase: ValueMap): boolean =>
    phase.exclude_from_results === true || (phase.kind ?? phase.name) === 'warmup';
  const measured = mapsIn(valueAt(config, 'phases')).findLast((phase) => !isWarmUp(phase));
  return measured?.concurrency ?? valueAt(config, 'loadgen', 'concurrency');
}

/** The profile_export_aiperf.json of `aiperf profile`. */
export const aiperf: BenchmarkClient = {
  recognises: (saved) => 'aiperf_version' in saved || isMap(saved.request_count) || isMap(saved.error_request_count),
  lists: ['phases'],
  validator: aiperfValidator,
  translate(run) {
    const mean = (tag: string): Value | undefined => valueAt(run, tag, 'avg');
    const others = Object.keys(run).filter((tag) => !Object.hasOwn(LATENCIES, tag));
    // A count that is zero is left out, or null.
    const [completed = 0, failed = 0] = [mean('request_count'), mean('error_request_count')];
    const output = mean('output_token_throughput');
    const input = calculate(mean('request_throughput'), mean('input_sequence_length'), product);
    return definedFields({
      ...Object.fromEntries(others.map((tag) => [tag, mean(tag)])),
      max_concurrency: concurrencyOf(run.input_config),
      interrupted: run.was_cancelled,
      completed,
      num_prompts: calculate(completed, failed, sum),
      total_input_tokens: calculate(completed, mean('input_sequence_length'), product),
      total_output_tokens: calculate(completed, mean('output_sequence_length'), product),
      output_throughput: output,
      total_token_throughput: mean('total_token_throughput') ?? calculate(input, output, sum),
      ...latencies(run),
    });
  },
};
