import type { Command } from 'commander';
import { pluralize } from '../../core/wording.ts';
import { addToHistory, openHistory } from '../../results/history/commands.ts';
import { EXPORT_FORMATS } from '../../results/history/export.ts';
import { historyText, seriesHistories } from '../../results/history/show.ts';
import { formatOption, subcommand } from './options.ts';
import { openResults, withResults, type ResultFlags } from './results.ts';
import { contextOf, languageOf, printAs, printPiece } from './terminal.ts';

interface Flags<Format = string> {
  history?: string;
  format: Format;
}

const withPlace = (command: Command): Command =>
  command.option('--history <place>', 'a folder, or branch:NAME (default: the setting history)');

async function add(flags: Flags & ResultFlags, command: Command): Promise<void> {
  const context = contextOf(command);
  const added = await addToHistory(context, openResults(context, flags), flags.history);
  const { history, file, points } = added;
  printAs(
    flags.format,
    added,
    file ? `Added ${pluralize(points, 'point')} to ${history} as ${file}.` : `${history} has these results already.`,
  );
}

function show(key: string, flags: Flags, command: Command): void {
  const { runs, settings } = openHistory(contextOf(command), key, flags.history);
  const series = seriesHistories(runs, settings);
  printAs(flags.format, { series }, historyText(series, settings, languageOf(command)));
}

async function exportPoints(key: string, flags: Flags<keyof typeof EXPORT_FORMATS>, command: Command): Promise<void> {
  const { runs, settings } = openHistory(contextOf(command), key, flags.history);
  for (const piece of EXPORT_FORMATS[flags.format](runs, settings)) await printPiece(piece);
}

export function addHistoryCommand(program: Command): void {
  const history = subcommand(
    program,
    'history',
    "Keep the default branch's results in a folder or on a data branch.",
    'history show my-engine',
  );
  withPlace(
    withResults(subcommand(history, 'add', "Add a sweep's results as one file.", 'history add --plan plan.json')),
  )
    .addOption(formatOption('text', 'json'))
    .action(add);
  withPlace(
    subcommand(
      history,
      'show',
      "List the runs of a config's series, and mark the commits at which they stepped.",
      'history show my-engine',
    ),
  )
    .argument('<key>', "a config's key, or a pattern")
    .addOption(formatOption('text', 'json'))
    .action(show);
  withPlace(
    subcommand(
      history,
      'export',
      'Print a record for each point of each run.',
      'history export --format csv > history.csv',
    ),
  )
    .argument('[key]', "a config's key, or a pattern", '*')
    .addOption(formatOption('csv', 'jsonl'))
    .action(exportPoints);
}
