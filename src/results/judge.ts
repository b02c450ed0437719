import type { Settings } from '../config/settings/settings.schema.ts';
import type { Text } from '../diagnostics/diagnostic.ts';
import { canonical, groupBy, ownValue, type ValueMap } from '../document/values.ts';
import { highestConcurrency, isAgentic } from '../matrix/row.ts';
import { measuredConcurrencies } from '../plan/jobs.ts';
import type { Job } from '../plan/plan.schema.ts';
import { causeOf } from './causes.ts';
import type { Cause } from './outcome.schema.ts';
import { benchmarkRow, concurrencyOfFile, expectedFile, requestCounts } from './rows/benchmark.ts';
import { isEvalResult, scoresOf } from './rows/eval.ts';
import { numberOf, objectIn, Unusable, type ResultFile } from './rows/read.ts';

export { RESULT_LIMIT, type ResultFile } from './rows/read.ts';

export interface Problem {
  kind: 'missing' | 'unusable' | 'duplicate' | 'request-errors' | 'score-below-floor';
  text: Text;
}

/** One concurrency of a benchmark job, or one task of an eval. It has a row, a problem, or (a low score) both. */
export interface Measurement {
  conc: number;
  task?: string;
  file?: string;
  row?: ValueMap;
  problem?: Problem;
}

export interface Judgement {
  measurements: Measurement[];
  /** Oddities that fail nothing. */
  notes: Text[];
  failure?: { reason: Text; cause: Cause };
}

const percent = (share: number): string => `${Number((share * 100).toFixed(2))}%`;

function missing(conc: number, name: string): Measurement {
  return { conc, problem: { kind: 'missing', text: { en: `\`${name}\` is missing`, zh: `缺少 \`${name}\`` } } };
}

function measure(conc: number, file: ResultFile, read: (result: ValueMap) => Measurement[]): Measurement[] {
  try {
    return read(objectIn(file)).map((measurement) => ({ ...measurement, file: file.name }));
  } catch (error) {
    if (!(error instanceof Unusable)) throw error;
    return [{ conc, file: file.name, problem: { kind: 'unusable', text: error.text } }];
  }
}

/** Copies are harmless. Of results that differ none is kept, since nothing says which is right. */
function single([first, ...others]: [Measurement, ...Measurement[]]): Measurement {
  if (others.every(({ row }) => row && first.row && canonical(row) === canonical(first.row))) return first;
  const names = [first, ...others].map(({ file }) => `\`${file}\``);
  const text = {
    en: `${names.join(' and ')} are different results for one point`,
    zh: `${names.join(' 和 ')} 是同一测点的重复结果，且内容不一致`,
  };
  return { conc: first.conc, task: first.task, problem: { kind: 'duplicate', text } };
}

function benchmarkPoint({ row }: Job, conc: number, name: string, result: ValueMap, settings: Settings): Measurement {
  const { sent, succeeded } = requestCounts(row, name, result);
  const limit = settings.results['max-error-rate'][isAgentic(row) ? 'agentic' : 'fixed'];
  const failed = sent - succeeded;
  if (succeeded > 0 && failed / sent <= limit) return { conc, row: benchmarkRow(row, conc, name, result) };
  const text =
    succeeded === 0
      ? { en: `no request succeeded in \`${name}\``, zh: `\`${name}\` 中没有成功的请求` }
      : {
          en: `${failed} of ${sent} requests failed in \`${name}\`, above the limit of ${percent(limit)}`,
          zh: `\`${name}\` 中 ${sent} 个请求有 ${failed} 个失败，超过 ${percent(limit)} 的上限`,
        };
  return { conc, problem: { kind: 'request-errors', text } };
}

function evalPoints({ row }: Job, conc: number, name: string, result: ValueMap, settings: Settings): Measurement[] {
  const floors = settings.results['score-floors'];
  return scoresOf(row, conc, name, result).map(({ task, score, row: scored }) => {
    const floor = ownValue(floors, `${row['model-prefix']}/${task}`) ?? ownValue(floors, task) ?? 0;
    if (score >= floor) return { conc, task, row: scored };
    const text = {
      en: `\`${task}\` scored ${percent(score)} at concurrency ${conc}, below its floor of ${percent(floor)}`,
      zh: `\`${task}\` 在并发 ${conc} 下得分 ${percent(score)}，低于 ${percent(floor)} 的下限`,
    };
    return { conc, task, row: scored, problem: { kind: 'score-below-floor', text } };
  });
}

/** Which concurrencies a job owes a result for, and which of them a file belongs to. */
function owed(job: Job, files: ResultFile[]): { concs: number[]; concOf: (name: string) => number | undefined } {
  const concs = [...new Set(measuredConcurrencies(job.row))];
  if (job.kind === 'benchmark') return { concs, concOf: (name) => concurrencyOfFile(job, name) };
  const named = (name: string): number | undefined =>
    isEvalResult(name) ? numberOf(/conc(\d+)/.exec(name)?.[1]) : undefined;
  if (concs.length > 1 && files.some(({ name }) => named(name) !== undefined)) return { concs, concOf: named };
  const only = job.row['eval-conc'] ?? highestConcurrency(job.row);
  return { concs: [only], concOf: (name) => (isEvalResult(name) ? only : undefined) };
}

function failureOf(measurements: Measurement[]): Judgement['failure'] {
  const problems = measurements.flatMap(({ problem }) => problem ?? []);
  const [first] = problems;
  if (!first) return undefined;
  const texts = problems.map(({ text }) => text);
  const reason = { en: texts.map(({ en }) => en).join('; '), zh: texts.map(({ zh }) => zh).join('；') };
  const id = first.kind === 'request-errors' || first.kind === 'score-below-floor' ? first.kind : 'bad-results';
  return { reason, cause: causeOf(id, '') };
}

/** Holds the files that a job left to the points that it was planned for, the error limits and the eval floors. */
export function judgeJob(job: Job, files: ResultFile[], settings: Settings): Judgement {
  const { concs, concOf } = owed(job, files);
  const byConcurrency = groupBy(files, ({ name }) => concOf(name));
  const isEval = job.kind === 'eval';
  const measurements = concs.flatMap((conc) => {
    const found = (byConcurrency.get(conc) ?? []).flatMap((file) =>
      measure(conc, file, (result) =>
        isEval
          ? evalPoints(job, conc, file.name, result, settings)
          : [benchmarkPoint(job, conc, file.name, result, settings)],
      ),
    );
    if (found.length > 0)
      return [...groupBy(found, ({ task, file }) => (isEval ? (task ?? file) : '')).values()].map(single);
    return missing(conc, isEval ? `results*${concs.length > 1 ? `conc${conc}` : ''}.json` : expectedFile(job, conc));
  });

  const notes = [...byConcurrency]
    .flatMap(([conc, group]) => (conc === undefined || concs.includes(conc) ? [] : group))
    .map(({ name }) => ({
      en: `\`${name}\` is for a concurrency that was not planned, and is left out`,
      zh: `\`${name}\` 的并发不在计划内，已忽略`,
    }));
  if (concs.length < new Set(measuredConcurrencies(job.row)).size && measurements.some(({ row }) => row)) {
    notes.push({
      en: `\`${job.name}\` named no concurrency in its result files, which count for the highest only`,
      zh: `\`${job.name}\` 的结果文件名未标明并发，仅计入最高并发`,
    });
  }
  return { measurements, notes, failure: failureOf(measurements) };
}
