import { Option, type Command } from 'commander';
import { check, type CheckOptions, type CheckReport } from '../../check/command.ts';
import { applyFixes } from '../../check/fix.ts';
import { findingsJson, findingsSarif } from '../../check/output/json.ts';
import { checkVerdict } from '../../check/output/summary.ts';
import { isError, type Language } from '../../core/diagnostic.ts';
import type { Context } from '../../ports/context.ts';
import { VERSION } from '../version.ts';
import { formatOption, positiveInteger, repositoryName, subcommand, withRevisions } from './options.ts';
import { contextOf, languageOf, printJson, wantsColour } from './terminal.ts';

interface Flags extends CheckOptions {
  label?: string[];
  online?: boolean;
  fix?: boolean;
  dryRun?: boolean;
  format: 'text' | 'json' | 'sarif';
}

async function runCheck(context: Context, flags: Flags): Promise<CheckReport> {
  const options = { ...flags, labels: flags.label, server: process.env.GITHUB_SERVER_URL };
  if (flags.fix) await applyFixes(context, options, flags.dryRun ?? false);
  if (!flags.online) return check(context, options);
  const { registryOf } = await import('../registry.ts');
  return check(context, options, registryOf(context, flags.base));
}

async function printFindings({ diagnostics }: CheckReport, { format }: Flags, language: Language): Promise<void> {
  if (format !== 'text') {
    return printJson(format === 'json' ? findingsJson(diagnostics) : findingsSarif(diagnostics, VERSION));
  }
  const frames = diagnostics.length > 0 ? await import('../../check/output/code-frames.ts') : undefined;
  const style = { language, colour: wantsColour(process.stdout) };
  const findings = diagnostics.map((diagnostic) => frames?.codeFrame(diagnostic, style));
  process.stdout.write(`${[...findings, checkVerdict(diagnostics)[language]].join('\n\n')}\n`);
}

export function addCheckCommand(program: Command): void {
  const description = 'Find the mistakes in a change to configs, recipes and the changelog.';
  withRevisions(subcommand(program, 'check', description, 'check --base main --pr 123 --repo acme/bench'))
    .option('--pr <number>', 'the pull request that added entries must link to', positiveInteger)
    .option('--repo <owner/name>', 'the repository that links must name', repositoryName)
    .option('--label <name...>', 'check as if the pull request had these labels')
    .option('--all', 'check every config, not only those that the change touches')
    .option('--online', 'ask the registries whether the images exist')
    .addOption(new Option('--fix', 'first apply the safe fixes to the working tree').conflicts('head'))
    .option('--dry-run', 'with --fix, only name the fixes')
    .addOption(formatOption('text', 'json', 'sarif'))
    .action(async (flags: Flags, command: Command) => {
      const result = await runCheck(contextOf(command), flags);
      await printFindings(result, flags, languageOf(command));
      if (result.diagnostics.some(isError)) process.exitCode = 1;
    });
}
