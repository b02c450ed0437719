import type { Command } from 'commander';
import { refresh, type RefreshOptions } from '../../pull-requests/refresh/refresh.ts';
import { candidateLine } from '../../pull-requests/refresh/section.ts';
import { formatOption, repositoryName, subcommand } from './options.ts';
import { contextOf, printAs } from './terminal.ts';

type Flags = RefreshOptions & { repo?: string; format: 'text' | 'json' };

export function addRefreshCommand(program: Command): void {
  const description = 'Take the steps that are due on image refresh pull requests, and open new ones.';
  subcommand(program, 'refresh', description, 'refresh --dry-run')
    .argument('[key]', 'start this config now, even during its cool-down')
    .option('--image <reference>', 'the image for it (default: its newest release)')
    .option('--repo <owner/name>', 'the GitHub repository (default: the remote `upstream` or `origin`)', repositoryName)
    .option('--dry-run', 'say what is due, and change nothing')
    .addOption(formatOption('text', 'json'))
    .action(async (config: string | undefined, { format, repo, ...flags }: Flags, command: Command) => {
      const context = contextOf(command);
      const services = (await import('../refresh-services.ts')).refreshServices(context, { repo });
      const { candidates, exitCode } = await refresh(context, services, { ...flags, config });
      printAs(format, { candidates }, candidates.map(candidateLine).join('\n') || 'Nothing is due.');
      process.exitCode = exitCode;
    });
}
