import { git } from '../adapters/git/run.ts';
import type { Context } from '../ports/context.ts';
import type { GitHub } from '../ports/github.ts';
import type { Desk } from '../pull-requests/context.ts';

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
