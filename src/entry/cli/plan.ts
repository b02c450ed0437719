import { Option, type Command } from 'commander';
import { toJson } from '../../core/json.ts';
import { planAddedEntries, planSelection, warnOfPlan } from '../../plan/command.ts';
import { inferencexPlan } from '../../plan/inferencex.ts';
import type { ChangeOptions } from '../../plan/open.ts';
import { planText } from '../../plan/text.ts';
import { parseMatrixCommand } from '../matrix-command.ts';
import { formatOption, subcommand, withRevisions } from './options.ts';
import { contextOf, languageOf, printJson, printMatrix, printText } from './terminal.ts';

interface Flags extends ChangeOptions {
  label?: string[];
  matrix?: string;
  output?: string;
  format: 'text' | 'json' | 'inferencex';
}

export function addPlanCommand(program: Command): void {
  const description = 'List the jobs that the added changelog entries ask for, and what they cost.';
  const matrixHelp = "plan a matrix command's rows instead, such as 'test-config --config-keys KEY'";
  withRevisions(subcommand(program, 'plan', description, 'plan --label sweep-enabled --output plan.json'))
    .option('--label <name...>', 'plan as if the pull request had these labels')
    .addOption(new Option('--matrix <command>', matrixHelp).conflicts('base'))
    .option('-o, --output <file>', 'also write plan.json there')
    .addOption(formatOption('text', 'json', 'inferencex'))
    .action(({ label: labels, matrix, output, format, base, head }: Flags, command: Command) => {
      const context = contextOf(command);
      const selection = matrix === undefined ? undefined : parseMatrixCommand(matrix);
      const plan = selection
        ? planSelection(context, { ...selection, head, labels })
        : planAddedEntries(context, { base, head, labels });
      if (format !== 'inferencex') warnOfPlan(context, plan, languageOf(command));
      if (format === 'inferencex') printMatrix(inferencexPlan(plan));
      else if (format === 'json') printJson(plan);
      else printText(planText(plan, languageOf(command)));
      if (output !== undefined) context.files.write(output, toJson(plan));
    });
}
