// The result files of jobs. Other programs write them, so only the fields that we need are required.
import Type from 'typebox';
import { Count, defineValidator, Rate } from '../../core/schema/define.ts';

const PerGpu = Type.With(Rate, { description: 'Tokens a second, divided by all GPUs' });

const Agentic = Type.Object(
  {
    num_requests_total: Type.With(Count, {
      description: 'Requests sent. Where it includes a warm-up, `request_accounting` says so',
    }),
    num_requests_successful: Count,
    request_metrics: Type.Object({
      throughput: Type.Object({ per_gpu: Type.Object({ total_tput_tps: PerGpu, output_tput_tps: PerGpu }) }),
    }),
  },
  { title: 'The result of an agentic point' },
);
export const agenticValidator = defineValidator(Agentic);

export const evalValidator = defineValidator(Type.Object({ results: Type.Record(Type.String(), Type.Object({})) }));

export const published = { 'agentic-result': Agentic };
