import type { Command } from 'commander';

export function addWorkflowCommands(program: Command): Command {
  return program;
}
