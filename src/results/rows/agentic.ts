import { agenticValidator } from '#schemas/results/rows/formats.schema.ts';
import { without } from '../../core/collections.ts';
import { valueAt, type ValueMap } from '../../core/values.ts';
import type { Row } from '../../matrix/row.schema.ts';
import { identityOf } from './identity.ts';
import { numberOf, objectIn, validatedResult, type ResultFile } from './read.ts';
import { factsOfRow, inputThroughputOf, numbersIn, withFields, type RunReading } from './reading.ts';

/** `num_requests_total` includes the warm-up, whose requests neither succeed nor fail. */
function countsOf(result: ValueMap): RunReading['counts'] {
  const records = (name: string): number | undefined =>
    numberOf(valueAt(result, 'request_accounting', `records_${name}`));
  const total = records('total') ?? numberOf(result.num_requests_total);
  const succeeded = records('profiled') ?? numberOf(result.num_requests_successful);
  if (total === undefined || succeeded === undefined) return undefined;
  return { sent: total - (records('warmup_dropped') ?? 0), succeeded };
}

function gpusDividedBy(result: ValueMap): number | undefined {
  const throughput = (...keys: string[]): number | undefined =>
    numberOf(valueAt(result, 'request_metrics', 'throughput', ...keys));
  const [total, perGpu] = [throughput('total', 'tokens_per_second'), throughput('per_gpu', 'total_tput_tps')];
  if (total && perGpu) return Math.round(total / perGpu);
  const [prefill, decode = 0] = [result.num_prefill_gpu, result.num_decode_gpu].map(numberOf);
  return prefill === undefined ? undefined : prefill + decode;
}

/** An agentic job writes a complete row. Only missing identity fields are added to it. */
export function agenticReading(row: Row, file: ResultFile): RunReading {
  const result = objectIn(file);
  const counts = countsOf(result);
  const toPoint: RunReading['toPoint'] = (conc) => {
    const totals = { num_requests_total: counts?.sent ?? null, num_requests_successful: counts?.succeeded ?? null };
    validatedResult(file.name, counts ? { ...totals, ...result } : result, agenticValidator);
    const identity = identityOf(row, conc);
    return {
      row: withFields(identity, file.name, result),
      facts: {
        ...factsOfRow(result),
        inputThroughput: inputThroughputOf(result),
        requests: counts?.sent,
        succeeded: counts?.succeeded,
        dividedByGpus: gpusDividedBy(result),
      },
      metrics: numbersIn(without(result, ...Object.keys(identity))),
    };
  };
  return { conc: numberOf(result.conc), counts, forms: [result], toPoint };
}
