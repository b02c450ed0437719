import type { Command } from 'commander';

export function addClusterCommands(program: Command): Command {
  return program;
}
