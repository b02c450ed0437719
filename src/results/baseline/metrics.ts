import { cached } from '../../core/collections.ts';
import type { Bilingual } from '../../core/diagnostic.ts';
import { isMap, ownValue, valueAt, type Value, type ValueMap } from '../../core/values.ts';
import type { Job } from '../../plan/plan.schema.ts';
import type { Settings } from '../../project/settings/settings.schema.ts';
import { ownFactsIn } from '../rows/own-facts.ts';
import { numberOf } from '../rows/read.ts';
import { fieldIn } from '../rows/watched.ts';

/** By the metric's id. */
export type Figures = Partial<Record<string, number>>;

export interface Metric {
  id: string;
  name: Bilingual;
  /** Its name within an English sentence, where that differs. */
  phrase?: string;
  unit?: string;
  /** Turns a figure into that unit. */
  factor?: number;
  /** The sign of a change for the worse. */
  worse: 1 | -1;
  jobs: Job['kind'];
  /** Its key in a config's `thresholds`. */
  threshold: string;
  warn?: number;
  fail?: number;
  /** It is from 0 to 1, and its changes are percentage points. */
  isShare?: true;
  /** Every baseline should have a `standard` one. A `tail` one, a p99, gets a column only where it is marked. */
  role: 'standard' | 'own' | 'tail';
  /** Accepts a row of any kind, from an artifact or from the API. */
  read(row: ValueMap): number | undefined;
  /** Whether a sound row may be without it. */
  mayBeAbsent?(row: ValueMap): boolean;
}

function amount(value: Value | undefined): number | undefined {
  const number = numberOf(value);
  return number !== undefined && number >= 0 ? number : undefined;
}

/** The API has a row's figures in a mapping. */
const flat = (row: ValueMap): ValueMap => (isMap(row.metrics) ? row.metrics : row);

/** Reads a figure by its name in a flat row, or by its path in an agentic row's `request_metrics`. */
const flatOrAgentic =
  (field: string, ...agentic: string[]) =>
  (row: ValueMap): number | undefined =>
    amount(isMap(row.request_metrics) ? valueAt(row.request_metrics, ...agentic) : flat(row)[field]);

const statedOutput = flatOrAgentic('output_tput_per_gpu', 'throughput', 'per_gpu', 'output_tput_tps');

/** An agentic row divides its output by all GPUs, where every other row divides it by those that decode. */
function output(row: ValueMap): number | undefined {
  const stated = statedOutput(row);
  if (stated === undefined || !isMap(row.request_metrics)) return stated;
  const [prefill = 0, decode = 0] = [amount(row.num_prefill_gpu), amount(row.num_decode_gpu)];
  return stated * (decode > 0 && (amount(row.decode_num_workers) ?? 0) > 0 ? (prefill + decode) / decode : 1);
}

const THROUGHPUT = {
  unit: 'tok/s/GPU',
  worse: -1,
  jobs: 'benchmark',
  threshold: 'throughput-percent',
  role: 'standard',
} as const;
const MEAN = { worse: 1, jobs: 'benchmark', threshold: 'latency-percent', role: 'standard' } as const;
const P99 = { ...MEAN, threshold: 'p99-percent', role: 'tail' } as const;
const PER_TOKEN = { unit: 'ms', factor: 1000, mayBeAbsent: (row: ValueMap): boolean => numberOf(row.osl) === 1 };

// prettier-ignore
export const BUILT_IN: Record<'output' | 'total' | 'ttft' | 'tpot' | 'p99-ttft' | 'p99-tpot' | 'score', Metric> = {
  output: { id: 'output', name: { en: 'Output', zh: '输出吞吐量' }, phrase: 'output throughput', ...THROUGHPUT, read: output },
  total: { id: 'total', name: { en: 'Total', zh: '总吞吐量' }, phrase: 'total throughput', ...THROUGHPUT, read: flatOrAgentic('tput_per_gpu', 'throughput', 'per_gpu', 'total_tput_tps') },
  ttft: { id: 'ttft', name: { en: 'Mean TTFT', zh: '平均 TTFT' }, phrase: 'mean TTFT', ...MEAN, unit: 's', read: flatOrAgentic('mean_ttft', 'latency', 'ttft', 'mean') },
  tpot: { id: 'tpot', name: { en: 'Mean TPOT', zh: '平均 TPOT' }, phrase: 'mean TPOT', ...MEAN, ...PER_TOKEN, read: flatOrAgentic('mean_tpot', 'latency', 'tpot', 'mean') },
  'p99-ttft': { id: 'p99-ttft', name: { en: 'p99 TTFT', zh: 'p99 TTFT' }, ...P99, unit: 's', read: flatOrAgentic('p99_ttft', 'latency', 'ttft', 'p99') },
  'p99-tpot': { id: 'p99-tpot', name: { en: 'p99 TPOT', zh: 'p99 TPOT' }, ...P99, ...PER_TOKEN, read: flatOrAgentic('p99_tpot', 'latency', 'tpot', 'p99') },
  score: {
    id: 'score', name: { en: 'Score', zh: '得分' }, phrase: 'score', worse: -1, jobs: 'eval', threshold: 'score-points', role: 'standard', isShare: true,
    read: (row) => amount(flat(row).score ?? flat(row).em_strict),
    // A task such as a perplexity has no score.
    mayBeAbsent: (row) => row.score === null,
  },
};

const known = new WeakMap<Settings, Metric[]>();

/** The built-in metrics and the team's own, each with its thresholds. */
export function metricsOf(settings: Settings): Metric[] {
  const { warn, fail, metrics } = settings.baseline;
  return cached(known, settings, () => [
    ...Object.values(BUILT_IN).map((metric) => ({
      ...metric,
      warn: ownValue<number | undefined>(warn, metric.threshold),
      fail: ownValue<number | undefined>(fail, metric.threshold),
    })),
    ...Object.entries(metrics).map(([id, { field = id, better, ...rest }]): Metric => ({
      ...rest,
      id,
      name: { en: id, zh: id },
      worse: better === 'lower' ? 1 : -1,
      threshold: id,
      role: 'own',
      read: (row) => fieldIn(flat(row), field),
    })),
  ]);
}

/** The threshold that holds for a job. Infinity where there is none. */
export function limitOf(metric: Metric, level: 'warn' | 'fail', job?: Pick<Job, 'thresholds'>): number {
  const limit = ownValue(job?.thresholds?.[level], metric.threshold) ?? metric[level];
  return typeof limit === 'number' ? limit : Infinity;
}

/** The figures that a row states. Latencies are in seconds. */
export function figuresOf(row: ValueMap, metrics: Metric[]): Figures {
  const kind = typeof row.task === 'string' ? 'eval' : 'benchmark';
  const figures: Figures = {};
  for (const metric of metrics) {
    const value = metric.jobs === kind ? metric.read(row) : undefined;
    if (value !== undefined) figures[metric.id] = value;
  }
  return figures;
}

/** The figures of a row, and then those of its repeats. */
export function samplesOf(row: ValueMap, metrics: Metric[]): Figures[] {
  const repeats = ownFactsIn(row)?.repeats;
  if (!Array.isArray(repeats)) return [figuresOf(row, metrics)];
  const numbers = (repeat: ValueMap): Figures =>
    Object.fromEntries(metrics.map(({ id }) => [id, numberOf(ownValue(repeat, id))]));
  return [figuresOf(row, metrics), ...repeats.filter(isMap).map(numbers)];
}
