import path from 'node:path';
import { cached } from '../../core/collections.ts';
import { finding, type Diagnostic } from '../../core/diagnostic.ts';
import type { Change } from '../../plan/change.ts';
import type { Inputs } from '../../plan/inputs/inputs.ts';
import { inputsAsLaunched, launchKinds } from '../../plan/inputs/project.ts';
import { commandOn, launcherOf, pathsIn, scriptOf } from '../../project/launchers.ts';
import type { LaunchKind } from '../../project/scripts.ts';

/** The files of a config's launch commands that one of two revisions lacks, from the project root. */
function absentFiles(inputs: Inputs, both: Inputs[], { runner, framework }: LaunchKind): string[] {
  const { settings, runners } = inputs.revision;
  // The runners of a label that is not declared may have any names.
  return (runners.names(runner) ? runners.groupsOf(runner) : []).flatMap((group) => {
    const command = commandOn(settings, group, framework);
    const script = scriptOf(command);
    const templates = both.flatMap(
      ({ revision }) => scriptOf(launcherOf(revision.settings, group.cluster, framework).command ?? []) ?? [],
    );
    const isExpected = (file: string): boolean =>
      both.some((each) => each.file(file).length > 0 || (file === script && each.hasFileFitting(templates)));
    return pathsIn(command).filter((file) => inputs.file(file).length === 0 && isExpected(file));
  });
}

/**
 * The launchers that the `keys` lack, each at the first config that needs it. One that the base lacked too is reported
 * only for a config that the change `touches`.
 */
export function checkLaunchers(keys: string[], touches: (key: string) => boolean, change: Change): Diagnostic[] {
  const { head } = change;
  const both = inputsAsLaunched(change);
  const [before, after] = both;
  const found = new Map<string, Diagnostic>();
  for (const { kind, keys: users } of launchKinds(head, keys).filter((each) => each.kind.work === 'fixed')) {
    for (const script of absentFiles(after, both, kind)) {
      const isOld = absentFiles(before, both, kind).includes(script);
      const key = users.find((each) => !isOld || touches(each));
      const document = key === undefined ? undefined : head.masters.documentOf(key);
      if (key === undefined || !document) continue;
      const file = path.posix.join(head.root, script);
      const message = {
        en: `the launch command needs ${file}, which does not exist, so jobs for \`${kind.runner}\` could not start`,
        zh: `启动命令需要的 ${file} 不存在，\`${kind.runner}\` 的任务无法启动`,
      };
      const hint = {
        en: 'add it, or correct the setting `launch.command` or `srtctl.prepare`',
        zh: '请添加该文件，或更正设置 `launch.command` 或 `srtctl.prepare`',
      };
      cached(found, file, () =>
        finding('file/missing', document.place([key, 'runner']), message, { hint, config: key }),
      );
    }
  }
  return [...found.values()];
}
