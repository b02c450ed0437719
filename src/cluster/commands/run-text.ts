import { groupBy } from '../../core/collections.ts';
import { pluralize } from '../../core/wording.ts';
import type { Outcome } from '../../results/outcome.schema.ts';
import { shellLine } from '../launch/launch.ts';
import type { PlannedLaunch } from './run.ts';

const NO_JOBS = 'The plan has no jobs.';

export function runSummary(outcomes: Outcome[]): string {
  if (outcomes.length === 0) return NO_JOBS;
  const byVerdict = groupBy(outcomes, ({ verdict }) => verdict);
  const counts = [...byVerdict].map(([verdict, { length }]) => `${length} ${verdict}`);
  return `${pluralize(outcomes.length, 'job')}: ${counts.join(', ')}`;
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
  return blocks.map((lines) => lines.join('\n')).join('\n\n') || NO_JOBS;
}
