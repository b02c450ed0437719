import { servingValidator } from '#schemas/results/clients/clients.schema.ts';
import type { BenchmarkClient } from './client.ts';

/** `vllm bench serve`, and the benchmark_serving.py scripts that descend from it. */
export const vllm: BenchmarkClient = {
  recognises: (saved) => 'total_token_throughput' in saved,
  validator: servingValidator,
  translate: (run) => run,
};
