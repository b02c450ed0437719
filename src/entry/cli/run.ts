import { InvalidArgumentError, type Command } from 'commander';
import { MOST_REPEATS } from '#schemas/project/configs/verdict.schema.ts';
import { dryRunText, runSummary } from '../../cluster/commands/run-text.ts';
import { dryRun, run, type RunOptions } from '../../cluster/commands/run.ts';
import { InputError } from '../../core/failures.ts';
import type { Plan } from '../../plan/plan.schema.ts';
import type { Context } from '../../ports/context.ts';
import { openSession } from '../cluster-ports.ts';
import { parseWait } from '../wait.ts';
import { formatOption, positiveInteger, subcommand } from './options.ts';
import { planFrom, withPlanSource, type PlanFlags } from './plan-source.ts';
import { contextOf, languageOf, printAs } from './terminal.ts';

interface Flags extends PlanFlags, Omit<RunOptions, 'gate' | 'stage' | 'attempt'> {
  gate: boolean;
  wait?: string;
  telemetry?: string;
  dryRun?: boolean;
  format: 'text' | 'json';
}

function repeatCount(text: string): number {
  if (positiveInteger(text) > MOST_REPEATS) throw new InvalidArgumentError(`Give at most ${MOST_REPEATS}.`);
  return Number(text);
}

/** Jobs run the files of the working tree, whichever commit was planned. */
function checkCheckout({ git, files, log }: Context, { head }: Plan, flags: Flags): void {
  if (head === null || !files.exists(`${git.root}/.git`) || git.commitOf('HEAD') === head) return;
  const problem = `the plan measures ${head.slice(0, 12)}, but jobs run the files of another commit that is checked out`;
  if (flags.head !== undefined && !flags.dryRun) throw new InputError(`${problem}; check out ${flags.head}`);
  log.warning(problem);
}

export function addRunCommand(program: Command): void {
  const description = "Run a plan's jobs here or on Slurm. Run it again to go on after an interruption.";
  withPlanSource(subcommand(program, 'run', description, 'run --plan plan.json --parallel 4'))
    .option('--job <id>', 'run only this job, and show its log')
    .option('--results <dir>', 'where outcomes, logs and results go (default: .sweepgate/results)')
    .option('--parallel <n>', 'jobs at a time (default: 32 on Slurm, else 1)', positiveInteger)
    .option('--cluster <id>', 'the cluster of this machine; jobs for others are left out')
    .option('--runner <name>', 'run as this runner of the runners file (default: $RUNNER_NAME)')
    .option('--fresh', 'also run the jobs that have passed before')
    .option('--repeats <n>', 'run each benchmark job this many times, to measure its noise', repeatCount)
    .option('--follow', "show the jobs' logs as they grow")
    .option('--wait <duration>', 'wait this long for a busy cluster, such as 30m')
    .option('--telemetry <url|file>', 'overrules the setting capacity.telemetry')
    .option('--no-gate', 'start the jobs however full the cluster is')
    .option('--dry-run', "print each job's arguments and environment, and start nothing")
    .addOption(formatOption('text', 'json'))
    .action(async (flags: Flags, command: Command) => {
      const waitMs = parseWait(flags.wait);
      const context = contextOf(command);
      const plan = planFrom(context, flags);
      checkCheckout(context, plan, flags);
      const session = openSession(context);
      const runner = (flags.runner ?? process.env.RUNNER_NAME) || undefined;
      const gate = flags.gate ? { waitMs, telemetry: flags.telemetry } : undefined;
      const options = { ...flags, runner, gate, stage: true };
      if (flags.dryRun) {
        const jobs = dryRun(session, plan, options);
        return printAs(flags.format, { jobs }, dryRunText(jobs));
      }
      const jobs = await run(session, plan, options);
      printAs(flags.format, { jobs }, runSummary(jobs, languageOf(command)));
      if (jobs.some(({ verdict }) => verdict !== 'passed')) process.exitCode = 1;
    });
}
