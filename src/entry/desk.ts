import { git } from '../adapters/git/run.ts';
import type { Context } from '../commands/ports/context.ts';
import type { Desk } from '../commands/ports/desk.ts';
import type { GitHub } from '../commands/ports/github.ts';

export function openDesk(context: Context, github: GitHub): Desk {
  const changedPaths: Desk['changedPaths'] = (first, second) => {
    const listing = git(context.repository.root, [
      'diff-tree',
      '-r',
      '-z',
      '--name-only',
      '--no-renames',
      first,
      second,
    ]);
    return listing.toString().split('\0').filter(Boolean);
  };
  return { ...context, github, changedPaths };
}
