// What jobs leave. Other programs write these files, so only the fields that we read are described.
import Type from 'typebox';
import { defineShape } from '../../document/define-shape.ts';

const Count = Type.Integer({ minimum: 0 });
const Rate = Type.Number({ minimum: 0 });

// Request counts are read apart from the figures, which a run without a successful request leaves empty.
export const servingCountsShape = defineShape(Type.Object({ completed: Count, num_prompts: Count }));
export const agenticCountsShape = defineShape(
  Type.Object({ num_requests_successful: Count, num_requests_total: Count }),
);

export const servingShape = defineShape(Type.Object({ total_token_throughput: Rate, output_throughput: Rate }));

export const agenticShape = defineShape(
  Type.Object({
    request_metrics: Type.Object({
      throughput: Type.Object({ per_gpu: Type.Object({ total_tput_tps: Rate, output_tput_tps: Rate }) }),
    }),
  }),
);

export const evalShape = defineShape(Type.Object({ results: Type.Record(Type.String(), Type.Object({})) }));
