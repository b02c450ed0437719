import type { Command } from 'commander';
import { addPlanCommand } from './plan.ts';

export function addChangeCommands(program: Command): void {
  addPlanCommand(program);
}
