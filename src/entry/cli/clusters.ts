import type { Command } from 'commander';
import { clean } from '../../cluster/commands/clean.ts';
import { stage } from '../../cluster/commands/stage.ts';
import { columns } from '../../core/terminal.ts';
import { openSession } from '../cluster-ports.ts';
import { addCapacityCommand } from './capacity.ts';
import { formatOption, subcommand } from './options.ts';
import { planFrom, withPlanSource, type PlanFlags } from './plan-source.ts';
import { addRunCommand } from './run.ts';
import { contextOf, printJson, printText } from './terminal.ts';

interface StageFlags extends PlanFlags {
  cluster?: string[];
  dryRun?: boolean;
  format: 'text' | 'json';
}

function addStageCommand(program: Command): void {
  const description = "Import the container images of a plan's jobs, each once.";
  withPlanSource(subcommand(program, 'stage', description, 'stage --plan plan.json --cluster h200'))
    .option('--cluster <id...>', 'only on these clusters (default: all that the jobs can reach)')
    .option('--dry-run', 'list the images and their files, and import nothing')
    .addOption(formatOption('text', 'json'))
    .action(async (flags: StageFlags, command: Command) => {
      const context = contextOf(command);
      const plan = planFrom(context, flags);
      const session = openSession(context);
      const images = await stage(session, plan, { clusters: flags.cluster, dryRun: flags.dryRun });
      if (flags.format === 'json') return printJson({ images });
      const rows = images.map(({ cluster, import: mode, uri, file }) => [cluster ?? '', mode, uri, file]);
      printText(columns(rows) || 'No image to stage.');
    });
}

function addCleanCommand(program: Command): void {
  subcommand(program, 'clean', 'Cancel the jobs that killed runs have left on this machine, and no others.', 'clean')
    .option('--dry-run', 'name them, and cancel nothing')
    .action(async ({ dryRun }: { dryRun?: boolean }, command: Command) => {
      const session = openSession(contextOf(command));
      if (!(await clean(session, { dryRun }))) process.exitCode = 3;
    });
}

export function addClusterCommands(program: Command): void {
  for (const add of [addCapacityCommand, addStageCommand, addRunCommand, addCleanCommand]) add(program);
}
