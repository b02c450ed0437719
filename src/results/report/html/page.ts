import { groupBy } from '../../../core/collections.ts';
import { scenarioName } from '../../../matrix/row.ts';
import { PATCHED } from '../../../plan/patched.ts';
import type { Origin } from '../../baseline/baseline.ts';
import type { ComparedPoint } from '../../baseline/compare.ts';
import type { Metric } from '../../baseline/figures.ts';
import { originsOf, type SweepResult } from '../../sweep.ts';
import {
  columnsOf,
  deltaText,
  figureText,
  gapOf,
  isEval,
  isTextColumn,
  MARKS,
  tablesOf,
  UNITS,
  variantOf,
  type View,
  type Column,
  type PointGroup,
} from '../cells.ts';
import { inBoth } from '../messages.ts';
import { originText, proseStyle, sweepProse } from '../prose.ts';
import { paretoChart } from './chart.ts';
import { escaped, HTML, LANGUAGE_TAGS, translated } from './markup.ts';
import { STYLE } from './style.ts';
import { pairedPoints, referenceView } from '../references.ts';
import type { Pairings } from '../../side-by-side.ts';

/** The page has no script and fetches nothing. This policy makes the browser enforce that. */
const POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";

function figureCell(point: ComparedPoint, metric: Metric): string {
  const [delta, level] = [deltaText(point, metric), point.deltas[metric]?.level ?? 'fine'];
  const before =
    point.baseline &&
    ` title="${inBoth((words) => words.baseline)}: ${figureText(metric, point.baseline.figures[metric])}"`;
  const change = delta && ` <small>(${delta})${MARKS[level] && ` ${MARKS[level]}`}</small>`;
  return `<td class="${level}"${before ?? ''}>${figureText(metric, point.figures[metric])}${change ?? ''}</td>`;
}

/** Its cells are HTML elements. */
const MEASURED: View = { cell: figureCell, gap: gapOf };

function cell(point: ComparedPoint, column: Column, view: View): string {
  if (column === 'series') return `<td class="text">${HTML.code(variantOf(point))}</td>`;
  if (column === 'conc') return `<td>${point.conc}</td>`;
  if (column === 'task') return `<td class="text">${HTML.code(point.task ?? '')}</td>`;
  if (column !== 'note') return view.cell(point, column);
  const gap = view.gap(point);
  return `<td class="text note">${gap ? translated((words) => words.gap[gap]) : ''}</td>`;
}

function pointTable(points: PointGroup, view: View): string {
  const columns = columnsOf(points, view.gap);
  const head = columns.map(
    (column) =>
      `<th${isTextColumn(column) ? ' class="text"' : ''}>${translated((words) => words.column[column])}${UNITS[column] ? `<small>${UNITS[column]}</small>` : ''}</th>`,
  );
  const body = points.map((point) => `<tr>${columns.map((column) => cell(point, column, view)).join('')}</tr>`);
  const title = view.title?.(points[0]);
  return `${title ? HTML.paragraph(translated((_, language) => HTML.message(title[language]))) : ''}
<div class="scroll"><table><thead><tr>${head.join('')}</tr></thead><tbody>
${body.join('\n')}
</tbody></table></div>`;
}

function referenceTable(points: PointGroup, pairings: Pairings): string {
  const paired = new Set(pairedPoints(pairings));
  const view = referenceView(pairings);
  const cells: View = { ...view, cell: (point, metric) => `<td>${view.cell(point, metric)}</td>` };
  return tablesOf(points.filter((point) => paired.has(point)))
    .map((own) => pointTable(own, cells))
    .join('');
}

function origins(points: ComparedPoint[]): string {
  const found = originsOf(points).filter(({ date, image, runUrl }) => date ?? image ?? runUrl);
  const line = (origin: Origin): string =>
    translated((words, language) => words.baseline + words.colon + originText(origin, proseStyle(language, HTML)));
  return found.map((origin) => `<p class="origin">${line(origin)}</p>`).join('');
}

function scenarioSection(points: PointGroup, pairings: Pairings): string {
  const [first] = points;
  const { config, row, patches } = first.result.job;
  const facts = [
    escaped(scenarioName(row)),
    isEval(first) && translated((words) => words.evals),
    HTML.code(row.image),
    patches?.length && HTML.strong(translated((_, language) => PATCHED[language])),
  ];
  return `<section><h2>${escaped(config)} <small>${facts.filter(Boolean).join(' · ')}</small></h2>
${origins(points)}${paretoChart(points)}${pointTable(points, MEASURED)}${referenceTable(points, pairings)}</section>`;
}

function excerpts({ causes }: SweepResult): string[] {
  const blocks = causes
    .filter(({ cause }) => cause.excerpt.trim() !== '')
    .map(({ cause, jobs }) => {
      const summary = translated((_, language) => HTML.message(cause.summary[language]));
      const names = jobs.map(({ job }) => ({ markup: HTML.code(job.name) }));
      const count = translated((words) => words.aside(words.jobs(jobs.length)));
      return `<details><summary>${summary}${count}</summary>${HTML.list(names)}</details><pre>${escaped(cause.excerpt)}</pre>`;
    });
  if (blocks.length === 0) return [];
  return [`<section><h2>${translated((words) => words.excerpts)}</h2>${blocks.join('\n')}</section>`];
}

function subtitle({ plan: { repo, pullRequest, head }, runId }: SweepResult): string {
  const facts = [
    repo && escaped(pullRequest === undefined ? repo : `${repo}#${pullRequest}`),
    head && HTML.code(head.slice(0, 12)),
    runId && translated((words) => escaped(words.run(runId))),
  ].filter(Boolean);
  return facts.length === 0 ? '' : HTML.paragraph(facts.join(' · '));
}

/** The whole report as one file. */
export function reportPage(sweep: SweepResult): string {
  const prose = translated((_, language) => sweepProse(sweep, proseStyle(language, HTML)).join('\n'), 'div');
  const scenarios = tablesOf(sweep.points).flatMap((points) => [
    ...groupBy(points, ({ result }) => scenarioName(result.job.row)).values(),
  ]);
  return `<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>${inBoth((words) => words.verdict[sweep.verdict], ' · ')}</title>
<style>${STYLE}</style></head>
<body><header><div class="page"><h1>${translated((words) => words.title)}</h1>${subtitle(sweep)}</div>
<nav><input type="radio" name="language" id="en" checked><label for="en">English</label>
<input type="radio" name="language" id="zh"><label for="zh" lang="${LANGUAGE_TAGS.zh}">中文</label></nav></header>
<main class="page"><section class="verdict ${sweep.verdict}">${prose}</section>
${[...excerpts(sweep), ...scenarios.map((points) => scenarioSection(points, sweep.pairings))].join('\n')}
</main></body></html>
`;
}
