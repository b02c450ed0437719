// The sentences about what changed. Backticks mark code.
import { max } from 'd3-array';
import type { Language } from '../../core/diagnostic.ts';
import type { ComparedPoint } from '../baseline/compare.ts';
import { thresholdLevel } from '../baseline/deltas.ts';
import type { Metric } from '../baseline/metrics.ts';
import { worstFindingOf, worstFirst, type Finding, type Series } from '../baseline/series.ts';
import type { SweepResult } from '../sweep.ts';
import { changeText, figureText, gapOf, intervalText, MARKS } from './cells.ts';
import { RESULT_WORDS } from './messages.ts';
import { fullName } from './series.ts';

const phraseOf = ({ name, phrase }: Metric, language: Language): string =>
  (language === 'en' && phrase) || name[language];

/** The size of a series' change in the metric of its worst figure. Undefined if nothing was compared. */
export function seriesChange({ level, worst, changes, points }: Series, language: Language): string | undefined {
  const words = RESULT_WORDS[language];
  if (level === 'fail' && worst?.delta.level !== 'fail') return words.thresholdUnchecked;
  if (!worst) return undefined;
  const { metric, point, delta } = worst;
  const compared = points.filter(({ deltas }) => deltas.has(metric));
  const isPartly = level !== 'fine' && compared.some(({ deltas }) => deltas.get(metric)?.level === 'fine');
  return [
    `${phraseOf(metric, language)} ${changeText(metric, changes.get(metric))}`,
    compared.length > 1 && words.overPoints(compared.length),
    isPartly && words.comma + words.atConcurrency(changeText(metric, delta.change), point.conc),
    delta.unlikely && words.comma + words.gap.unlikely,
  ]
    .filter(Boolean)
    .join('');
}

/** Undefined if nothing was compared. */
export function worstSeriesSentence({ series }: SweepResult, language: Language): string | undefined {
  const words = RESULT_WORDS[language];
  const worst = series.find((one) => seriesChange(one, language) !== undefined);
  const title = worst?.level === 'fine' ? words.worstUnmarked : words.worstSeries;
  return (
    worst && `${title}${words.colon}\`${fullName(worst)}\`${words.comma}${seriesChange(worst, language)}${words.stop}`
  );
}

function findingText({ point, metric, delta }: Finding, language: Language): string {
  const words = RESULT_WORDS[language];
  const [before, now] = [point.baseline?.figures, point.figures].map((figures) =>
    figureText(metric, figures?.[metric.id]),
  );
  const figures = `${phraseOf(metric, language)} ${[before, '→', now, metric.unit].filter(Boolean).join(' ')}`;
  const change = [changeText(metric, delta.change), intervalText(delta)].filter(Boolean).join(' ');
  const reading = delta.unlikely ? words.gap.unlikely : delta.interval && words.reading[delta.reading];
  return [figures, change, reading].filter(Boolean).join(words.comma);
}

/** A line for each marked point, the worst first. Each is written only when it is asked for. */
export function markedPointLines({ series }: SweepResult, language: Language): (() => string)[] {
  const words = RESULT_WORDS[language];
  const marked = series.flatMap((own) =>
    own.points
      .filter(({ level }) => level !== 'fine')
      .map((point) => {
        const worst = worstFindingOf(point);
        return { name: fullName(own), point, finding: worst?.delta.level === point.level ? worst : undefined };
      }),
  );
  const place = ({ point, finding }: (typeof marked)[number]): number =>
    point.level === 'warn' ? 2 : Number(!finding);
  const uncheckedText = (point: ComparedPoint): string =>
    words.cannotCheck(point.unchecked.map((metric) => phraseOf(metric, language)).join(words.comma)) +
    words.aside(words.gap[gapOf(point) ?? 'uncompared']);
  return marked
    .sort((a, b) => place(a) - place(b) || (a.finding && b.finding ? worstFirst(a.finding, b.finding) : 0))
    .map(
      ({ name, point, finding }) =>
        () =>
          `${MARKS[point.level]} \`${name} c${point.conc}\`${words.colon}${finding ? findingText(finding, language) : uncheckedText(point)}`,
    );
}

/** How many points are beyond which threshold, and what is known of the noise. */
export function comparisonSentences({ counts, points }: SweepResult, language: Language): string {
  const words = RESULT_WORDS[language];
  const compared = points.filter(({ deltas }) => deltas.size > 0);
  const count = (matches: (point: ComparedPoint) => boolean): number => compared.filter(matches).length;
  const unlikely = count((point) => point.level === 'warn' && worstFindingOf(point)?.delta.unlikely === true);
  const belowNoise = count(
    ({ level, deltas, result }) =>
      level === 'fine' &&
      [...deltas].some(([metric, { change }]) => thresholdLevel(metric, change, result.job) !== 'fine'),
  );
  const withNoise = count(({ deltas }) => [...deltas.values()].some(({ interval }) => interval));
  const runs = max(compared, ({ baseline }) => baseline?.runs) ?? 0;
  const findings = [
    words.compared(counts.compared) + (runs > 1 ? words.ofRuns(runs) : ''),
    counts.regressed > 0 && words.regressed(counts.regressed),
    counts.warned > unlikely && words.warned(counts.warned - unlikely),
    unlikely > 0 && words.unlikely(unlikely),
    counts.unchecked > 0 && words.unchecked(counts.unchecked),
    belowNoise > 0 && words.belowNoise(belowNoise),
    counts.compared > 0 && counts.regressed + counts.warned + counts.unchecked + belowNoise === 0 && words.noneWorse,
  ];
  const unknown = compared.length - withNoise;
  return [
    findings.filter(Boolean).join(words.comma) + words.stop,
    unknown > 0 && (withNoise === 0 ? words.noiseUnknown : words.noiseUnknownFor(unknown)),
    withNoise > 0 && words.noiseKey,
  ]
    .filter(Boolean)
    .join(words.space);
}
