import { groupBy, without } from '../../core/collections.ts';
import type { Bilingual } from '../../core/diagnostic.ts';
import { toResult } from '../../core/failures.ts';
import { joinTexts } from '../../core/wording.ts';
import { isAgentic, measuredConcurrencies } from '../../matrix/row.ts';
import type { Job } from '../../plan/plan.schema.ts';
import type { Settings } from '../../project/settings/settings.schema.ts';
import { agenticReading } from '../rows/agentic.ts';
import { expectedFile, factsInName, processedName, type NameFacts } from '../rows/file-names.ts';
import { fixedReadings } from '../rows/fixed.ts';
import { numberOf, objectIn, UnusableFile, type ResultFile } from '../rows/read.ts';
import { factsOfRow, inputThroughputOf, withFields, type Facts, type RunReading } from '../rows/reading.ts';
import type { JobFile } from '../rows/stream.ts';
import { withWatched } from '../rows/watched.ts';
import { missing, percent, single, unplanned, unusable, type Measured, type Measurement } from './measurement.ts';
import { implausibilities, type PlannedPoint } from './plausibility.ts';

const otherConcurrency = (name: string, stated: number, planned: number): UnusableFile =>
  new UnusableFile(name, {
    en: `was measured at concurrency ${stated}, not ${planned}`,
    zh: `的实测并发为 ${stated}，而非 ${planned}`,
  });

function requestErrors(name: string, { counts }: RunReading, limit: number): Bilingual | undefined {
  if (!counts) return undefined;
  const { sent, succeeded } = counts;
  if (succeeded === 0) return { en: `no request succeeded in \`${name}\``, zh: `\`${name}\` 中没有成功的请求` };
  const failed = sent - succeeded;
  if (failed / sent <= limit) return undefined;
  return {
    en: `${failed} of ${sent} requests failed in \`${name}\`, above the limit of ${percent(limit)}`,
    zh: `\`${name}\` 中 ${sent} 个请求有 ${failed} 个失败，超过 ${percent(limit)} 的上限`,
  };
}

/** A measurement loses its row when the facts in the file `name` can't be true. */
function checkPlausibility(measured: Measurement, name: string, facts: Facts, point: PlannedPoint): Measurement {
  const { fail, warn } = implausibilities(name, facts, point);
  if (fail.length === 0) return { ...measured, warnings: [...(measured.warnings ?? []), ...warn] };
  return { conc: point.conc, file: measured.file, problem: { kind: 'implausible', text: joinTexts(fail) } };
}

function measure(file: string, reading: RunReading, point: PlannedPoint): Measurement {
  const { job, conc, settings } = point;
  const limit = settings.results['max-error-rate'][isAgentic(job.row) ? 'agentic' : 'fixed'];
  const text = requestErrors(file, reading, limit);
  if (text) return { conc, file, problem: { kind: 'request-errors', text } };
  const { row, facts, metrics } = reading.toPoint(conc);
  const whole = withWatched(row, reading.forms, job, settings);
  return checkPlausibility({ conc, file, row: whole, metrics }, file, facts, point);
}

/** Adds the result script's fields to a row. If a result has several points, the script's `conc` picks one. */
function withScriptFields(
  measured: Measurement,
  file: ResultFile,
  point: PlannedPoint,
  isOnlyPoint: boolean,
): Measurement {
  const { row, conc, warnings = [] } = measured;
  if (!row) return measured;
  const fields = objectIn(file);
  const stated = numberOf(fields.conc) ?? (isOnlyPoint ? conc : undefined);
  if (isOnlyPoint && stated !== undefined && stated !== conc) throw otherConcurrency(file.name, stated, conc);
  if (stated !== conc) {
    const warning = {
      en: `\`${file.name}\` does not have \`conc: ${conc}\`, so that point's row lacks the script's fields`,
      zh: `\`${file.name}\` 中没有 \`conc: ${conc}\`，因此该测点的结果行缺少脚本提供的字段`,
    };
    return { ...measured, warnings: [...warnings, warning] };
  }
  const whole = withFields(row, file.name, fields);
  // Check only the fields that the script changed. Scripts copy the model from the client, so it is already checked.
  const changed = without(fields, 'model', ...Object.keys(fields).filter((name) => fields[name] === row[name]));
  const facts = { ...factsOfRow(changed), inputThroughput: inputThroughputOf(whole) };
  return checkPlausibility({ ...measured, row: whole }, file.name, facts, point);
}

/** The planned points in one result file. If a client appended several runs of a point, the last is used. */
function measureFile(job: Job, file: JobFile, named: NameFacts, files: JobFile[], settings: Settings): Measured {
  const { name } = file;
  const concs = measuredConcurrencies(job.row);
  const readings = isAgentic(job.row) ? [agenticReading(job.row, file)] : fixedReadings(job.row, file, named.gpus);
  const defaultConc = named.conc ?? (concs.length === 1 ? concs[0] : undefined);
  const byConcurrency = groupBy(readings, ({ conc }) => conc ?? defaultConc);
  const processed = files.find((other) => other.name === processedName(name));
  const measurements: Measurement[] = [];
  const notes: Bilingual[] = [];
  for (const [conc, runs] of byConcurrency) {
    if (conc === undefined) {
      throw new UnusableFile(name, {
        en: 'states no concurrency, in `max_concurrency` or in its name',
        zh: '的 `max_concurrency` 和文件名均未标明并发',
      });
    }
    if (!concs.includes(conc)) {
      if (byConcurrency.size === 1 && named.conc !== undefined && concs.includes(named.conc))
        throw otherConcurrency(name, conc, named.conc);
      notes.push(unplanned(name, conc));
      continue;
    }
    const last = runs.at(-1) ?? runs[0];
    const point = { job, conc, settings };
    const { value: measured, error } = toResult(UnusableFile, () => {
      const own = measure(name, last, point);
      return processed ? withScriptFields(own, processed, point, byConcurrency.size === 1) : own;
    });
    measurements.push(error ? unusable(conc, name, error) : measured);
    if (runs.length === 1) continue;
    notes.push({
      en: `\`${name}\` holds ${runs.length} runs at concurrency ${conc}, of which the last counts`,
      zh: `\`${name}\` 中有 ${runs.length} 次并发为 ${conc} 的运行，以最后一次为准`,
    });
  }
  return { measurements, notes };
}

/** A measurement for each concurrency of a benchmark job. */
export function measureBenchmark(job: Job, files: JobFile[], settings: Settings): Measured {
  const concs = [...new Set(measuredConcurrencies(job.row))];
  const found: Measurement[] = [];
  const notes: Bilingual[] = [];
  const unusableFiles: Bilingual[] = [];
  for (const file of files) {
    const named = factsInName(job, file.name);
    if (!named) continue;
    const { value: measured, error } = toResult(UnusableFile, () => measureFile(job, file, named, files, settings));
    if (!error) {
      found.push(...measured.measurements);
      notes.push(...measured.notes);
    } else if (named.conc !== undefined && concs.includes(named.conc))
      found.push(unusable(named.conc, file.name, error));
    else unusableFiles.push(error.text);
  }
  const byConcurrency = groupBy(found, ({ conc }) => conc);
  const measurements = concs.map((conc): Measurement => {
    const group = byConcurrency.get(conc);
    if (group) return single(group);
    // An unusable file whose name gives no planned point was most likely meant for a missing point.
    const text = unusableFiles.shift();
    return text ? { conc, problem: { kind: 'unusable', text } } : missing(conc, expectedFile(job, conc));
  });
  return { measurements, notes: [...notes, ...unusableFiles] };
}
