import type { Command } from 'commander';
import { jobRecipes, recipesDocument, recipesText, type RecipeOptions } from '../../plan/recipe-command.ts';
import { appendInteger, formatOption, subcommand } from './options.ts';
import { contextOf, printAs } from './terminal.ts';

type Flags = Omit<RecipeOptions, 'configKeys'> & { format: 'yaml' | 'json' };

export function addRecipeCommand(program: Command): void {
  const description = 'Print the srt-slurm recipe that each point of a config runs.';
  subcommand(program, 'recipe', description, 'recipe toy-disagg --conc 8')
    .argument('<key...>', 'config keys, or patterns with * and ?')
    .option('--conc <n...>', 'keep these concurrencies', appendInteger)
    .option('--evals', 'show the recipes of the eval jobs')
    .option('--cluster <id>', "fill in this cluster's values (default: the only one that the label reaches)")
    .option('--head <ref>', 'read this from git (default: the working tree)')
    .addOption(formatOption('yaml', 'json'))
    .action((configKeys: string[], { format, ...flags }: Flags, command: Command) => {
      const found = jobRecipes(contextOf(command), { ...flags, configKeys });
      printAs(format, recipesDocument(found), recipesText(found));
    });
}
