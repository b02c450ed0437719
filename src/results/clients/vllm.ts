import type { Client } from './client.ts';
import { servingShape } from './clients.schema.ts';

/** `vllm bench serve`, and the benchmark_serving.py scripts that descend from it. */
export const vllm: Client = {
  recognises: (saved) => 'total_token_throughput' in saved,
  shape: servingShape,
  translate: (run) => run,
};
