import { servingValidator } from '#schemas/results/clients/clients.schema.ts';
import { definedFields, setKey, type Value, type ValueMap } from '../../core/values.ts';
import type { Row } from '../../matrix/row.schema.ts';
import { isMultiNode } from '../../matrix/row.ts';
import { workerGpus } from '../../project/configs/entries.ts';
import { clientRunsIn, type Run } from '../clients/clients.ts';
import type { RoleGpuCounts } from './file-names.ts';
import { identityOf, NO_DECODE_ROLE } from './identity.ts';
import { numberOf, UnusableFile, validatedResult } from './read.ts';
import { latenciesIn, numbersIn, type RunReading } from './reading.ts';
import type { JobFile } from './stream.ts';

/** A client is often given the model's folder or a served name, which say nothing about what it is. */
const HUB_MODEL = /^\w[\w.-]*\/[\w.-]+$/;

function inSeconds(result: ValueMap): ValueMap {
  const fields: ValueMap = {};
  for (const [field, value] of Object.entries(result)) {
    const ms = field.endsWith('_ms') ? numberOf(value) : undefined;
    if (ms === undefined) continue;
    setKey<Value>(fields, field.slice(0, -'_ms'.length), ms / 1000);
    if (field.endsWith('_tpot_ms') && ms > 0) fields[field.replace(/tpot_ms$/, 'intvty')] = 1000 / ms;
  }
  return fields;
}

function countsOf(result: ValueMap): RunReading['counts'] {
  const [asked, succeeded, failed = 0] = [result.num_prompts, result.completed, result.failed].map(numberOf);
  if (asked === undefined || succeeded === undefined) return undefined;
  return { sent: failed > 0 ? Math.max(asked, succeeded + failed) : asked, succeeded };
}

function readingOf(row: Row, name: string, named: RoleGpuCounts | undefined, run: Run): RunReading {
  const { saved, validator, result } = run;
  const counts = countsOf(result);
  const perRequest = (field: string): number | undefined => {
    const tokens = numberOf(result[field]);
    return tokens === undefined || !counts ? undefined : tokens / counts.succeeded;
  };
  const toPoint: RunReading['toPoint'] = (conc) => {
    validatedResult(name, saved, validator);
    const checked = validatedResult(name, result, servingValidator);
    const { total_token_throughput: total, output_throughput: output } = checked;
    const own = isMultiNode(row) ? 0 : workerGpus(row);
    const { all, prefill, decode } = named ?? { all: own, prefill: own, decode: 0 };
    if (all === 0 || prefill === 0)
      throw new UnusableFile(name, { en: 'counts no GPUs in its name', zh: '文件名中的 GPU 数为 0' });
    const model = typeof result.model_id === 'string' && HUB_MODEL.test(result.model_id) ? result.model_id : undefined;
    return {
      row: Object.assign(
        identityOf(row, conc),
        named && { num_prefill_gpu: prefill, num_decode_gpu: decode, ...(decode === 0 && NO_DECODE_ROLE) },
        {
          tput_per_gpu: total / all,
          output_tput_per_gpu: output / (decode || prefill),
          input_tput_per_gpu: (total - output) / prefill,
        },
        inSeconds(result),
      ),
      facts: {
        throughputs: { output_throughput: output, total_token_throughput: total },
        inputThroughput: total - output,
        latencies: latenciesIn(result),
        identity: definedFields({ model }),
        inputLength: perRequest('total_input_tokens'),
        outputLength: perRequest('total_output_tokens'),
        requests: counts?.sent,
        succeeded: counts?.succeeded,
        peakConcurrency: numberOf(result.max_concurrent_requests),
        interrupted: result.interrupted === true,
        gpus: named,
      },
      metrics: numbersIn(Object.fromEntries(Object.entries(result).filter(([field]) => !field.endsWith('_ms')))),
    };
  };
  return { conc: numberOf(result.max_concurrency), counts, forms: [result, saved], toPoint };
}

/** The runs in a fixed-sequence result. `named` are the GPU counts in a multi-node file's name. */
export const fixedReadings = (row: Row, file: JobFile, named: RoleGpuCounts | undefined): RunReading[] =>
  clientRunsIn(file).map((run) => readingOf(row, file.name, named, run));
