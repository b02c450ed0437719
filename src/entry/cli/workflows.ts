import type { Command } from 'commander';
import { addDispatchCommand } from './dispatch.ts';
import { addInitCommand } from './init.ts';

export function addWorkflowCommands(program: Command): void {
  addDispatchCommand(program);
  addInitCommand(program);
}
