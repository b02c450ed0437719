import { sum } from 'd3-array';
import {
  entriesValidator,
  headingValidator,
  HISTORY_VERSION,
  indexValidator,
  type Entry,
  type Heading,
  type IndexGroup,
  type Part,
} from '#schemas/results/history/run.schema.ts';
import { groupBy } from '../../core/collections.ts';
import type { Bilingual } from '../../core/diagnostic.ts';
import { digestOf } from '../../core/digest.ts';
import { decode } from '../../core/encoding.ts';
import { InputError, toResult } from '../../core/failures.ts';
import { readVersioned, validated } from '../../core/json.ts';
import type { Validator } from '../../core/schema/validator.ts';
import { roundedHours } from '../../core/wording.ts';
import { scenarioName } from '../../matrix/row.ts';
import type { Job } from '../../plan/plan.schema.ts';
import type { Settings } from '../../project/settings/settings.schema.ts';
import { seriesName } from '../baseline/compare.ts';
import type { JobResult } from '../collection.ts';
import { measuredPoints, type MeasuredPoint } from '../points.ts';
import { parsedIn } from '../rows/read.ts';
import { indexedMetrics, indexOf } from './run-index.ts';

const LINE_FEED = 10;

/** One sweep of a history, or the wanted parts of it. */
export interface HistoryRun extends Omit<Heading, 'parts' | 'version' | 'metrics'> {
  parts: (Part & { entries: Entry[] })[];
}

export const partOf = ({ config, kind, row }: Job): Part => ({
  config,
  family: [row['model-prefix'], row.framework, row.precision, scenarioName(row), kind].join(' '),
});

export const partKey = ({ config, family }: Part): string => `${config}\n${family}`;

/** Equal for sweeps of the same configs and scenarios, so that a file's name can show that it is not needed. */
export const partsDigest = (parts: Part[]): string => digestOf(parts.map(partKey).sort()).slice(0, 12);

/** Equal for the same results, so that they are neither added twice nor compared with themselves. */
export const sweepId = (jobs: JobResult[]): string =>
  digestOf(
    jobs.map(({ outcome, measurements }) => [
      outcome ?? null,
      measurements.map(({ metrics = {} }) => Object.values(metrics).join()),
    ]),
  ).slice(0, 16);

function entryOf({ result, results, row }: MeasuredPoint): Entry | [] {
  const { job } = result;
  const names = [...new Set(results.flatMap(({ outcome }) => outcome?.nodes ?? []))];
  const gpuHours = roundedHours(
    sum(results, ({ outcome, measurements }) => (outcome?.gpuHours ?? 0) / measurements.length),
  );
  const nodeNames = names.length > 0 ? names : undefined;
  return row ? { series: seriesName(job), nodes: job.nodes, nodeNames, gpuHours, source: sweepId([result]), row } : [];
}

/** The points that have a row. */
export function runOf(
  jobs: JobResult[],
  settings: Settings,
  origin: Omit<HistoryRun, 'parts' | 'gpuHours'>,
): HistoryRun {
  const measured = measuredPoints(jobs, settings).filter(({ row }) => row);
  const groups = groupBy(measured, ({ result }) => partKey(partOf(result.job)));
  const parts = [...groups.values()].map((points) => ({
    ...partOf(points[0].result.job),
    entries: points.flatMap(entryOf),
  }));
  return { ...origin, gpuHours: roundedHours(sum(jobs, ({ outcome }) => outcome?.gpuHours)), parts };
}

/** Nine digits are more than any measurement has, and are read several times faster than seventeen. */
const withFewerDigits = (_key: string, value: unknown): unknown =>
  typeof value === 'number' && !Number.isInteger(value) ? Number(value.toPrecision(9)) : value;

export function runText({ parts, ...run }: HistoryRun, settings: Settings): string {
  const named = parts.map(({ config, family }) => ({ config, family }));
  const heading: Heading = { version: HISTORY_VERSION, ...run, metrics: indexedMetrics(settings), parts: named };
  const lines = [heading, ...parts.flatMap(({ entries }) => [indexOf(entries, settings), entries])];
  return lines.map((line) => `${JSON.stringify(line, withFewerDigits)}\n`).join('');
}

export const damageNote = (problem: string): Bilingual => ({
  en: `A damaged part of the history was skipped: ${problem}`,
  zh: `历史记录中有损坏的部分，已跳过：${problem}`,
});

/** A sweep's file, whose lines are parsed when they are asked for. Each is undefined if it is damaged. */
export interface RunFile extends Omit<HistoryRun, 'parts'> {
  parts: (Part & { entries(): Entry[] | undefined; index(settings: Settings): IndexGroup[] | undefined })[];
}

function linesOf(bytes: Uint8Array): Uint8Array[] {
  const lines: Uint8Array[] = [];
  for (let start = 0; start < bytes.length;) {
    const end = bytes.indexOf(LINE_FEED, start) + 1 || bytes.length;
    lines.push(bytes.subarray(start, end));
    start = end;
  }
  return lines;
}

/** Undefined for a file whose heading is damaged, or which is cut short. All damage is told to `onDamage`. */
export function openRun(name: string, bytes: Uint8Array, onDamage: (note: Bilingual) => void): RunFile | undefined {
  const unlessDamaged = <T>(read: () => T): T | undefined => {
    const { value, error } = toResult(InputError, read);
    if (error) onDamage(damageNote(error.message));
    return value;
  };
  const lines = linesOf(bytes);
  const line = <T>(number: number, validator: Validator<T>): T | undefined => {
    const place = `${name}:${number}`;
    return unlessDamaged(() =>
      validated(`\`${place}\``, parsedIn(place, decode(lines[number - 1] ?? new Uint8Array())), validator),
    );
  };
  const heading = unlessDamaged(() =>
    readVersioned(`\`${name}\``, lines[0] ?? bytes, headingValidator, HISTORY_VERSION),
  );
  if (!heading) return undefined;
  const { id, date, commit, runUrl, gpuHours, metrics } = heading;
  const last = heading.parts.length * 2 + 1;
  if (lines.length < last) onDamage(damageNote(`\`${name}\` ends after line ${lines.length} of ${last}`));
  if (lines.length < last || (lines[last - 1]?.at(-1) !== LINE_FEED && !line(last, entriesValidator))) return undefined;
  const parts = heading.parts.map(({ config, family }, position) => {
    const entries = (): Entry[] | undefined => line(position * 2 + 3, entriesValidator);
    const index = (settings: Settings): IndexGroup[] | undefined => {
      if (indexedMetrics(settings).every((metric) => metrics.includes(metric)))
        return line(position * 2 + 2, indexValidator);
      return indexOf(entries() ?? [], settings);
    };
    return { config, family, entries, index };
  });
  return { id, date, commit, runUrl, gpuHours, parts };
}

/** The parts that are `wanted` and not damaged. */
export function readParts(file: RunFile, wanted: (part: Part) => boolean = () => true): HistoryRun {
  const parts = file.parts.filter(wanted).flatMap((part) => {
    const entries = part.entries();
    return entries ? { config: part.config, family: part.family, entries } : [];
  });
  return { ...file, parts };
}
