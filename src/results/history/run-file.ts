import { sum } from 'd3-array';
import {
  entriesValidator,
  headingValidator,
  HISTORY_VERSION,
  type Entry,
  type Heading,
  type Part,
} from '#schemas/results/history/run.schema.ts';
import { groupBy } from '../../core/collections.ts';
import type { Bilingual } from '../../core/diagnostic.ts';
import { digestOf } from '../../core/digest.ts';
import { decode } from '../../core/encoding.ts';
import { InputError, toResult } from '../../core/failures.ts';
import { readVersioned, validated } from '../../core/json.ts';
import { scenarioName } from '../../matrix/row.ts';
import type { Job } from '../../plan/plan.schema.ts';
import type { Settings } from '../../project/settings/settings.schema.ts';
import { seriesName } from '../baseline/compare.ts';
import type { JobResult } from '../collection.ts';
import { measuredPoints, type MeasuredPoint } from '../points.ts';
import { parsedIn } from '../rows/read.ts';

const LINE_FEED = 10;

/** One sweep of a history, or the wanted parts of it. */
export interface HistoryRun extends Omit<Heading, 'parts' | 'version'> {
  parts: (Part & { entries: Entry[] })[];
}

export const partOf = ({ config, kind, row }: Job): Part => ({
  config,
  family: [row['model-prefix'], row.framework, row.precision, scenarioName(row), kind].join(' '),
});

export const partKey = ({ config, family }: Part): string => `${config}\n${family}`;

/** Equal for the same results, so that they are neither added twice nor compared with themselves. */
export const sweepId = (jobs: JobResult[]): string =>
  digestOf(
    jobs.map(({ outcome, measurements }) => [outcome ?? null, measurements.map(({ metrics }) => metrics ?? null)]),
  ).slice(0, 16);

const roundedHours = (hours: number): number => Number(hours.toFixed(4));

function entryOf({ result: { job }, results, row }: MeasuredPoint): Entry | [] {
  const names = [...new Set(results.flatMap(({ outcome }) => outcome?.nodes ?? []))];
  const gpuHours = roundedHours(
    sum(results, ({ outcome, measurements }) => (outcome?.gpuHours ?? 0) / measurements.length),
  );
  return row
    ? { series: seriesName(job), nodes: job.nodes, nodeNames: names.length > 0 ? names : undefined, gpuHours, row }
    : [];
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

export function runText({ parts, ...run }: HistoryRun): string {
  const heading: Heading = {
    version: HISTORY_VERSION,
    ...run,
    parts: parts.map(({ config, family }) => ({ config, family })),
  };
  return [heading, ...parts.map(({ entries }) => entries)].map((line) => `${JSON.stringify(line)}\n`).join('');
}

export const damageNote = (problem: string): Bilingual => ({
  en: `The history is read without a damaged part: ${problem}`,
  zh: `历史记录中有损坏的部分，已跳过：${problem}`,
});

/** Parses only the lines of the `wanted` parts. A damaged line or file is left out, and is told to `onDamage`. */
export function readRun(
  name: string,
  bytes: Uint8Array,
  wanted: (part: Part) => boolean,
  onDamage: (note: Bilingual) => void,
): HistoryRun | undefined {
  const unlessDamaged = <T>(read: () => T): T | undefined => {
    const { value, error } = toResult(InputError, read);
    if (error) onDamage(damageNote(error.message));
    return value;
  };
  const lines: Uint8Array[] = [];
  for (let start = 0; start < bytes.length;) {
    const end = bytes.indexOf(LINE_FEED, start) + 1 || bytes.length;
    lines.push(bytes.subarray(start, end));
    start = end;
  }
  const heading = unlessDamaged(() =>
    readVersioned(`\`${name}\``, lines[0] ?? bytes, headingValidator, HISTORY_VERSION),
  );
  if (!heading) return undefined;
  if (lines.length <= heading.parts.length)
    onDamage(damageNote(`\`${name}\` ends after line ${lines.length} of ${heading.parts.length + 1}`));
  const parts = heading.parts.flatMap((part, index) => {
    const [line, place] = [lines[index + 1], `${name}:${index + 2}`];
    const entries =
      line &&
      wanted(part) &&
      unlessDamaged(() => validated(`\`${place}\``, parsedIn(place, decode(line)), entriesValidator));
    return entries ? { ...part, entries } : [];
  });
  return { ...heading, parts };
}
