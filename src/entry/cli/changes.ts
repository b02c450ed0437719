import type { Command } from 'commander';
import { addChangelogCommand } from './changelog.ts';
import { addCheckCommand } from './check.ts';
import { addDiffCommand } from './diff.ts';
import { addPlanCommand } from './plan.ts';

export function addChangeCommands(program: Command): void {
  for (const add of [addCheckCommand, addPlanCommand, addDiffCommand, addChangelogCommand]) add(program);
}
