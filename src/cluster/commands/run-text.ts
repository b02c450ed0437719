import { groupBy } from '../../core/collections.ts';
import type { Language } from '../../core/diagnostic.ts';
import type { Outcome } from '../../results/outcome.schema.ts';
import { RESULT_WORDS } from '../../results/report/messages.ts';
import { shellLine } from '../launch/launch.ts';
import type { PlannedLaunch } from './run.ts';

export function runSummary(outcomes: Outcome[], language: Language): string {
  const words = RESULT_WORDS[language];
  if (outcomes.length === 0) return words.noJobs;
  const byVerdict = groupBy(outcomes, ({ verdict }) => verdict);
  const counts = [...byVerdict].map(([verdict, { length }]) => words.jobsWith(length, words.jobVerdict[verdict]));
  return words.jobs(outcomes.length) + words.colon + counts.join(words.comma);
}

/** Quoted as for a shell, so that the reader sees where each word and value ends. */
export function dryRunText(launches: PlannedLaunch[]): string {
  const blocks = launches.map(({ id, driver, setup, argv, cwd, env, files }) => [
    `${id} (${driver})`,
    `  in ${cwd}`,
    ...[...setup, argv].map((words) => `  $ ${shellLine(words)}`),
    '  environment:',
    ...Object.entries(env).map(([name, value]) => `    ${name}=${shellLine([value])}`),
    ...Object.entries(files).map(([file, text]) => `  ${file}:\n${text.trimEnd().replace(/^/gm, '    ')}`),
  ]);
  return blocks.map((lines) => lines.join('\n')).join('\n\n') || RESULT_WORDS.en.noJobs;
}
