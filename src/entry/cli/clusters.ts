import { Option, type Command } from 'commander';
import { sum } from 'd3-array';
import { clean } from '../../cluster/commands/clean.ts';
import { doctor } from '../../cluster/commands/doctor.ts';
import { prune } from '../../cluster/commands/prune.ts';
import { stage } from '../../cluster/commands/stage.ts';
import { doctorText, hasFailed, lineIn } from '../../cluster/doctor/line.ts';
import { UsageError } from '../../core/failures.ts';
import { columns } from '../../core/terminal.ts';
import { formatBytes, pluralize } from '../../core/wording.ts';
import { planSelection } from '../../plan/command.ts';
import type { Context } from '../../ports/context.ts';
import { openSession } from '../cluster-ports.ts';
import { parseWait } from '../wait.ts';
import { addCapacityCommand } from './capacity.ts';
import { formatOption, subcommand } from './options.ts';
import { planFrom, withPlanSource, type PlanFlags } from './plan-source.ts';
import { addRunCommand } from './run.ts';
import { contextOf, languageOf, printAs, printJson, printText } from './terminal.ts';

interface StageFlags extends PlanFlags {
  cluster?: string[];
  dryRun?: boolean;
  prune?: boolean;
  delete?: boolean;
  format: 'text' | 'json';
}

function pruneImages(context: Context, flags: StageFlags): void {
  const plans = flags.plan === undefined ? [] : [planFrom(context, flags)];
  // An eval may have a recipe of its own.
  const [benchmarks, evals] = [planSelection(context, { noEvals: true }), planSelection(context, { allEvals: true })];
  const removed = flags.delete === true && !flags.dryRun;
  const unused = prune(openSession(context), [benchmarks, evals, ...plans], {
    clusters: flags.cluster,
    remove: removed,
  });
  const total = `${pluralize(unused.length, 'unused image')}, ${formatBytes(sum(unused, ({ bytes }) => bytes))}`;
  const summary = removed
    ? `Removed ${total}.`
    : `${total}. Other branches or teams may use them; --delete removes them.`;
  const rows = unused.map(({ cluster, file, bytes }) => [cluster, formatBytes(bytes), file]);
  printAs(flags.format, { unused, removed }, unused.length > 0 ? `${columns(rows)}\n${summary}` : 'No unused image.');
}

function addStageCommand(program: Command): void {
  const description = "Import the container images of a plan's jobs, each once.";
  withPlanSource(subcommand(program, 'stage', description, 'stage --plan plan.json --cluster h200'))
    .option('--cluster <id...>', 'only on these clusters (default: all that the jobs can reach)')
    .option('--dry-run', 'list the images and their files, and import nothing')
    .addOption(
      new Option('--prune', 'instead, list the staged images that no config, nor --plan, uses').conflicts([
        'base',
        'head',
        'label',
      ]),
    )
    .option('--delete', 'with --prune, remove them')
    .addOption(formatOption('text', 'json'))
    .action(async (flags: StageFlags, command: Command) => {
      const context = contextOf(command);
      if (flags.prune) return pruneImages(context, flags);
      if (flags.delete) throw new UsageError('--delete needs --prune');
      const plan = planFrom(context, flags);
      const session = openSession(context);
      const images = await stage(session, plan, { clusters: flags.cluster, dryRun: flags.dryRun });
      if (flags.format === 'json') return printJson({ images });
      const rows = images.map(({ cluster, import: mode, uri, file }) => [cluster ?? '', mode, uri, file]);
      printText(columns(rows) || 'No image to stage.');
    });
}

function addDoctorCommand(program: Command): void {
  const description = 'Check that a cluster can run the configs, with one short job.';
  subcommand(program, 'doctor', description, 'doctor --cluster h200')
    .option('--cluster <id>', 'the cluster of this machine; needed if the configs use several')
    .option('--wait <duration>', 'how long the job may wait in the queue', '10m')
    .addOption(formatOption('text', 'json'))
    .action(async (flags: { cluster?: string; wait: string; format: string }, command: Command) => {
      const queueMinutes = (parseWait(flags.wait) ?? 0) / 60_000;
      const context = contextOf(command);
      const plan = planSelection(context, { noEvals: true });
      const checks = await doctor(openSession(context), plan, { cluster: flags.cluster, queueMinutes });
      printAs(
        flags.format,
        { checks: checks.map((line) => lineIn('en', line)) },
        doctorText(checks, languageOf(command)),
      );
      if (checks.some(hasFailed)) process.exitCode = 1;
    });
}

function addCleanCommand(program: Command): void {
  subcommand(
    program,
    'clean',
    'Cancel the jobs that killed runs have left on this machine, and keep what they measured.',
    'clean',
  )
    .option('--dry-run', 'name them, and cancel nothing')
    .action(async ({ dryRun }: { dryRun?: boolean }, command: Command) => {
      const session = openSession(contextOf(command));
      if (!(await clean(session, { dryRun }))) process.exitCode = 3;
    });
}

export function addClusterCommands(program: Command): void {
  for (const add of [addDoctorCommand, addCapacityCommand, addStageCommand, addRunCommand, addCleanCommand])
    add(program);
}
