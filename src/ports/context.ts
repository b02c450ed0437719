import type { PresetName } from '../project/presets/table.ts';
import type { Clock } from './clock.ts';
import type { Files } from './files.ts';
import type { Git } from './git.ts';
import type { Shell } from './shell.ts';

/** Progress and notes, apart from a command's data. Lines may contain anyone's text, so implementations sanitize them. */
export interface Log {
  info(line: string): void;
  notice(line: string): void;
  warning(line: string): void;
}

/** What every command gets from the command line or from an action. */
export interface Context {
  /** Absolute. */
  cwd: string;
  /** Overrules the preset in the settings file. */
  preset: PresetName | undefined;
  git: Git;
  files: Files;
  log: Log;
  shell: Shell;
  clock: Clock;
}
