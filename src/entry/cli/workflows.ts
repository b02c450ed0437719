import type { Command } from 'commander';
import { addInitCommand } from './init.ts';

export function addWorkflowCommands(program: Command): void {
  addInitCommand(program);
}
