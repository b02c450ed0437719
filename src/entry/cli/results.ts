import type { Command } from 'commander';
import { RESULTS_FOLDER } from '../../core/names.ts';
import { openPlan } from '../../plan/read.ts';
import { withRepeats } from '../../plan/repeats.ts';
import type { Context } from '../../ports/context.ts';
import { requireResults, writeSweepArtifacts, type CollectOptions } from '../../results/commands/collect.ts';
import { compare, comparisonJson } from '../../results/commands/compare.ts';
import { reportMarkdown, sweepOf, sweepSummary, writeReport } from '../../results/commands/report.ts';
import { recordedRepeats } from '../../results/recorded-repeats.ts';
import { reportPage } from '../../results/report/html/page.ts';
import { collectionText, comparisonText } from '../../results/report/text.ts';
import type { SweepResult } from '../../results/sweep.ts';
import { baselineSources } from '../baseline-sources.ts';
import { formatOption, positiveInteger, repositoryName, subcommand } from './options.ts';
import { contextOf, languageOf, printAs, printJson, printText } from './terminal.ts';

export interface ResultFlags {
  plan: string;
  results: string;
}

interface Flags extends ResultFlags {
  label?: string[];
  format: string;
  output?: string;
  baseline?: string;
  repo?: string;
  runId?: number;
}

const REFERENCES = 'a file or folder, history, history:PLACE, run:ID, runs, api:YYYY-MM-DD or api';

export function withResults(command: Command): Command {
  return command
    .requiredOption('--plan <file>', 'the plan that was run')
    .option('--results <dir>', "the jobs' outcomes, at any depth", RESULTS_FOLDER);
}

function withBaseline(command: Command, fallback: string): Command {
  return withResults(command)
    .option('--baseline <reference>', `compare with ${REFERENCES} (default: ${fallback})`)
    .option('--label <name...>', 'as if the pull request had got these labels since, such as regression-accepted')
    .option('--repo <owner/name>', "whose runs are meant (default: the plan's, else the remote's)", repositoryName);
}

export function openResults(context: Context, { plan, results }: ResultFlags): CollectOptions {
  const options = { plan: withRepeats(openPlan(context, plan), recordedRepeats(context.files, results)), results };
  requireResults(context, options);
  return options;
}

async function compared(context: Context, flags: Flags): Promise<SweepResult> {
  const options = openResults(context, flags);
  const sources = baselineSources(context, { repo: flags.repo ?? options.plan.repo });
  return compare(context, sources, {
    ...options,
    baseline: flags.baseline,
    labels: flags.label,
    runId: flags.runId?.toString(),
  });
}

function runCollect(flags: Flags & { output: string }, command: Command): void {
  const context = contextOf(command);
  const sweep = sweepOf(context, openResults(context, flags));
  for (const note of sweep.notes) context.log.warning(note[languageOf(command)]);
  const folders = writeSweepArtifacts(context.files, flags.output, sweep.plan, sweep);
  for (const folder of folders) context.log.info(`wrote ${folder}`);
  const { counts, jobs, causes } = sweepSummary(sweep);
  printAs(flags.format, { counts, jobs, causes }, collectionText(sweep, languageOf(command)));
  if (sweep.verdict !== 'passed') process.exitCode = 1;
}

async function runCompare(flags: Flags, command: Command): Promise<void> {
  const context = contextOf(command);
  const sweep = await compared(context, flags);
  for (const note of [...sweep.jobs.flatMap(({ faults }) => faults), ...sweep.notes])
    context.log.warning(note[languageOf(command)]);
  printAs(flags.format, comparisonJson(sweep), comparisonText(sweep, languageOf(command)));
  if (sweep.verdict !== 'passed') process.exitCode = 1;
}

async function runReport(flags: Flags, command: Command): Promise<void> {
  const context = contextOf(command);
  const sweep = await compared(context, { baseline: 'none', ...flags });
  if (flags.output !== undefined) context.log.info(`wrote ${writeReport(context.files, flags.output, sweep)}`);
  if (flags.format === 'json') printJson(sweepSummary(sweep));
  else if (flags.format === 'html') printText(reportPage(sweep, languageOf(command)));
  else printText(reportMarkdown(sweep, languageOf(command)));
  if (sweep.verdict !== 'passed') process.exitCode = 1;
}

export function addResultCommands(program: Command): void {
  const gather = "Count a sweep's results against its plan, and write the rows that the viewer reads.";
  withResults(subcommand(program, 'collect', gather, 'collect --plan plan.json --output baseline'))
    .option('-o, --output <dir>', 'write a folder for each artifact there', '.sweepgate/report')
    .addOption(formatOption('text', 'json'))
    .action(runCollect);

  const deltas = "Show each point's change against a baseline, and check it against the thresholds.";
  const example = 'compare --plan plan.json --baseline api:2026-08-07';
  withBaseline(subcommand(program, 'compare', deltas, example), 'the setting baseline.source')
    .addOption(formatOption('text', 'json'))
    .action(runCompare);

  const tell = "Print a sweep's report in English and Chinese.";
  withBaseline(subcommand(program, 'report', tell, 'report --plan plan.json --baseline baseline --output out'), 'none')
    .option('--run-id <id>', 'the workflow run, for links to the viewer', positiveInteger)
    .option('-o, --output <dir>', 'also write it in every format to <dir>/sweep-report')
    .addOption(formatOption('markdown', 'html', 'json'))
    .action(runReport);
}
