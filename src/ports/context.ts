import type { PresetName } from '../project/presets/table.ts';
import type { Files } from './files.ts';
import type { Git } from './git.ts';

/** Progress and notes, apart from a command's data. Lines may hold anyone's text: the front makes them inert. */
export interface Log {
  info(line: string): void;
  notice(line: string): void;
  warning(line: string): void;
}

/** What every command gets from its front, the command line or an action. */
export interface Context {
  /** Absolute. */
  cwd: string;
  /** Overrules the preset in the settings file. */
  preset: PresetName | undefined;
  git: Git;
  files: Files;
  log: Log;
}
