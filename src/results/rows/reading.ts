import { valueAt, isMap, type Value, type ValueMap } from '../../core/values.ts';
import type { RoleGpuCounts } from './file-names.ts';
import { numberOf, UnusableFile } from './read.ts';

/** The values in a result that are checked against its planned point. Figures keep their names from the file. */
export interface Facts {
  throughputs: Record<string, number>;
  latencies: Record<string, number>;
  /** Fields of a row that say what was measured. */
  identity: ValueMap;
  inputThroughput?: number;
  inputLength?: number;
  outputLength?: number;
  requests?: number;
  succeeded?: number;
  peakConcurrency?: number;
  interrupted?: boolean;
  /** By how many GPUs a finished row has divided its throughput. */
  dividedByGpus?: number;
  /** From the file's name. */
  gpus?: RoleGpuCounts;
}

/** One run in a benchmark's result file. */
export interface RunReading {
  /** Undefined if the run does not state it. */
  conc: number | undefined;
  /** Read separately from the figures, because a run without a successful request has no figures. */
  counts: { sent: number; succeeded: number } | undefined;
  /** The result, by our names and by those of its client. */
  forms: ValueMap[];
  /** The run as the point at this concurrency. `metrics` are its numbers, for the report. Throws UnusableFile. */
  toPoint(conc: number): { row: ValueMap; facts: Facts; metrics: Record<string, number> };
}

const LATENCY = /^(mean|median|std|min|max|p[\d.]+)_(ttft|tpot|itl|e2el)(_ms)?$/;
/** JSON.parse accepts deeper nesting than JSON.stringify, and one such row would stop all rows being written. */
const DEEPEST_ROW = 100;

export function numbersIn(result: Partial<ValueMap>): Record<string, number> {
  return Object.fromEntries(
    Object.entries(result).filter((field): field is [string, number] => Number.isFinite(field[1])),
  );
}

/** Unlike `numberOf`, this lets an infinite figure through, also as Python prints it. */
function figureOf(value: Value | undefined): number | undefined {
  if (typeof value === 'number') return value;
  return typeof value === 'string' && /^-?inf(inity)?$/i.test(value) ? Infinity : numberOf(value);
}

/** Accepts a client's result, a flat row or an agentic row. */
export function latenciesIn(result: ValueMap): Facts['latencies'] {
  const groups = valueAt(result, 'request_metrics', 'latency');
  const nested = Object.entries(isMap(groups) ? groups : {}).flatMap(([name, statistics]) =>
    Object.entries(isMap(statistics) ? statistics : {}).map(
      ([statistic, value]) => [`${statistic}_${name}`, value] as const,
    ),
  );
  const latencies: Facts['latencies'] = {};
  for (const [name, value] of [...Object.entries(result), ...nested]) {
    const latency = LATENCY.test(name) ? figureOf(value) : undefined;
    if (latency !== undefined) latencies[name] = latency;
  }
  return latencies;
}

/** Total minus output, per GPU. A flat row with roles divides those by different GPUs, so its own value is used. */
export function inputThroughputOf(row: ValueMap): number | undefined {
  const perGpu = valueAt(row, 'request_metrics', 'throughput', 'per_gpu');
  if (!isMap(perGpu) && numberOf(row.num_decode_gpu)) return numberOf(row.input_tput_per_gpu);
  const stated = isMap(perGpu)
    ? [perGpu.total_tput_tps, perGpu.output_tput_tps]
    : [row.tput_per_gpu, row.output_tput_per_gpu];
  const [total = 0, output = 0] = stated.map(numberOf);
  return total - output;
}

/** For a row that a job or the result script wrote. */
export function factsOfRow(row: ValueMap): Facts {
  const perGpu = valueAt(row, 'request_metrics', 'throughput', 'per_gpu');
  const fields = { ...row, ...(isMap(perGpu) ? perGpu : {}) };
  const names = ['tput_per_gpu', 'output_tput_per_gpu', 'total_tput_tps', 'output_tput_tps'];
  const throughputs = names
    .filter((name) => name in fields)
    .map((name) => [name, figureOf(fields[name]) ?? NaN] as const);
  return { throughputs: Object.fromEntries(throughputs), latencies: latenciesIn(row), identity: row };
}

const isDeeperThan = (levels: number, value: Value): boolean =>
  typeof value === 'object' &&
  value !== null &&
  (levels === 0 || Object.values(value).some((inner) => isDeeperThan(levels - 1, inner)));

/** A file's fields replace the row's, except empty text, which scripts write for a variable that they did not get. */
export function withFields(row: ValueMap, name: string, fields: ValueMap): ValueMap {
  if (isDeeperThan(DEEPEST_ROW, fields))
    throw new UnusableFile(name, { en: 'is nested too deeply', zh: '的嵌套层级过深' });
  const stated = Object.entries(fields).filter(([field, value]) => value !== '' || !Object.hasOwn(row, field));
  return { ...row, ...Object.fromEntries(stated) };
}
