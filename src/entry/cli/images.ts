import type { Command } from 'commander';

export function addImageCommands(program: Command): Command {
  return program;
}
