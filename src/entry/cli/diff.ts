import type { Command } from 'commander';
import { InputError } from '../../core/failures.ts';
import { beyondAllowed, diff } from '../../plan/diff/command.ts';
import { diffText } from '../../plan/diff/text.ts';
import type { ChangeOptions } from '../../plan/open.ts';
import { formatOption, subcommand, withRevisions } from './options.ts';
import { contextOf, languageOf, printAs } from './terminal.ts';

interface Flags extends ChangeOptions {
  only?: string[];
  format: 'text' | 'json';
}

export function addDiffCommand(program: Command): void {
  const description = 'Show which points a change adds, removes and alters.';
  withRevisions(subcommand(program, 'diff', description, 'diff --only image'))
    .option(
      '--only <field...>',
      'fail if anything else changed; `image` covers its copies in recipes, `conc` added and removed points',
    )
    .addOption(formatOption('text', 'json'))
    .action(({ only, format, base, head }: Flags, command: Command) => {
      const report = diff(contextOf(command), { base, head });
      printAs(format, report, diffText(report, languageOf(command)));
      const others = only ? beyondAllowed(report, only) : [];
      if (others.length > 0) throw new InputError(`more changed than ${only?.join(', ')}:\n${others.join('\n')}`);
    });
}
