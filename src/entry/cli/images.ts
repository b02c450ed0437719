import { Option, type Command } from 'commander';
import type { BumpOptions } from '../../images/bump/command.ts';
import type { Registry } from '../../ports/registry.ts';
import type { RefreshOptions } from '../../pull-requests/refresh/refresh.ts';
import { formatOption, repositoryName, subcommand } from './options.ts';
import { contextOf, printJson, printText } from './terminal.ts';

interface Format {
  format: 'text' | 'json';
}

const registry = async (): Promise<Registry> =>
  (await import('../../adapters/registry/client.ts')).openRegistry(process.env);

function addOutdatedCommand(program: Command): void {
  subcommand(
    program,
    'outdated',
    'List the configs whose image has a newer release in its registry.',
    "outdated '*-vllm*'",
  )
    .argument('[keys...]', 'config keys or patterns (default: all)')
    .addOption(formatOption('text', 'json'))
    .action(async (keys: string[], { format }: Format, command: Command) => {
      const { openProject } = await import('../../plan/open.ts');
      const { outdated } = await import('../../images/outdated.ts');
      const configs = await outdated(openProject(contextOf(command)), await registry(), keys.length > 0 ? keys : ['*']);
      if (format === 'json') printJson({ configs });
      else printText((await import('../../images/text.ts')).outdatedText(configs));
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
      const { bump } = await import('../../images/bump/command.ts');
      const done = await bump(contextOf(command), await registry(), { ...flags, keys });
      if (format === 'json')
        printJson({ configs: done?.configs ?? [], edits: done?.edits ?? [], notes: done?.notes ?? [] });
      else if (done) printText((await import('../../images/text.ts')).bumpText(done, flags.dryRun ?? false));
    });
}

function addRefreshCommand(program: Command): void {
  const description = 'Take the steps that are due on image refresh pull requests, and open new ones.';
  subcommand(program, 'refresh', description, 'refresh --dry-run')
    .argument('[key]', 'start this config now, even during its cool-down')
    .option('--image <reference>', 'the image for it (default: its newest release)')
    .option('--repo <owner/name>', 'the GitHub repository (default: the remote `origin`)', repositoryName)
    .option('--dry-run', 'say what is due, and change nothing')
    .addOption(formatOption('text', 'json'))
    .action(
      async (
        config: string | undefined,
        { format, repo, ...flags }: Format & RefreshOptions & { repo?: string },
        command: Command,
      ) => {
        const { refresh } = await import('../../pull-requests/refresh/refresh.ts');
        const { refreshServices } = await import('../refresh-services.ts');
        const { candidateLine } = await import('../../pull-requests/refresh/text.ts');
        const context = contextOf(command);
        const { candidates, exitCode } = await refresh(context, refreshServices(context, { repo }), {
          ...flags,
          config,
        });
        if (format === 'json') printJson({ candidates });
        else printText(candidates.map(candidateLine).join('\n') || 'Nothing is due.');
        process.exitCode = exitCode;
      },
    );
}

export function addImageCommands(program: Command): void {
  addOutdatedCommand(program);
  addBumpCommand(program);
  addRefreshCommand(program);
}
