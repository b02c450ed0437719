import { groupBy } from '../../core/collections.ts';
import type { Bilingual } from '../../core/diagnostic.ts';
import { toResult } from '../../core/failures.ts';
import { isMap, valueAt } from '../../core/values.ts';
import { formatNumber } from '../../core/wording.ts';
import { highestConcurrency, measuredConcurrencies } from '../../matrix/row.ts';
import type { Job } from '../../plan/plan.schema.ts';
import type { Settings } from '../../project/settings/settings.schema.ts';
import { isExactMatch, tasksIn, type EvalTask } from '../rows/eval.ts';
import { numberOf, objectIn, UnusableFile, valueIn, type ResultFile } from '../rows/read.ts';
import { isEvalResult } from '../rows/result-files.ts';
import { withWatched } from '../rows/watched.ts';
import { floorOf } from './floors.ts';
import {
  missing,
  percent,
  single,
  unplanned,
  unusable,
  type Measured,
  type Measurement,
  type Problem,
} from './measurement.ts';

function belowFloor(task: EvalTask, conc: number, floor: number, { results }: Settings): Problem | undefined {
  const { name, score, figures } = task;
  const others = results.evals['every-filter'] ? Object.keys(figures).filter(isExactMatch) : [];
  const field = [score?.field ?? '', ...others].find((candidate) => (figures[candidate] ?? Infinity) < floor);
  if (field === undefined) return undefined;
  const scored = `${percent(figures[field] ?? 0)}${field === score?.field ? '' : ` (\`${field}\`)`}`;
  const text = {
    en: `\`${name}\` scored ${scored} at concurrency ${conc}, below its floor of ${percent(floor)}`,
    zh: `\`${name}\` 在并发 ${conc} 下得分 ${scored}，低于 ${percent(floor)} 的下限`,
  };
  return { kind: 'score-below-floor', text };
}

function noFloorNote({ name, score }: EvalTask, fallback: number | undefined): Bilingual {
  if (!score) {
    return {
      en: `\`${name}\` has no score from 0 to 1, so it is not judged; its figures are in report.json`,
      zh: `\`${name}\` 没有 0 到 1 之间的得分，因此不作判定；其指标见 report.json`,
    };
  }
  const [en, zh] =
    fallback === undefined
      ? ['any score passes', '任何得分都会通过']
      : [`the general floor of ${percent(fallback)} applies`, `采用通用下限 ${percent(fallback)}`];
  return {
    en: `\`${name}\` has no floor in \`results.score-floors\`, so ${en}`,
    zh: `\`results.score-floors\` 中没有 \`${name}\` 的下限，因此${zh}`,
  };
}

function fewerSamples({ name, samples: { used = Infinity, all = 0 } }: EvalTask, job: Job): Bilingual | undefined {
  if (used >= all) return undefined;
  return {
    en: `\`${job.name}\` scored \`${name}\` on only ${formatNumber(used)} of its ${formatNumber(all)} samples`,
    zh: `\`${job.name}\` 的 \`${name}\` 共有 ${formatNumber(all)} 个样本，仅评测了 ${formatNumber(used)} 个`,
  };
}

/** A task that has a floor must have a score. */
function faultOf({ name, score, samples }: EvalTask, floor = 0): Bilingual | undefined {
  if (score ? score.value === undefined : floor > 0)
    return { en: `has no score from 0 to 1 for \`${name}\``, zh: `中 \`${name}\` 的得分不是 0 到 1 之间的数` };
  if (samples.used === 0) return { en: `scores \`${name}\` on no sample`, zh: `中 \`${name}\` 没有评测任何样本` };
  return undefined;
}

function measureTask(task: EvalTask, job: Job, conc: number, file: string, settings: Settings): Measurement {
  const { name, score, figures: metrics } = task;
  const row = withWatched(task.row, [metrics], job, settings);
  const own = floorOf(job.row['model-prefix'], name, settings);
  const fault = faultOf(task, own);
  if (fault) return { ...unusable(conc, file, new UnusableFile(file, fault)), task: name };
  const fallback = score && isExactMatch(score.field) ? settings.results.evals['exact-match-floor'] : undefined;
  const warnings = [fewerSamples(task, job), own === undefined && noFloorNote(task, fallback)].filter((text) => !!text);
  const problem = belowFloor(task, conc, own ?? fallback ?? 0, settings);
  return { conc, task: name, file, row, metrics, warnings, problem };
}

/** Whether a file contains lm-eval's scores, contains something else, or can't be read. */
export function evalContentOf(file: ResultFile): 'scores' | 'other' | 'unreadable' {
  const { value, error } = toResult(UnusableFile, () => valueIn(file));
  if (error) return 'unreadable';
  return isMap(valueAt(value, 'results')) ? 'scores' : 'other';
}

function measureFile(job: Job, conc: number, file: ResultFile, settings: Settings): Measurement[] {
  const { value: all, error } = toResult(UnusableFile, () => tasksIn(job, conc, file.name, objectIn(file), settings));
  if (error) return [unusable(conc, file.name, error)];
  const tasks = all.filter(({ name, hasFigures }) => hasFigures || floorOf(job.row['model-prefix'], name, settings));
  if (tasks.length > 0) return tasks.map((task) => measureTask(task, job, conc, file.name, settings));
  return [unusable(conc, file.name, new UnusableFile(file.name, { en: 'has no scores', zh: '中没有任何得分' }))];
}

/** A measurement for each task of an eval job, at each concurrency that its file names distinguish. */
export function measureEval(job: Job, files: ResultFile[], settings: Settings): Measured {
  const candidates = files.filter(({ name }) => isEvalResult(name));
  // Beside lm-eval's file, a launcher may leave one of its own with a similar name.
  const ofLmEval = candidates.filter((file) => evalContentOf(file) !== 'other');
  const results = ofLmEval.length > 0 ? ofLmEval : candidates;
  const planned = [...new Set(measuredConcurrencies(job.row))];
  const named = ({ name }: ResultFile): number | undefined => numberOf(/conc(\d+)/.exec(name)?.[1]);
  const hasFilePerConc = planned.length > 1 && results.some((file) => named(file) !== undefined);
  const concs = hasFilePerConc ? planned : [job.row['eval-conc'] ?? highestConcurrency(job.row)];
  const byConcurrency = groupBy(results, (file) => (hasFilePerConc ? named(file) : concs[0]));

  const measurements = concs.flatMap((conc) => {
    const found = (byConcurrency.get(conc) ?? []).flatMap((file) => measureFile(job, conc, file, settings));
    if (found.length === 0) return missing(conc, `results*${hasFilePerConc ? `conc${conc}` : ''}.json`);
    return [...groupBy(found, ({ task, file }) => task ?? file).values()].map(single);
  });
  const notes = [...byConcurrency].flatMap(([conc, group]) =>
    conc === undefined || concs.includes(conc) ? [] : group.map(({ name }) => unplanned(name, conc)),
  );
  if (concs.length < planned.length && measurements.some(({ row }) => row)) {
    notes.push({
      en: `\`${job.name}\` named no concurrency in its result files, so they are used only for the highest concurrency`,
      zh: `\`${job.name}\` 的结果文件名未标明并发，仅计入最高并发`,
    });
  }
  return { measurements, notes };
}
