import { InvalidArgumentError, Option, type Command } from 'commander';

export function positiveInteger(text: string): number {
  if (!/^[1-9]\d{0,14}$/.test(text)) throw new InvalidArgumentError('Give a whole number above 0.');
  return Number(text);
}

export function repositoryName(text: string): string {
  if (!/^[\w.-]+\/[\w.-]+$/.test(text)) throw new InvalidArgumentError('Give it as OWNER/NAME.');
  return text;
}

/** `--format`, whose default is the first choice. */
export function formatOption(...choices: [string, ...string[]]): Option {
  return new Option('--format <format>', 'how to print the result').choices(choices).default(choices[0]);
}

/** Adds a command whose help ends with an example, given without the leading `sweepgate`. */
export function subcommand(parent: Command, name: string, description: string, example: string): Command {
  return parent.command(name).description(description).addHelpText('after', `\nExample:\n  sweepgate ${example}`);
}

export function withRevisions(command: Command): Command {
  return command
    .option('--base <ref>', 'compare with this, at its merge base with the head (default: the default branch)')
    .option('--head <ref>', 'read this from git (default: the working tree)');
}

export const appendInteger = (text: string, earlier: number[] = []): number[] => [...earlier, positiveInteger(text)];
