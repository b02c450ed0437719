import path from 'node:path';
import { cached } from '../../core/collections.ts';
import { concurrencies } from '../../matrix/concurrency.ts';
import { entriesOf } from '../../project/configs/entries.ts';
import { kindOfEntry } from '../../project/scripts.ts';
import type { Change } from '../change.ts';
import { changedShared } from '../inputs/compare.ts';
import type { Input } from '../inputs/inputs.ts';
import { changedFiles, inputsAsLaunched, inputsOf } from '../inputs/project.ts';

/** A launcher, another shared file or a setting that changed, and the points that were there before and depend on it. */
export interface SharedChange {
  input: Input;
  points: number;
  configs: string[];
}

/** Masters, recipes and the changelog are no shared things, and most changes touch nothing else. */
export function touchesOtherFiles(change: Change): boolean {
  const { head } = change;
  const isOurs = (file: string): boolean =>
    file === head.changelogFile ||
    head.masterFiles.includes(file) ||
    (/\.ya?ml$/.test(file) && head.recipes.folders.some((folder) => folder !== '' && file.startsWith(folder)));
  const isWatched = (file: string): boolean => inputsOf(head).isWatched(file);
  return changedFiles(change).some((file) => !isOurs(path.posix.join(head.root, file)) || isWatched(file));
}

export function sharedChanges(change: Change): SharedChange[] {
  const { base, head } = change;
  if (!touchesOtherFiles(change) || base.runners.error || head.runners.error) return [];
  const [before, after] = inputsAsLaunched(change);
  const byKind = new Map<string, Input[]>();
  const changes = new Map<string, SharedChange>();
  for (const key of head.masters.keys.filter((each) => base.masters.has(each))) {
    const config = head.masters.config(key).value?.config;
    if (!config) continue;
    for (const located of entriesOf(key, config)) {
      const kind = kindOfEntry(key, config, located);
      const id = JSON.stringify([kind.runner, kind.framework, kind.scope, kind.work]);
      for (const input of cached(byKind, id, () => changedShared(kind, before, after))) {
        const found = cached(changes, input.name, () => ({ input, points: 0, configs: [] }));
        found.points += concurrencies(located).length;
        if (found.configs.at(-1) !== key) found.configs.push(key);
      }
    }
  }
  return [...changes.values()];
}
