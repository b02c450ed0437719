import { Command, CommanderError } from 'commander';
import { FindingsError, InputError } from '../../core/failures.ts';
import { sanitizeForTerminal } from '../../core/terminal.ts';
import { explain } from '../failure.ts';
import { VERSION } from '../version.ts';
import { wantsColour } from './terminal.ts';

type Group = (program: Command) => unknown;

function program(groups: Group[]): Command {
  const sweepgate = new Command('sweepgate')
    .description('Checks, plans and runs GPU benchmark sweeps.')
    .version(VERSION)
    .option('-C, --directory <dir>', 'run as if started there')
    .option('--preset <name>', 'default, inferencex-2026-09 or inferencex-2026-08; overrules the settings file')
    .configureHelp({ showGlobalOptions: true })
    .addHelpText('after', '\nExample:\n  sweepgate check --base main')
    .exitOverride();
  for (const add of groups) add(sweepgate);
  return sweepgate;
}

async function fail(error: unknown): Promise<void> {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
    return;
  }
  const { text, exitCode } = explain(error);
  process.exitCode = exitCode;
  if (error instanceof FindingsError) {
    const { codeFrame } = await import('../../check/output/code-frames.ts');
    const style = { colour: wantsColour(process.stderr) };
    process.stderr.write(`${error.diagnostics.map((diagnostic) => codeFrame(diagnostic, style)).join('\n\n')}\n`);
  } else {
    process.stderr.write(`error: ${sanitizeForTerminal(text)}\n`);
  }
}

export async function runProgram(groups: Group[]): Promise<void> {
  // A reader such as `head` may close the pipe early, which is no failure of ours.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') void fail(new InputError(`can't write the output: ${error.message}`));
  });
  await program(groups).parseAsync().catch(fail);
}
