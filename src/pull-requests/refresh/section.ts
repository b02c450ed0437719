import type { Language } from '../../core/diagnostic.ts';
import {
  bilingualMarkdown,
  code,
  escapeMarkdown,
  markdownMessage,
  oneLine,
  paragraphs,
  shortCommit,
  table,
} from '../../core/markdown.ts';
import { inBothLanguages, shortened } from '../../core/wording.ts';
import type { GitHub } from '../../ports/github.ts';
import type { SweepSection } from '../../results/report/markdown.ts';
import { linkedRun } from '../comment/run-sections.ts';
import type { Content } from '../comment/sections.schema.ts';
import { markerOf, shortName, type CandidateReport } from './candidate.ts';
import { REFRESH_WORDS, type RefreshWords } from './messages.ts';
import type { Candidate, Progress } from './progress.schema.ts';
import { repairsIn, type Rules } from './steps.ts';

/** GitHub allows 256 characters. */
const LONGEST_TITLE_HALF = 125;
const MOST_NOTES = 20;
const MOST_SMOKES_SHOWN = 10;

/** `English / 中文`. */
const both = (pick: (words: RefreshWords) => string): string => `${pick(REFRESH_WORDS.en)} / ${pick(REFRESH_WORDS.zh)}`;

export function candidateTitle({ config, image }: Candidate): string {
  return both((words) => shortened(oneLine(words.title(config, shortName(image))), LONGEST_TITLE_HALF));
}

/** `baseline` is text where it could not be read. `notes` name fields and files, and are listed once. */
export function candidateDescription(
  candidate: Candidate,
  baseline: SweepSection | string,
  notes: string[],
  rules: Rules,
): string {
  const write = (language: Language): string => {
    const words = REFRESH_WORDS[language];
    return paragraphs(
      words.change(code(candidate.config), code(candidate.from), code(candidate.image)),
      words.howItGoes(code(rules['sweep-label'])),
      words.takeOver(code(rules['hand-off-label'])),
      typeof baseline === 'string' ? words.noBaseline(markdownMessage(baseline)) : baseline[language],
    );
  };
  const left = notes.slice(0, MOST_NOTES).map((note) => `- ${markdownMessage(note)}`);
  return paragraphs(
    markerOf(candidate),
    bilingualMarkdown(inBothLanguages(write)),
    left.length > 0 && `${REFRESH_WORDS.en.byHand} ${REFRESH_WORDS.zh.byHand}`,
    left.join('\n'),
    typeof baseline !== 'string' && baseline.tables,
  );
}

function stateLines(
  github: GitHub,
  { smokes, ending, finished }: Progress,
  words: RefreshWords,
  rules: Rules,
): string[] {
  if (ending) return [words.ending[ending.reason], finished ? words.closed(rules['cool-down-days']) : words.closing];
  const { commit = '', run, result } = smokes.at(-1) ?? {};
  const short = shortCommit(commit);
  if (!result) return [run === undefined ? words.dispatching(short) : words.dispatched(short, linkedRun(github, run))];
  if (result.kind === 'passed') return [finished ? words.labelled(code(rules['sweep-label'])) : words.passed];
  if (result.kind === 'deferred') return [words.deferred];
  if (result.kind === 'blocking') return [words.ending.blocked];
  return [result.kind === 'transient' ? words.retrying : words.needsRepair(rules['patience-days'])];
}

/** The comment's refresh section, which also carries the progress for later runs. */
export function refreshSection(github: GitHub, progress: Progress, rules: Rules): Content {
  const write = (language: Language): string => {
    const words = REFRESH_WORDS[language];
    const cause = progress.smokes.at(-1)?.result?.cause;
    return paragraphs(
      `### ${words.heading}`,
      ...stateLines(github, progress, words, rules),
      progress.link?.conflict && words.conflict,
      cause && words.cause(markdownMessage(cause.summary[language])),
      cause?.step && words.nextStep(markdownMessage(cause.step[language])),
      words.repairs(repairsIn(progress), rules['max-repairs']),
      !progress.finished && words.takeOver(code(rules['hand-off-label'])),
    );
  };

  const heading = [0, 1, 2].map((column) => both((words) => words.columns[column] ?? ''));
  const rows = progress.smokes
    .slice(-MOST_SMOKES_SHOWN)
    .map(({ commit, run, result }) => [
      run === undefined ? '' : linkedRun(github, run),
      shortCommit(commit),
      both((words) => (result ? words.results[result.kind] : words.noResult)) +
        (result?.cause ? ` (${escapeMarkdown(result.cause.id)})` : ''),
    ]);
  return { ...inBothLanguages(write), tables: rows.length > 1 ? [table([heading, ...rows])] : [], data: progress };
}

export function candidateLine({ config, image, pullRequest, steps, state, reason }: CandidateReport): string {
  const subject = [pullRequest && `#${pullRequest}`, config, image && `-> ${image}`].filter(Boolean).join(' ');
  return `${subject}: ${state}${steps.length > 0 ? ` (${steps.join(', ')})` : ''}${reason === undefined ? '' : `: ${reason}`}`;
}

export function candidateTable(candidates: CandidateReport[]): string {
  const heading = REFRESH_WORDS.en.overview.map((name, column) => `${name} / ${REFRESH_WORDS.zh.overview[column]}`);
  const rows = candidates.map(({ config, image, pullRequest, steps, state, reason = '' }) => [
    pullRequest === undefined ? '' : `#${pullRequest}`,
    ...[config, image, steps.join(', '), state].map((name) => (name ? code(name) : '')),
    markdownMessage(reason),
  ]);
  return table([heading, ...rows]);
}
