import path from 'node:path';
import { InvalidArgumentError, type Command } from 'commander';
import { localFiles } from '../../adapters/files.ts';
import { groupBy } from '../../core/collections.ts';
import { pluralize } from '../../core/wording.ts';
import { init, type InitOptions, type Installation } from '../../init/init.ts';
import type { ActionSource } from '../../init/installation.ts';
import { formatOption, subcommand } from './options.ts';
import { contextOf, printAs } from './terminal.ts';

function actionSource(text: string): ActionSource {
  const [, repo, ref] = /^(\w[\w.-]*\/[\w.-]+)@(\w[\w./+-]*)$/.exec(text) ?? [];
  if (repo === undefined || ref === undefined) throw new InvalidArgumentError('Give it as OWNER/REPO@REF.');
  return { repo, ref };
}

function branchName(text: string): string {
  if (!/^[^\s~^:?*[\\]+$/.test(text)) throw new InvalidArgumentError('That is not a valid branch name.');
  return text;
}

function installationText({ preset, files, steps }: Installation, dryRun: boolean): string {
  const folded = files.map(
    ({ file, state }) => `${state.padEnd(9)} ${file.replace(/^(\.github\/sweepgate|examples)\/.*/, '$1/')}`,
  );
  const lines = [...groupBy(folded, (line) => line)].map(([line, { length }]) =>
    line.endsWith('/') ? `  ${line} (${pluralize(length, 'file')})` : `  ${line}`,
  );
  return [
    `Preset: ${preset}${dryRun ? '. This is a dry run; nothing was written.' : ''}`,
    ...lines,
    '\nWhat is left to do:',
    ...steps.map((step, index) => `  ${index + 1}. ${step}`),
  ].join('\n');
}

export function addInitCommand(program: Command): void {
  const description = 'Install the workflows, their actions, settings and editor schemas in this repository.';
  subcommand(program, 'init', description, 'init --example')
    .option('--uses <owner/repo@ref>', 'refer to the actions there instead of copying them', actionSource)
    .option('--example', 'also install the example configs, changelog and workload')
    .option('--branch <name>', "the default branch (default: the clone's)", branchName)
    .option('--force', 'replace workflows, actions and schemas that differ; never configs or settings')
    .option('--dry-run', 'write nothing')
    .addOption(formatOption('text', 'json'))
    .action((flags: Partial<InitOptions> & { format: 'text' | 'json' }, command: Command) => {
      const context = contextOf(command);

      const branch = flags.branch ?? context.git.defaultBranchName();
      // This runs from dist/chunks/.
      const installation = init(context, localFiles(path.join(import.meta.dirname, '../..')), { ...flags, branch });
      printAs(flags.format, installation, installationText(installation, flags.dryRun ?? false));
    });
}
