import { sglangValidator } from '#schemas/results/clients/clients.schema.ts';
import { definedFields, type ValueMap } from '../../core/values.ts';
import { calculate, sum, type BenchmarkClient } from './client.ts';

/** `python -m sglang.bench_serving`, which appends a line for each run. */
export const sglang: BenchmarkClient = {
  recognises: (saved) => 'input_throughput' in saved || 'total_throughput' in saved,
  lists: ['output_lens'],
  validator: sglangValidator,
  translate(run) {
    const renamed = Object.entries(run).map(([name, value]) => [name.replace(/_e2e_latency_ms$/, '_e2el_ms'), value]);
    // Only `--output-details` shows how many requests were sent: it lists the failed ones too.
    const listed = Array.isArray(run.output_lens) ? run.output_lens.length : undefined;
    return definedFields({
      ...(Object.fromEntries(renamed) as ValueMap),
      num_prompts: run.num_prompts ?? listed ?? run.completed,
      total_token_throughput: run.total_throughput ?? calculate(run.input_throughput, run.output_throughput, sum),
    });
  },
};
