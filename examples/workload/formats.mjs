// Puts measurements into the files that real benchmark tools write.
const sum = (values) => values.reduce((total, value) => total + value, 0);

function statistics(values) {
  const sorted = values.toSorted((a, b) => a - b);
  const mean = sum(sorted) / sorted.length;
  const percentile = (share) => sorted[Math.ceil(share * sorted.length) - 1];
  const std = Math.sqrt(sum(sorted.map((value) => (value - mean) ** 2)) / sorted.length);
  return {
    mean,
    median: percentile(0.5),
    std,
    p90: percentile(0.9),
    p99: percentile(0.99),
    'p99.9': percentile(0.999),
  };
}

function throughput({ completed, seconds }) {
  const input = sum(completed.map(({ inputTokens }) => inputTokens)) / seconds;
  const output = sum(completed.map(({ outputTokens }) => outputTokens)) / seconds;
  return { total: input + output, output, input };
}

/** As vLLM's benchmark_serving saves it. */
export function servingResult(env, concurrency, load) {
  const latencies = ['ttft', 'tpot', 'itl', 'e2el'].flatMap((metric) => {
    const values = load.completed.flatMap((request) => request[metric]);
    return values.length === 0
      ? []
      : Object.entries(statistics(values)).map(([name, value]) => [`${name}_${metric}_ms`, value]);
  });
  const { total, output } = throughput(load);
  return {
    model_id: env.MODEL,
    max_concurrency: concurrency,
    num_prompts: load.attempted,
    completed: load.completed.length,
    duration: load.seconds,
    total_token_throughput: total,
    output_throughput: output,
    ...Object.fromEntries(latencies),
  };
}

export function identity(env, concurrency) {
  const worker = (field, variable, dpAttention) => ({
    [`${field}tp`]: Number(env[`${variable}TP`]),
    [`${field}ep`]: Number(env[variable ? `${variable}EP` : 'EP_SIZE']),
    [`${field}dp_attention`]: env[dpAttention],
    ...(variable ? { [`${field}num_workers`]: Number(env[`${variable}NUM_WORKERS`]) } : {}),
  });
  const multiNode = env.IS_MULTINODE === 'true';
  return {
    hw: env.RUNNER_TYPE,
    model: env.MODEL,
    infmax_model_prefix: env.MODEL_PREFIX,
    image: env.IMAGE,
    framework: env.FRAMEWORK,
    precision: env.PRECISION,
    spec_decoding: env.SPEC_DECODING,
    disagg: env.DISAGG === 'true',
    is_multinode: multiNode,
    conc: concurrency,
    recipe_fingerprint: env.RECIPE_FINGERPRINT,
    ...(multiNode
      ? { ...worker('prefill_', 'PREFILL_', 'PREFILL_DP_ATTN'), ...worker('decode_', 'DECODE_', 'DECODE_DP_ATTN') }
      : worker('', '', 'DP_ATTENTION')),
  };
}

/** The finished row that an agentic job leaves. */
export function agenticResult(env, concurrency, load, gpus) {
  const latency = ['ttft', 'tpot', 'e2el'].map((metric) => {
    const { mean, median, p90 } = statistics(load.completed.map((request) => request[metric] / 1000));
    return [metric, { mean, p50: median, p90 }];
  });
  const perGpu = Object.entries(throughput(load)).map(([name, value]) => [`${name}_tput_tps`, value / gpus.all]);
  return {
    ...identity(env, concurrency),
    ...(env.IS_MULTINODE === 'true' ? { num_prefill_gpu: gpus.prefill, num_decode_gpu: gpus.decode } : {}),
    scenario_type: env.SCENARIO_TYPE,
    kv_offloading: env.KV_OFFLOADING,
    num_requests_total: load.attempted,
    num_requests_successful: load.completed.length,
    request_metrics: { latency: Object.fromEntries(latency), throughput: { per_gpu: Object.fromEntries(perGpu) } },
  };
}

/** As lm-eval saves it. */
export function evalResult(task, correct, asked) {
  const score = correct / asked;
  const stderr = Math.sqrt((score * (1 - score)) / Math.max(1, asked - 1));
  return {
    results: { [task]: { alias: task, 'exact_match,strict-match': score, 'exact_match_stderr,strict-match': stderr } },
    'n-samples': { [task]: { original: asked, effective: asked } },
  };
}
