import type { Command } from 'commander';

export function addResultCommands(program: Command): Command {
  return program;
}
