import type { Bilingual, Language } from '../../core/diagnostic.ts';
import { shortened } from '../../core/wording.ts';
import { savingText } from '../../plan/cost-text.ts';
import { PATCHED, patchLines } from '../../plan/patched.ts';
import { labelWith } from '../../plan/policy.ts';
import type { Origin } from '../baseline/baseline.ts';
import {
  isMarked,
  isUnchecked,
  viewerLinks,
  type BaselineOrigins,
  type CauseGroup,
  type SweepResult,
} from '../sweep.ts';
import { rounded } from './cells.ts';
import { comparisonSentences, markedPointLines, worstSeriesSentence } from './findings.ts';
import { RESULT_WORDS, type ResultWords } from './messages.ts';
import { referenceLines } from './references.ts';

/** How one format writes text. `message` and `code` take untrusted text; the others take markup. */
export interface Markup {
  /** Backticks mark code. */
  message(text: string): string;
  code: (text: string) => string;
  strong(markup: string): string;
  link(markup: string, address: string): string;
  list(items: ListItem[]): string;
  paragraph(markup: string): string;
}

type ListItem = { markup: string; below?: string[] };

export interface ProseStyle {
  language: Language;
  words: ResultWords;
  markup: Markup;
  /** How many items a list may have. */
  most: number;
}

export function proseStyle(language: Language, markup: Markup, most = Infinity): ProseStyle {
  return { language, words: RESULT_WORDS[language], markup, most };
}

const JOBS_NAMED = 2;
const POINTS_NAMED = 5;
const ORIGINS_NAMED = 5;
const LONGEST_TEXT = 400;
const SAFE_ADDRESS = /^https?:\/\/[\w.:-]+\/[\w./-]*\/runs\/(\d+)[\w/]*$/;

function capped<T>(items: T[], most: number, words: ResultWords, show: (item: T) => string): string[] {
  return [...items.slice(0, most).map(show), ...(items.length > most ? [words.more(items.length - most)] : [])];
}

const formatMessage = (text: string, { markup }: ProseStyle): string => markup.message(shortened(text, LONGEST_TEXT));

/** The verdict as it is shown: a sweep with a marked point is not green. */
export function shownVerdict({ verdict, counts, accepted }: SweepResult): keyof ResultWords['verdict'] {
  if (verdict !== 'passed' || !isMarked(counts)) return verdict;
  return accepted ? 'accepted' : 'marked';
}

/** The first line: the verdict, the worst series, and what was not compared. */
export function verdictLine(sweep: SweepResult, style: ProseStyle): string {
  const { language, words, markup } = style;
  const worst = worstSeriesSentence(sweep, language);
  const { uncompared } = sweep.counts;
  const sentences = [
    markup.strong(words.verdict[shownVerdict(sweep)]) + words.stop,
    worst && formatMessage(worst, style),
    uncompared > 0 && words.uncompared(uncompared),
  ];
  return sentences.filter(Boolean).join(words.space);
}

export function worstPoints(sweep: SweepResult, style: ProseStyle): string[] {
  const { language, words, markup, most } = style;
  const lines = capped(markedPointLines(sweep, language), Math.min(most, POINTS_NAMED), words, (line) =>
    formatMessage(line(), style),
  );
  return lines.length === 0
    ? []
    : [markup.paragraph(markup.strong(words.worstPoints)), markup.list(lines.map((line) => ({ markup: line })))];
}

function gpuHoursLine({ gpuHours: { used, floor, ceiling }, plan }: SweepResult, style: ProseStyle): string {
  const { language, words } = style;
  const own = words.gpuHours(rounded(used), rounded(floor), rounded(ceiling));
  if (!plan.cost.carried) return own;
  const runs = [...new Set(plan.jobs.flatMap(({ carriedFrom }) => carriedFrom ?? []))];
  const origins = words.measuredIn(runs.join(words.comma), runs.length);
  return [own, savingText(plan.cost.carried)[language], origins].join(words.space);
}

function jobsLine({ counts, jobs, plan }: SweepResult, { words }: ProseStyle): string {
  const tally = (['passed', 'failed', 'cancelled', 'skipped'] as const)
    .filter((name) => counts[name] > 0)
    .map((name) => words.jobsWith(counts[name], words.jobVerdict[name]));
  const ran = jobs.filter(({ job }) => job.carriedFrom === undefined);
  const retried = ran.filter(({ outcome }) => (outcome?.tries ?? 0) > 1).length;
  const canary = jobs.find(({ job }) => job.id === plan.canary);
  const sentences = [
    counts.jobs === 0 ? words.noJobs : words.jobs(counts.jobs) + words.colon + tally.join(words.comma) + words.stop,
    counts.jobs > 0 && words.measured(counts.measured, counts.points),
    retried > 0 && words.retried(retried),
    canary?.verdict === 'failed' && ran.length > 1 && counts.skipped === ran.length - 1 && words.canaryFailed,
  ];
  return sentences.filter(Boolean).join(words.space);
}

function causeItem({ cause, jobs }: CauseGroup, style: ProseStyle, withStep: boolean): ListItem {
  const { language, words, markup, most } = style;
  const names = capped(jobs, Math.min(most, JOBS_NAMED), words, ({ job }) => markup.code(job.name));
  const kind = words.aside(words.causeClass[cause.class] + words.comma + words.jobs(jobs.length));
  const step = withStep && cause.step ? words.space + formatMessage(cause.step[language], style) : '';
  const faults = jobs.flatMap((job) => job.faults);
  const summary = markup.strong(formatMessage(cause.summary[language], style));
  return {
    markup: summary + kind + words.colon + names.join(words.comma) + words.stop + step,
    below: capped(faults, most, words, (fault) => formatMessage(fault[language], style)),
  };
}

function failures({ causes }: SweepResult, style: ProseStyle): string[] {
  if (causes.length === 0) return [];
  const { words, markup, most } = style;
  // If there is only one cause, its step is shown as the report's next step instead.
  const items = causes.slice(0, most).map((group) => causeItem(group, style, causes.length > 1));
  const rest = causes.length > most ? [{ markup: words.more(causes.length - most) }] : [];
  return [markup.paragraph(markup.strong(words.failures)), markup.list([...items, ...rest])];
}

export function originText({ date, commit, image, runUrl = '' }: Origin, style: ProseStyle): string {
  const { words, markup } = style;
  const run = SAFE_ADDRESS.exec(shortened(runUrl, LONGEST_TEXT))?.[1];
  const parts = [
    date && formatMessage(date, style),
    commit && `${words.commit} ${markup.code(commit.slice(0, 7))}`,
    image && `${words.image} ${markup.code(shortened(image, LONGEST_TEXT))}`,
    run && markup.link(words.run(run), runUrl),
  ];
  return parts.filter(Boolean).join(words.comma);
}

/** The baseline's reference, a sentence about it, and the dates, images and runs that it comes from. */
export function baselineProse(baseline: BaselineOrigins, sentence: string, style: ProseStyle): string[] {
  const { words, markup, most } = style;
  const show = (origin: Origin): string => originText(origin, style);
  const origins = capped(baseline.origins, Math.min(most, ORIGINS_NAMED), words, show).filter(Boolean);
  const title = `${markup.strong(words.baseline)} ${markup.code(shortened(baseline.reference, LONGEST_TEXT))}`;
  const source = origins.length === 1 ? words.aside(origins.join('')) : '';
  const list = origins.length > 1 ? [markup.list(origins.map((origin) => ({ markup: origin })))] : [];
  return [markup.paragraph(title + source + words.stop + words.space + sentence), ...list];
}

export function comparison(sweep: SweepResult, style: ProseStyle): string[] {
  const { baseline, baselineFault, counts } = sweep;
  const { words, markup } = style;
  if (baselineFault !== undefined)
    return [markup.paragraph(words.baselineFault + words.colon + formatMessage(baselineFault, style))];
  if (!baseline) return counts.measured > 0 ? [markup.paragraph(words.noBaseline)] : [];
  return baselineProse(baseline, comparisonSentences(sweep, style.language), style);
}

function titledList(title: string, lines: Bilingual[], style: ProseStyle): string[] {
  if (lines.length === 0) return [];
  const { language, words, markup, most } = style;
  const items = capped(lines, most, words, (line) => formatMessage(line[language], style));
  return [markup.paragraph(markup.strong(title)), markup.list(items.map((item) => ({ markup: item })))];
}

export const sideBySide = ({ pairings }: SweepResult, style: ProseStyle): string[] =>
  titledList(style.words.sideBySide, referenceLines(pairings), style);

function viewerParagraph(sweep: SweepResult, { words, markup }: ProseStyle): string[] {
  const links = viewerLinks(sweep).map(([page, address]) => markup.link(words.view[page], address));
  return links.length === 0 ? [] : [markup.paragraph(words.unofficial + words.colon + links.join(' · '))];
}

/** Nothing else is worth doing while the cluster is blocked, and a re-run is no use until the workload is fixed. */
const URGENCY = ['blocking', 'workload', 'unknown', 'transient'];

function regressionStep({ counts, plan }: SweepResult, style: ProseStyle): string {
  const { step, space } = style.words;
  const label = labelWith(plan.settings, 'accepts-regression');
  const accept = plan.pullRequest === undefined ? step.acceptHere : step.accept;
  const own = counts.regressed > 0 ? step.regressed : step.uncheckedPoints;
  return label === undefined || plan.trigger === 'schedule' ? own : own + space + formatMessage(accept(label), style);
}

function nextStep(sweep: SweepResult, style: ProseStyle): string {
  const { step } = style.words;
  const [urgent] = URGENCY.flatMap((name) => sweep.causes.filter(({ cause }) => cause.class === name));
  if (urgent) return urgent.cause.step ? formatMessage(urgent.cause.step[style.language], style) : step.fix;
  if (sweep.counts.regressed + sweep.counts.unchecked > 0 && !sweep.accepted) return regressionStep(sweep, style);
  if (sweep.verdict === 'cancelled') return step.cancelled;
  if (isUnchecked(sweep)) return step.unchecked;
  return sweep.counts.warned > 0 ? step.reviewWarnings : step.review;
}

/** What the report says in one language, as blocks of markup. */
export function sweepProse(sweep: SweepResult, style: ProseStyle): string[] {
  const { words, markup } = style;
  const step = markup.strong(words.nextStep) + words.colon + nextStep(sweep, style);
  return [
    markup.paragraph(verdictLine(sweep, style) + words.space + jobsLine(sweep, style)),
    ...worstPoints(sweep, style),
    ...(sweep.counts.jobs > 0 ? [markup.paragraph(gpuHoursLine(sweep, style))] : []),
    ...failures(sweep, style),
    ...comparison(sweep, style),
    ...sideBySide(sweep, style),
    ...titledList(PATCHED[style.language], patchLines(sweep.plan), style),
    ...titledList(words.notes, sweep.notes, style),
    ...viewerParagraph(sweep, style),
    ...(sweep.counts.jobs > 0 ? [markup.paragraph(step)] : []),
  ];
}
