import path from 'node:path';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { localFiles } from '../../adapters/files.ts';
import { slurmCommands } from '../../adapters/slurm/commands.ts';
import { groupBy } from '../../core/collections.ts';
import { pluralize } from '../../core/wording.ts';
import { EXAMPLES, init, type InitOptions, type Installation } from '../../init/init.ts';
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
  const description =
    'Install the workflows, their actions and editor schemas. A repository without configs also gets a starter.';
  subcommand(program, 'init', description, 'init --example')
    .option('--uses <owner/repo@ref>', 'refer to the actions there instead of copying them', actionSource)
    .addOption(
      new Option('--example [name]', 'install an example instead of the starter config (default: toy)').choices(
        EXAMPLES,
      ),
    )
    .option('--branch <name>', "the default branch (default: the clone's)", branchName)
    .option('--force', 'replace workflows, actions and schemas that differ; never configs or settings')
    .option('--dry-run', 'write nothing')
    .addOption(formatOption('text', 'json'))
    .action(async (flags: Partial<InitOptions> & { format: 'text' | 'json' }, command: Command) => {
      const context = contextOf(command);

      const branch = flags.branch ?? context.git.defaultBranchName();
      // This runs from dist/chunks/.
      const source = localFiles(path.join(import.meta.dirname, '../..'));
      const installation = await init(context, source, slurmCommands(process.env), { ...flags, branch });
      printAs(flags.format, installation, installationText(installation, flags.dryRun ?? false));
    });
}
