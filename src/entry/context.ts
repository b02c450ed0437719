import { realpathSync } from 'node:fs';
import { localFiles, statOf } from '../adapters/files.ts';
import { LocalGit } from '../adapters/git/repository.ts';
import { systemClock } from '../adapters/host/clock.ts';
import { bash } from '../adapters/host/shell.ts';
import { UsageError } from '../core/failures.ts';
import { suggestionTail } from '../core/suggest.ts';
import type { Context, Log } from '../ports/context.ts';
import { PRESET_NAMES } from '../project/presets/table.ts';

export interface ContextOptions {
  directory?: string;
  preset?: string;
  fetchEnv?: NodeJS.ProcessEnv;
}

export function openContext({ directory = '.', preset: name, fetchEnv }: ContextOptions, log: Log): Context {
  if (!statOf(directory)?.isDirectory()) throw new UsageError(`there is no directory ${directory}`);
  const preset = PRESET_NAMES.find((known) => known === name);
  if (name !== undefined && !preset)
    throw new UsageError(`there is no preset \`${name}\`${suggestionTail(name, PRESET_NAMES)}`);
  const cwd = realpathSync(directory);
  return {
    cwd,
    preset,
    log,
    shell: bash,
    clock: systemClock,
    files: localFiles(cwd),
    git: new LocalGit(cwd, fetchEnv),
  };
}
