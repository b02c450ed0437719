import { parseArgs } from 'node:util';
import { Command, CommanderError, Option } from 'commander';
import type { Language } from '../../core/diagnostic.ts';
import { FindingsError, InputError } from '../../core/failures.ts';
import { sanitizeForTerminal } from '../../core/terminal.ts';
import { PRESET_NAMES } from '../../project/presets/table.ts';
import { explain } from '../failure.ts';
import { VERSION } from '../version.ts';
import { languageOf, wantsColour } from './terminal.ts';

type AddCommands = (program: Command) => void;

const GLOBAL_OPTIONS = {
  directory: { type: 'string', short: 'C' },
  preset: { type: 'string' },
  lang: { type: 'string' },
} as const;

async function program(quick: AddCommands[], loadOthers: () => Promise<AddCommands[]>): Promise<Command> {
  const sweepgate = new Command('sweepgate')
    .description('Checks, plans and runs GPU benchmark sweeps.')
    .version(VERSION)
    .option('-C, --directory <dir>', 'run as if started there')
    .option('--preset <name>', `one of ${PRESET_NAMES.join(', ')}; overrules the settings file`)
    .addOption(
      new Option('--lang <language>', 'the language of reports and findings').choices(['en', 'zh']).default('en'),
    )
    .configureHelp({ showGlobalOptions: true })
    .addHelpText('after', '\nExample:\n  sweepgate check --base main')
    .exitOverride();
  const { positionals } = parseArgs({ strict: false, options: GLOBAL_OPTIONS });
  for (const add of quick) add(sweepgate);
  const isQuick = sweepgate.commands.some((command) => command.name() === positionals[0]);
  for (const add of isQuick ? [] : await loadOthers()) add(sweepgate);
  return sweepgate;
}

async function fail(error: unknown, language?: Language): Promise<void> {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
    return;
  }
  const { text, exitCode } = explain(error);
  process.exitCode = exitCode;
  if (error instanceof FindingsError) {
    const { codeFrame } = await import('../../check/output/code-frames.ts');
    const style = { language, colour: wantsColour(process.stderr) };
    process.stderr.write(`${error.diagnostics.map((diagnostic) => codeFrame(diagnostic, style)).join('\n\n')}\n`);
  } else {
    process.stderr.write(`error: ${sanitizeForTerminal(text)}\n`);
  }
}

export async function runProgram(quick: AddCommands[], loadOthers: () => Promise<AddCommands[]>): Promise<void> {
  // A reader such as `head` may close the pipe early, which is no failure of ours.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') void fail(new InputError(`can't write the output: ${error.message}`));
  });
  const sweepgate = await program(quick, loadOthers);
  await sweepgate.parseAsync().catch((error: unknown) => fail(error, languageOf(sweepgate)));
}
