import { Command, CommanderError, InvalidArgumentError, Option } from 'commander';
import { SCENARIOS, VIDEO } from '#schemas/project/configs/master.schema.ts';
import { UsageError } from '../../core/failures.ts';
import { matrix, type MatrixOptions } from '../../plan/matrix-command.ts';
import { appendInteger, formatOption, positiveInteger, subcommand } from './options.ts';
import { contextOf, printMatrix } from './terminal.ts';
import { pairIn } from '../../project/configs/params.ts';

type Flags = MatrixOptions & { evals: boolean };

function appendPair(text: string, earlier: Flags['param'] = []): Flags['param'] {
  const pair = pairIn(text);
  if (!pair) throw new InvalidArgumentError('Give it as NAME=VALUE.');
  return [...earlier, pair];
}

function withSharedFlags(command: Command): Command {
  return command
    .option('--config-files <file...>', 'master files (default: those in the settings)')
    .option('--runner-config <file>', 'the runners file (default: the one in the settings)')
    .addOption(new Option('--scenario-type <type...>', 'keep these scenarios').choices([...SCENARIOS, VIDEO]))
    .option('--seq-lens <name...>', 'keep these fixed scenarios, such as 1k1k or 8k1k; agentic rows stay')
    .option('--param <name=value...>', 'keep rows with these parameters; a name may have several values', appendPair)
    .option('--runner-node-filter <text>', "repeat each row for its label's runners whose name contains the text")
    .option('--no-evals', 'pick no row for evals')
    .option('--evals-only', 'give only the rows picked for evals')
    .option('--all-evals', 'the same, after picking every 8k1k and agentic row')
    .option('--trim-conc', 'one row per topology, at its lowest concurrency')
    .option('--smoke', 'the trimmed rows, then trimmed eval-only copies of the default picks')
    .addOption(formatOption('json'));
}

function addSelectors(parent: Command, act: (options: MatrixOptions, command: Command) => void): void {
  const action = (flags: Flags, command: Command): void => act({ ...flags, noEvals: !flags.evals }, command);
  const sweepExample = 'matrix full-sweep --single-node --precision fp8';
  const fullSweep = subcommand(parent, 'full-sweep', 'Rows of every config that passes the filters.', sweepExample)
    .option('--model-prefix <prefix...>', 'keep configs whose key starts with one of these')
    .option('--precision <name...>', 'keep these precisions')
    .option('--framework <name...>', 'keep these frameworks')
    .option('--runner-type <label...>', 'keep these runner labels')
    .option('--single-node', 'keep single-node configs')
    .option('--multi-node', 'keep multi-node configs')
    .option('--step-size <n>', 'the multiplier of concurrency ranges (default: 2)', positiveInteger)
    .option('--min-conc <n>', 'drop lower concurrencies', positiveInteger)
    .option('--max-conc <n>', 'drop higher concurrencies', positiveInteger)
    .option('--max-tp <n>', 'drop single-node fixed rows with a larger tp', positiveInteger)
    .option('--max-ep <n>', 'lower a larger ep of single-node fixed rows to this', positiveInteger);
  const configExample = "matrix test-config --config-keys 'toy-*' --conc 4 8";
  const testConfig = subcommand(parent, 'test-config', 'Rows of the named configs.', configExample)
    .requiredOption('--config-keys <key...>', 'keys, or patterns with * and ?')
    .option('--conc <n...>', 'keep these concurrencies', appendInteger);
  for (const command of [fullSweep, testConfig]) withSharedFlags(command).action(action);
}

export function addMatrixCommand(program: Command): void {
  const description = 'Print the rows of master configs as JSON.';
  const parent = subcommand(program, 'matrix', description, 'matrix full-sweep --no-evals');
  addSelectors(parent, (options, command) => {
    printMatrix(matrix(contextOf(command), { ...options, rowsOnly: true }).rows.map(({ row }) => row));
  });
}

/** Reads the words of a matrix command, such as `test-config --config-keys KEY`, without running it. */
export function parseMatrixWords(words: string[]): MatrixOptions {
  const ignore = (): void => undefined;
  const parent = new Command('matrix').exitOverride().helpCommand(false).helpOption(false);
  parent.configureOutput({ writeOut: ignore, writeErr: ignore });
  let parsed: MatrixOptions | undefined;
  addSelectors(parent, (options) => void (parsed = options));
  try {
    if (words.length > 0) parent.parse(words, { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    throw new UsageError(`in the matrix command: ${error.message.replace(/^error: /, '')}`);
  }
  if (!parsed) throw new UsageError('a matrix command starts with `full-sweep` or `test-config`');
  return parsed;
}
