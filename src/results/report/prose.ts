import type { Language } from '../../core/diagnostic.ts';
import { shortened } from '../../core/wording.ts';
import type { Origin } from '../baseline/baseline.ts';
import { isUnchecked, type CauseGroup, type Sweep } from '../sweep.ts';
import { RESULT_WORDS, type ResultWords } from './messages.ts';

/** How one format writes text. Each takes anyone's text, except `strong`, `link` and `list`, which take markup. */
export interface Markup {
  /** Backticks mark code. */
  message(text: string): string;
  code(text: string): string;
  strong(markup: string): string;
  link(markup: string, address: string): string;
  list(items: { markup: string; below?: string[] }[]): string;
  paragraph(markup: string): string;
}

export interface Voice {
  language: Language;
  markup: Markup;
  /** How many items a list may have. */
  most: number;
}

const JOBS_NAMED = 2;
const ORIGINS_NAMED = 5;
const LONGEST_TEXT = 400;
const SAFE_ADDRESS = /^https?:\/\/[\w.:-]+\/[\w./-]*\/runs\/(\d+)[\w/]*$/;

function capped<T>(items: T[], most: number, words: ResultWords, show: (item: T) => string): string[] {
  return [...items.slice(0, most).map(show), ...(items.length > most ? [words.more(items.length - most)] : [])];
}

const said = (text: string, { markup }: Voice): string => markup.message(shortened(text, LONGEST_TEXT));

function headline({ verdict, counts, jobs, plan }: Sweep, { language, markup }: Voice): string {
  const words = RESULT_WORDS[language];
  const tally = (['passed', 'failed', 'cancelled', 'skipped'] as const)
    .filter((name) => counts[name] > 0)
    .map((name) => words.jobsWith(counts[name], words.jobVerdict[name]));
  const retried = jobs.filter(({ outcome }) => (outcome?.tries ?? 0) > 1).length;
  const canary = jobs.find(({ job }) => job.id === plan.canary);
  const sentences = [
    counts.jobs === 0 ? words.noJobs : words.jobs(counts.jobs) + words.colon + tally.join(words.comma) + words.stop,
    counts.jobs > 0 && words.measured(counts.measured, counts.points),
    retried > 0 && words.retried(retried),
    canary?.verdict === 'failed' && counts.jobs > 1 && counts.skipped === counts.jobs - 1 && words.canaryFailed,
  ];
  const title = markup.strong(words.verdict[verdict]) + words.stop + words.space;
  return title + sentences.filter(Boolean).join(words.space);
}

function causeItem({ cause, jobs }: CauseGroup, voice: Voice, withStep: boolean): { markup: string; below: string[] } {
  const { language, markup, most } = voice;
  const words = RESULT_WORDS[language];
  const names = capped(jobs, Math.min(most, JOBS_NAMED), words, ({ job }) => markup.code(job.name));
  const kind = words.aside(words.causeClass[cause.class] + words.comma + words.jobs(jobs.length));
  const step = withStep && cause.step ? words.space + said(cause.step[language], voice) : '';
  const faults = jobs.flatMap((job) => job.faults);
  return {
    markup:
      markup.strong(said(cause.summary[language], voice)) +
      kind +
      words.colon +
      names.join(words.comma) +
      words.stop +
      step,
    below: capped(faults, most, words, (fault) => said(fault[language], voice)),
  };
}

function failures({ causes }: Sweep, voice: Voice): string[] {
  if (causes.length === 0) return [];
  const { language, markup, most } = voice;
  const words = RESULT_WORDS[language];
  // The step for a lone cause is the report's next step.
  const items = causes.slice(0, most).map((group) => causeItem(group, voice, causes.length > 1));
  const rest = causes.length > most ? [{ markup: words.more(causes.length - most) }] : [];
  return [markup.paragraph(markup.strong(words.failures)), markup.list([...items, ...rest])];
}

export function originText({ date, image, runUrl = '' }: Origin, voice: Voice): string {
  const { language, markup } = voice;
  const words = RESULT_WORDS[language];
  const run = SAFE_ADDRESS.exec(shortened(runUrl, LONGEST_TEXT))?.[1];
  const parts = [
    date && said(date, voice),
    image && `${words.image} ${markup.code(shortened(image, LONGEST_TEXT))}`,
    run && markup.link(words.run(run), runUrl),
  ];
  return parts.filter(Boolean).join(words.comma);
}

/** The baseline's reference, a sentence about it, and the dates, images and runs that it draws on. */
export function baselineProse(baseline: NonNullable<Sweep['baseline']>, sentence: string, voice: Voice): string[] {
  const { language, markup, most } = voice;
  const words = RESULT_WORDS[language];
  const origins = capped(baseline.origins, Math.min(most, ORIGINS_NAMED), words, (origin) =>
    originText(origin, voice),
  ).filter(Boolean);
  const title = `${markup.strong(words.baseline)} ${markup.code(shortened(baseline.reference, LONGEST_TEXT))}`;
  const source = origins.length === 1 ? words.aside(origins.join('')) : '';
  const list = origins.length > 1 ? [markup.list(origins.map((origin) => ({ markup: origin })))] : [];
  return [markup.paragraph(title + source + words.stop + words.space + sentence), ...list];
}

export function comparison({ baseline, baselineFault, counts }: Sweep, voice: Voice): string[] {
  const { language, markup } = voice;
  const words = RESULT_WORDS[language];
  if (baselineFault !== undefined)
    return [markup.paragraph(words.baselineFault + words.colon + said(baselineFault, voice))];
  if (!baseline) return counts.measured > 0 ? [markup.paragraph(words.noBaseline)] : [];
  const findings = [
    words.compared(counts.compared),
    counts.regressed > 0 && words.regressed(counts.regressed),
    counts.warned > 0 && words.warned(counts.warned),
    counts.compared > 0 && counts.regressed + counts.warned === 0 && words.noneWorse,
  ];
  return baselineProse(baseline, findings.filter(Boolean).join(words.comma) + words.stop, voice);
}

function notes(sweep: Sweep, voice: Voice): string[] {
  if (sweep.notes.length === 0) return [];
  const { language, markup, most } = voice;
  const words = RESULT_WORDS[language];
  const items = capped(sweep.notes, most, words, (note) => said(note[language], voice));
  return [markup.paragraph(markup.strong(words.notes)), markup.list(items.map((item) => ({ markup: item })))];
}

function viewerLinks({ plan, runId, points }: Sweep, { language, markup }: Voice): string[] {
  const viewer = plan.settings.viewer?.replace(/\/+$/, '');
  if (viewer === undefined || runId === undefined) return [];
  const words = RESULT_WORDS[language];
  const pages = { benchmark: 'inference', eval: 'evaluation' };
  const links = (['benchmark', 'eval'] as const)
    .filter((kind) => points.some(({ row, result }) => row && result.job.kind === kind))
    .map((kind) =>
      markup.link(words.view[kind], `${viewer}/${pages[kind]}?unofficialRun=${encodeURIComponent(runId)}`),
    );
  return links.length === 0 ? [] : [markup.paragraph(words.unofficial + words.colon + links.join(' · '))];
}

/** Nothing else is worth doing while the cluster is blocked, and a re-run is no use until the workload is fixed. */
const URGENCY = ['blocking', 'workload', 'unknown', 'transient'];

function nextStep(sweep: Sweep, voice: Voice): string {
  const { step } = RESULT_WORDS[voice.language];
  const [urgent] = URGENCY.flatMap((name) => sweep.causes.filter(({ cause }) => cause.class === name));
  if (urgent) return urgent.cause.step ? said(urgent.cause.step[voice.language], voice) : step.fix;
  if (sweep.counts.regressed > 0) return step.regressed;
  if (sweep.verdict === 'cancelled') return step.cancelled;
  if (isUnchecked(sweep)) return step.unchecked;
  return sweep.counts.warned > 0 ? step.reviewWarnings : step.review;
}

/** What the report says in one language, as blocks of markup. */
export function sweepProse(sweep: Sweep, voice: Voice): string[] {
  const { language, markup } = voice;
  const words = RESULT_WORDS[language];
  const step = markup.strong(words.nextStep) + words.colon + nextStep(sweep, voice);
  return [
    markup.paragraph(headline(sweep, voice)),
    ...failures(sweep, voice),
    ...comparison(sweep, voice),
    ...notes(sweep, voice),
    ...viewerLinks(sweep, voice),
    ...(sweep.counts.jobs > 0 ? [markup.paragraph(step)] : []),
  ];
}
