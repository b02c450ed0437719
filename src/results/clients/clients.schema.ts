// Other programs write these files, so only the fields that we need are required.
import Type, { type TOptional, type TSchema } from 'typebox';
import { Count, defineValidator, Rate } from '../../core/schema/define.ts';

const required = {
  num_prompts: Type.With(Count, { description: 'Requests sent, without the warm-up' }),
  completed: Type.With(Count, { description: 'Those that succeeded' }),
  output_throughput: Type.With(Rate, { description: 'Output tokens a second, of all GPUs together' }),
  total_token_throughput: Type.With(Rate, { description: 'Input and output tokens a second, of all GPUs together' }),
};
export const servingValidator = defineValidator(Type.Object(required));

export const sglangValidator = defineValidator(
  Type.Object({
    completed: Count,
    output_throughput: Rate,
    input_throughput: Type.Optional(Rate),
    total_throughput: Type.Optional(Rate),
  }),
);

const Average = Type.Object({ avg: Rate });
export const aiperfValidator = defineValidator(
  Type.Object({
    request_count: Average,
    request_throughput: Average,
    input_sequence_length: Average,
    output_token_throughput: Average,
  }),
);

const Mean = Type.Object({ successful: Type.Object({ mean: Rate }) });
export const guidellmValidator = defineValidator(
  Type.Object({
    metrics: Type.Object({
      request_totals: Type.Object({ successful: Count, errored: Count }),
      output_tokens_per_second: Mean,
      tokens_per_second: Mean,
    }),
  }),
);

const fact = (description: string): TOptional<TSchema> =>
  Type.Optional(Type.Union([Type.Number(), Type.Null()], { description }));

export const published = {
  result: Type.Object(
    {
      ...required,
      failed: fact('Requests that failed'),
      max_concurrency: fact('The concurrency that was asked for'),
      max_concurrent_requests: fact('The most requests that were in flight at once'),
      total_input_tokens: fact('Of the requests that succeeded'),
      total_output_tokens: fact('Of the requests that succeeded'),
      mean_ttft_ms: fact('Time to the first token. Every field that ends in `_ms` goes into the row, in seconds'),
      mean_tpot_ms: fact('Time for each output token after the first'),
      model_id: Type.Optional(Type.String({ description: 'The model that was asked for' })),
      interrupted: Type.Optional(Type.Boolean({ description: 'The client was stopped before it had finished' })),
    },
    { title: 'The result of a fixed-sequence point' },
  ),
};
