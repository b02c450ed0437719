import { stringify } from 'csv-stringify/sync';
import type { Entry } from '#schemas/results/history/run.schema.ts';
import { valueAt, type Value } from '../../core/values.ts';
import type { Settings } from '../../project/settings/settings.schema.ts';
import { metricsOf, samplesOf } from '../baseline/metrics.ts';
import { meanFigures } from '../baseline/noise.ts';
import { OWN_FIELD } from '../rows/own-facts.ts';
import type { HistoryRun } from './run-file.ts';

type ExportedPoint = Entry & Pick<HistoryRun, 'date' | 'commit'> & { run: string; config: string };

const pointsIn = ({ date, commit, id, parts }: HistoryRun): ExportedPoint[] =>
  parts.flatMap(({ config, entries }) => entries.map((entry) => ({ date, commit, run: id, config, ...entry })));

const FACTS: Record<string, (point: ExportedPoint) => Value | undefined> = {
  date: ({ date }) => date,
  commit: ({ commit }) => commit,
  run: ({ run }) => run,
  config: ({ config }) => config,
  series: ({ series }) => series,
  conc: ({ row }) => row.conc,
  task: ({ row }) => row.task,
  model: ({ row }) => row.model,
  image: ({ row }) => row.image,
  runner: ({ row }) => row.hw,
  cluster: ({ row }) => valueAt(row, OWN_FIELD, 'cluster'),
  nodes: ({ nodes }) => nodes,
  node_names: ({ nodeNames }) => nodeNames?.join(' '),
  gpu_hours: ({ gpuHours }) => gpuHours,
};

/** A text that starts like a formula gets an apostrophe before it, so that a spreadsheet does not run it. */
const csv = (records: unknown[][]): string => stringify(records, { escape_formulas: true });

function* csvPieces(runs: Iterable<HistoryRun>, settings: Settings): Generator<string> {
  const metrics = metricsOf(settings);
  yield csv([
    [...Object.keys(FACTS), 'measurements', ...metrics.map(({ id, unit }) => (unit ? `${id} (${unit})` : id))],
  ]);
  for (const run of runs) {
    yield csv(
      pointsIn(run).map((point) => {
        const samples = samplesOf(point.row, metrics);
        const figures = meanFigures(samples, metrics);
        const inUnits = metrics.map(
          ({ id, factor = 1 }) => figures[id] && Number((figures[id] * factor).toPrecision(12)),
        );
        return [...Object.values(FACTS).map((fact) => fact(point)), samples.length, ...inUnits];
      }),
    );
  }
}

function* jsonLines(runs: Iterable<HistoryRun>): Generator<string> {
  for (const run of runs)
    yield pointsIn(run)
      .map((point) => `${JSON.stringify(point)}\n`)
      .join('');
}

/** Each gives a record for each point of each run, piece by piece. */
export const EXPORT_FORMATS = { csv: csvPieces, jsonl: jsonLines };
