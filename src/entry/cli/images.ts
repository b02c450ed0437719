import { Option, type Command } from 'commander';
import { bump, type BumpOptions } from '../../images/bump/command.ts';
import { outdated } from '../../images/outdated.ts';
import { bumpText, outdatedText } from '../../images/text.ts';
import { openProject } from '../../plan/open.ts';
import { registryOf } from '../registry.ts';
import { formatOption, subcommand } from './options.ts';
import { contextOf, languageOf, printAs, printJson, printText } from './terminal.ts';

interface Format {
  format: 'text' | 'json';
}

function addOutdatedCommand(program: Command): void {
  const description = 'List the configs whose image has a newer release in its registry.';
  subcommand(program, 'outdated', description, "outdated '*-vllm*'")
    .argument('[keys...]', 'config keys or patterns (default: all)')
    .addOption(formatOption('text', 'json'))
    .action(async (keys: string[], { format }: Format, command: Command) => {
      const context = contextOf(command);
      const language = format === 'json' ? 'en' : languageOf(command);
      const configs = await outdated(
        openProject(context),
        registryOf(context),
        keys.length > 0 ? keys : ['*'],
        language,
      );
      printAs(format, { configs }, outdatedText(configs, language));
      if (configs.some(({ status }) => status === 'unchecked')) process.exitCode = 3;
    });
}

function addBumpCommand(program: Command): void {
  const description = 'Change the image of configs and of their recipes, and append the changelog entry.';
  subcommand(program, 'bump', description, 'bump toy-fp8-local-disagg --image example.com/toy/engine:v1.1.0')
    .argument('<keys...>', 'config keys or patterns')
    .option('--image <reference>', 'the new image; no registry is asked')
    .addOption(new Option('--latest', 'the newest release of the same flavour').conflicts('image'))
    .option('--pin', "add the tag's digest")
    .option('--dry-run', 'show the edits, and write nothing')
    .addOption(formatOption('text', 'json'))
    .action(async (keys: string[], { format, ...flags }: Format & Omit<BumpOptions, 'keys'>, command: Command) => {
      const context = contextOf(command);
      const done = await bump(context, registryOf(context), { ...flags, keys });
      if (format === 'json')
        printJson({ configs: done?.configs ?? [], edits: done?.edits ?? [], notes: done?.notes ?? [] });
      else if (done) printText(bumpText(done, flags.dryRun ?? false));
    });
}

export function addImageCommands(program: Command): void {
  addOutdatedCommand(program);
  addBumpCommand(program);
}
