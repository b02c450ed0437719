import { groupBy } from '../../../core/collections.ts';
import type { Language } from '../../../core/diagnostic.ts';
import { scenarioName } from '../../../matrix/row.ts';
import { PATCHED } from '../../../plan/patched.ts';
import type { Origin } from '../../baseline/baseline.ts';
import type { ComparedPoint } from '../../baseline/compare.ts';
import type { Series } from '../../baseline/series.ts';
import { originsOf, type SweepResult } from '../../sweep.ts';
import { isEval, MARKS } from '../cells.ts';
import { seriesChange } from '../findings.ts';
import { inBoth } from '../messages.ts';
import { originText, proseStyle, shownVerdict, sweepProse } from '../prose.ts';
import { paretoChart } from './chart.ts';
import { escaped, HTML, LANGUAGE_TAGS, translated } from './markup.ts';
import { STYLE } from './style.ts';
import { measuredTable, referenceTable } from './tables.ts';

/** The page has no script and fetches nothing. This policy makes the browser enforce that. */
const POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";

/** Configs are unfolded, the worst first, until the page shows this many points. */
const POINTS_UNFOLDED = 40;
const ORIGINS_SHOWN = 5;

/** The series of one config, the worst first. */
interface ConfigSeries {
  anchor: string;
  series: [Series, ...Series[]];
  /** One of its jobs did not pass. */
  isIncomplete: boolean;
}

function configsOf({ series }: SweepResult): ConfigSeries[] {
  const configs = [...groupBy(series, ({ config }) => config).values()].map((own) => {
    const isIncomplete = own.some(({ points }) =>
      points.some(({ results }) => results.some(({ verdict }) => verdict !== 'passed')),
    );
    return { series: own, isIncomplete };
  });
  return configs
    .sort((a, b) => Number(b.isIncomplete) - Number(a.isIncomplete))
    .map((config, index) => ({ ...config, anchor: `config-${index + 1}` }));
}

function nameOf({ series: [worst], isIncomplete }: ConfigSeries): string {
  const { config, patches } = worst.points[0].result.job;
  const patched = patches?.length && `· ${translated((_, language) => PATCHED[language])}`;
  return [MARKS[isIncomplete ? 'fail' : worst.level], escaped(config), patched].filter(Boolean).join(' ');
}

function statusOf({ series, isIncomplete }: ConfigSeries): string {
  const text = translated((words, language) =>
    escaped(isIncomplete ? words.incomplete : (seriesChange(series[0], language) ?? words.notCompared)),
  );
  return `<small class="${isIncomplete ? 'fail' : series[0].level}">${text}</small>`;
}

function index(configs: ConfigSeries[]): string[] {
  if (configs.length < 2) return [];
  const items = configs.map(
    (config) => `<li><a href="#${config.anchor}">${nameOf(config)}</a> ${statusOf(config)}</li>`,
  );
  return [
    `<section><h2>${translated((words) => words.index)}</h2><ol class="index">\n${items.join('\n')}\n</ol></section>`,
  ];
}

function origins(points: ComparedPoint[]): string {
  const found = originsOf(points).filter(({ date, image, runUrl }) => date ?? image ?? runUrl);
  const line = (origin: Origin): string =>
    translated((words, language) => words.baseline + words.colon + originText(origin, proseStyle(language, HTML)));
  return found
    .slice(0, ORIGINS_SHOWN)
    .map((origin) => `<p class="origin">${line(origin)}</p>`)
    .join('');
}

function scenarioBlock(series: [Series, ...Series[]], { pairings }: SweepResult): string {
  const points = series.flatMap((one) => one.points);
  const [first] = series[0].points;
  const { row } = first.result.job;
  const facts = [escaped(scenarioName(row)), isEval(first) && translated((words) => words.evals), HTML.code(row.image)];
  return `<h3>${facts.filter(Boolean).join(' · ')}</h3>
${origins(points)}${paretoChart(series)}${measuredTable(series)}${referenceTable(series, pairings)}`;
}

function configSections(configs: ConfigSeries[], sweep: SweepResult): string[] {
  const positions = new Map(sweep.points.map((point, position) => [point, position]));
  let shown = 0;
  return configs.map((config) => {
    // Marked series stay first, and the others go in the plan's order.
    const place = ({ level, points }: Series): number => (level === 'fine' ? (positions.get(points[0]) ?? 0) : -1);
    const ordered = config.series.toSorted((a, b) => place(a) - place(b));
    const scenarios = groupBy(
      ordered,
      ({ points: [first] }) => `${isEval(first)} ${scenarioName(first.result.job.row)}`,
    );
    const isOpen = shown < POINTS_UNFOLDED;
    shown += ordered.flatMap(({ points }) => points).length;
    // A link to an element inside a folded section unfolds it.
    return `<details class="config"${isOpen ? ' open' : ''}><summary><h2>${nameOf(config)}</h2> ${statusOf(config)}</summary>
<div id="${config.anchor}">${[...scenarios.values()].map((series) => scenarioBlock(series, sweep)).join('\n')}</div></details>`;
  });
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
export function reportPage(sweep: SweepResult, first: Language = 'en'): string {
  const choice = (language: Language): string =>
    `<input type="radio" name="language" id="${language}"${language === first ? ' checked' : ''}>`;
  const prose = translated((_, language) => sweepProse(sweep, proseStyle(language, HTML)).join('\n'), 'div');
  const [configs, verdict] = [configsOf(sweep), shownVerdict(sweep)];
  return `<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>${inBoth((words) => words.verdict[verdict], ' · ')}</title>
<style>${STYLE}</style></head>
<body><header><div class="page"><h1>${translated((words) => words.title)}</h1>${subtitle(sweep)}</div>
<nav>${choice('en')}<label for="en">English</label>
${choice('zh')}<label for="zh" lang="${LANGUAGE_TAGS.zh}">中文</label></nav></header>
<main class="page"><section class="verdict ${verdict}">${prose}</section>
${[...index(configs), ...excerpts(sweep), ...configSections(configs, sweep)].join('\n')}
</main></body></html>
`;
}
