import { Option, type Command } from 'commander';
import { SCENARIOS, type Scenario } from '#schemas/project/configs/master.schema.ts';
import { UsageError } from '../../core/failures.ts';
import { pluralize } from '../../core/wording.ts';
import { addEntry, linkEntries, type EditOptions } from '../../plan/changelog-commands/edit.ts';
import { driveMerge, resolveConflict, type ResolveOptions } from '../../plan/changelog-commands/resolve.ts';
import { positiveInteger, repositoryName, subcommand } from './options.ts';
import { contextOf, printText } from './terminal.ts';

interface AddFlags extends EditOptions {
  description: string[];
  configKeys?: string[];
  scenarioType?: Scenario[];
  evalsOnly?: boolean;
  allEvals?: boolean;
  evals: boolean;
  appendOnly?: boolean;
  retired?: boolean;
  pr?: number;
}

function withTargetFlags(command: Command): Command {
  return command
    .option('--base <ref>', 'the branch that the change is meant for (default: the default branch)')
    .option('--dry-run', 'say what would be done');
}

function withEditFlags(command: Command): Command {
  const help = "for the link (default: that of the changelog's last link, else of the git remote)";
  return withTargetFlags(command.option('--repo <owner/name>', help, repositoryName));
}

const editOptions = (flags: EditOptions): EditOptions => ({ ...flags, server: process.env.GITHUB_SERVER_URL });

function addAdd(parent: Command): void {
  const description = 'Append an entry, by default for the configs with new or changed points.';
  withEditFlags(subcommand(parent, 'add', description, "changelog add --description 'Update the image to v1.1.0.'"))
    .requiredOption('-m, --description <text...>', 'what changed, a line each')
    .option('--config-keys <key...>', 'keys, or patterns with * and ?')
    .addOption(new Option('--scenario-type <type...>', 'run only these scenarios').choices(SCENARIOS))
    .option('--evals-only', 'run no throughput jobs')
    .option('--all-evals', 'run no throughput jobs, and evaluate every row')
    .addOption(new Option('--no-evals', 'run no eval jobs').conflicts(['evalsOnly', 'allEvals']))
    .addOption(new Option('--append-only', 'run only the added points').conflicts(['evalsOnly', 'allEvals', 'evals']))
    .addOption(
      new Option('--retired', 'record removed configs, by default all that the change removes').conflicts([
        'scenarioType',
        'evalsOnly',
        'allEvals',
        'evals',
        'appendOnly',
      ]),
    )
    .option('--pr <number>', 'link to this pull request (default: a placeholder)', positiveInteger)
    .action((flags: AddFlags, command: Command) => {
      const context = contextOf(command);
      const fields = {
        description: flags.description,
        'config-keys': flags.configKeys,
        'scenario-type': flags.scenarioType,
        'evals-only': flags.evalsOnly,
        'all-evals': flags.allEvals,
        'no-evals': !flags.evals,
        'append-only': flags.appendOnly,
        retired: flags.retired,
      };
      printText(addEntry(context, fields, flags.pr, editOptions(flags)).trimEnd());
    });
}

function addLink(parent: Command): void {
  const description = 'Replace the placeholder links of the added entries.';
  withEditFlags(subcommand(parent, 'link', description, 'changelog link --pr 123'))
    .requiredOption('--pr <number>', 'the pull request', positiveInteger)
    .action((flags: EditOptions & { pr: number }, command: Command) => {
      const context = contextOf(command);
      const { link, count } = linkEntries(context, flags.pr, editOptions(flags));
      const done = `${flags.dryRun ? 'Would link' : 'Linked'} ${pluralize(count, 'entry', 'entries')} to ${link}`;
      context.log.info(count > 0 ? done : 'No added entry has a placeholder.');
    });
}

function addResolve(parent: Command): void {
  const description = "Resolve a conflict in the changelog: the target branch's file, then this branch's entries.";
  withTargetFlags(subcommand(parent, 'resolve', description, 'changelog resolve'))
    .argument('[files...]', "git's %O %A %B, to act as a merge driver")
    .action((files: string[], flags: ResolveOptions, command: Command) => {
      const context = contextOf(command);

      const [ancestor, ours, theirs, ...others] = files;
      if (ancestor && ours && theirs && others.length === 0)
        return driveMerge(context, [ancestor, ours, theirs], flags);
      if (files.length > 0) throw new UsageError('as a merge driver, `changelog resolve` takes three files: %O %A %B');
      const { file, appended } = resolveConflict(context, flags);
      const result = `the target's entries, then ${appended} of this branch`;
      context.log.info(flags.dryRun ? `Would resolve ${file}: ${result}.` : `Resolved and staged ${file}: ${result}.`);
    });
}

export function addChangelogCommand(program: Command): void {
  const description = 'Edit the changelog and keep its other entries as they are.';
  const parent = subcommand(program, 'changelog', description, 'changelog link --pr 123');
  for (const add of [addAdd, addLink, addResolve]) add(parent);
}
