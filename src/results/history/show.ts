import { sum } from 'd3-array';
import { cached, groupBy } from '../../core/collections.ts';
import type { Language } from '../../core/diagnostic.ts';
import { paragraphs } from '../../core/markdown.ts';
import { columns } from '../../core/terminal.ts';
import { roundedHours } from '../../core/wording.ts';
import type { Settings } from '../../project/settings/settings.schema.ts';
import { metricsOf, samplesOf, type Figures, type Metric } from '../baseline/metrics.ts';
import { meanFigures, unscaled } from '../baseline/noise.ts';
import { wordOf } from '../baseline/point-key.ts';
import { levelsOf, stepsIn } from '../baseline/steps.ts';
import { changeText, figureText, heading } from '../report/cells.ts';
import { RESULT_WORDS } from '../report/messages.ts';
import { numberOf, textOf } from '../rows/read.ts';
import type { HistoryRun } from './run-file.ts';

interface SeriesRun extends Pick<HistoryRun, 'date' | 'commit' | 'runUrl'> {
  image?: string;
  gpuHours: number;
  /** By concurrency. */
  points: Map<number, Figures>;
}

export interface SeriesHistory {
  config: string;
  series: string;
  runs: (Omit<SeriesRun, 'points'> & {
    points: number;
    /** The geometric mean of the points, adjusted where points were added or dropped. */
    figures: Figures;
    /** By metric: the change between the level before this run and the level from it on. */
    steps: Figures;
  })[];
}

function withSteps(runs: SeriesRun[], metrics: Metric[]): SeriesHistory['runs'] {
  const timelines = metrics.map((metric) => {
    const levels = levelsOf(
      runs.map(({ points }) => points),
      metric,
    );
    return { metric, levels, steps: new Map(stepsIn(levels, metric).map(({ index, change }) => [index, change])) };
  });
  return runs.map((run, index) => {
    const figures = timelines.map(
      ({ metric, levels: { [index]: level } }) =>
        [metric.id, level === undefined ? level : unscaled(metric, level)] as const,
    );
    const steps = timelines.flatMap(({ metric, steps: all }) =>
      all.has(index) ? [[metric.id, Number(all.get(index)?.toFixed(1))] as const] : [],
    );
    return { ...run, points: run.points.size, figures: Object.fromEntries(figures), steps: Object.fromEntries(steps) };
  });
}

/** `runs` are oldest first. Another model or runner label is another series. */
export function seriesHistories(runs: Iterable<HistoryRun>, settings: Settings): SeriesHistory[] {
  const metrics = metricsOf(settings);
  const found = new Map<string, { config: string; series: string; runs: SeriesRun[] }>();
  for (const { date, commit, runUrl, parts } of runs) {
    for (const { config, entries } of parts) {
      const byName = groupBy(entries, ({ series, row }) =>
        [series, ...[row.task, row.model, row.hw].flatMap((value) => wordOf(value) ?? [])].join(' '),
      );
      for (const [series, own] of byName) {
        const points = new Map(
          own.map(({ row }) => [numberOf(row.conc) ?? 0, meanFigures(samplesOf(row, metrics), metrics)]),
        );
        const gpuHours = roundedHours(sum(own, (entry) => entry.gpuHours));
        const run = { date, commit, runUrl, image: textOf(own[0].row.image), gpuHours, points };
        cached(found, `${config}\n${series}`, () => ({ config, series, runs: [] })).runs.push(run);
      }
    }
  }
  return [...found.values()].map((one) => ({ ...one, runs: withSteps(one.runs, metrics) }));
}

export function historyText(all: SeriesHistory[], settings: Settings, language: Language): string {
  const words = RESULT_WORDS[language];
  const tables = all.map(({ config, series, runs }) => {
    const isShown = ({ id, role }: Metric): boolean =>
      runs.some(({ figures, steps }) => (role === 'tail' ? Object.hasOwn(steps, id) : figures[id] !== undefined));
    const shown = metricsOf(settings).filter(isShown);
    const rows = runs.map(({ date, commit = '', points, figures, steps }) => {
      const moved = shown
        .filter(({ id }) => Object.hasOwn(steps, id))
        .map((metric) => `${metric.name[language]} ${changeText(metric, steps[metric.id])}`);
      const cells = shown.map((metric) => figureText(metric, figures[metric.id]));
      return [
        date.slice(0, 16).replace('T', ' '),
        commit.slice(0, 12),
        String(points),
        ...cells,
        moved.length > 0 ? `<- ${words.stepAt.toLowerCase()}${words.colon}${moved.join(words.comma)}` : '',
      ];
    });
    const head = [...words.historyColumns, ...shown.map((metric) => heading(metric, language)), ''];
    return `${config} ${series}\n${columns([head, ...rows], `llr${'r'.repeat(shown.length)}l`)}`;
  });
  return paragraphs(...tables, words.historyKey);
}
