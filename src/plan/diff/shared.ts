import { sum } from 'd3-array';
import { groupBy } from '../../core/collections.ts';
import { pointsIn } from '../../matrix/concurrency.ts';
import { entriesOf } from '../../project/configs/entries.ts';
import { pathsIn, resultScriptIn } from '../../project/launchers.ts';
import type { Project } from '../../project/project.ts';
import { fitsTemplates, kindOfEntry, type LaunchKind } from '../../project/scripts.ts';
import { settingsFileOf } from '../../project/settings/read.ts';
import type { Change } from '../change.ts';
import { changedShared } from '../inputs/compare.ts';
import type { Input } from '../inputs/inputs.ts';
import { changedFiles, changedPaths, inputsAsLaunched, inputsOf, launchKinds } from '../inputs/project.ts';

/** A launcher, another shared file or a setting that changed, and the points that were there before and depend on it. */
export interface SharedChange {
  input: Input;
  points: number;
  configs: string[];
}

/** A quick test, so that most changes need not read every config's runners. */
export function mayTouchShared(change: Change): boolean {
  const { base, head } = change;
  const { launch, clusters } = head.settings;
  const launchers = [
    launch,
    ...Object.values(clusters).flatMap((own) => [own, ...Object.values(own.frameworks ?? {})]),
  ];
  const isNamed = fitsTemplates([
    ...launchers.flatMap(({ command = [], srtctl }) => pathsIn([...command, ...(srtctl?.prepare ?? [])])),
    ...launch.source.map(({ file }) => file),
    ...[resultScriptIn(head.settings) ?? []].flat(),
  ]);
  const differs = (fileOf: (project: Project) => string): boolean =>
    base.tree.stamp(fileOf(base)) !== head.tree.stamp(fileOf(head));
  return (
    differs(({ runnersFile }) => runnersFile) ||
    differs(({ tree }) => settingsFileOf(tree)) ||
    changedFiles(change).some((file) => isNamed(file) || inputsOf(head).isWatched(file))
  );
}

function pointCount({ masters }: Project, key: string, work: LaunchKind['work']): number {
  const config = masters.config(key).value?.config;
  if (!config) return 0;
  const entries = entriesOf(key, config).filter((each) => kindOfEntry(key, config, each).work === work);
  return sum(entries, (located) => pointsIn(config, located));
}

export function sharedChanges(change: Change): SharedChange[] {
  const { base, head } = change;
  if (!mayTouchShared(change) || base.runners.error || head.runners.error) return [];
  const [before, after] = inputsAsLaunched(change);
  const keys = head.masters.keys.filter((key) => base.masters.has(key));
  // A file that git ignores is in the working tree and in no commit, which is no change.
  const files = changedPaths(change);
  const isChanged = ({ source, name }: Input): boolean => source !== 'file' || files.has(name);
  const uses = launchKinds(head, keys).flatMap(({ kind, keys: configs }) =>
    changedShared(kind, before, after)
      .filter(isChanged)
      .flatMap((input) => configs.map((key) => ({ input, key, points: pointCount(head, key, kind.work) }))),
  );
  const byName = groupBy(
    uses.filter(({ points }) => points > 0),
    ({ input }) => input.name,
  );
  return [...byName.values()].map((group) => {
    const users = new Set(group.map(({ key }) => key));
    const configs = keys.filter((key) => users.has(key));
    return { input: group[0].input, points: sum(group, ({ points }) => points), configs };
  });
}
