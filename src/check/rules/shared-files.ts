import path from 'node:path';
import { cached } from '../../core/collections.ts';
import { finding, wholeFile, type Diagnostic, type Place } from '../../core/diagnostic.ts';
import type { Change } from '../../plan/change.ts';
import type { SharedChange } from '../../plan/diff/shared.ts';
import { sharedPhrase } from '../../plan/diff/text.ts';
import type { Input } from '../../plan/inputs/inputs.ts';
import { inputsOf } from '../../plan/inputs/project.ts';
import { commandOn, launcherOf, runnerGroups, scriptOf } from '../../project/launchers.ts';
import type { Project } from '../../project/project.ts';
import { findSettingsFile, SETTINGS_FILE } from '../../project/settings/read.ts';
import { hasAnyFitting } from './own-files.ts';

const CONFIGS_NAMED = 3;

function placeOf({ source, name, keys }: Input, project: Project): Place {
  const file = { file: name, runners: project.runnersFile, settings: findSettingsFile(project.tree) ?? SETTINGS_FILE }[
    source
  ];
  return (keys && project.document(file)?.value?.place(keys)) ?? wholeFile(file);
}

export const checkSharedChanges = (changes: SharedChange[], head: Project): Diagnostic[] =>
  changes.map((change) => {
    const { input, configs } = change;
    const phrase = sharedPhrase(change);
    const message = {
      en: `\`${input.name}\` changed, and is ${phrase.en}; their earlier results were measured without this change`,
      zh: `\`${input.name}\` 有改动，它${phrase.zh}；这些测点此前的结果是在改动之前测得的`,
    };
    const names = configs.slice(0, CONFIGS_NAMED).map((key) => `\`${key}\``);
    const hint = {
      en: `if it can move their figures, add a changelog entry for them, such as ${names.join(', ')}`,
      zh: `若此改动可能影响性能，请为这些配置添加变更日志条目，如 ${names.join('、')}`,
    };
    return finding('file/shared-change', placeOf(input, head), message, { hint });
  });

/** The launchers that some runner of a label would start and that the project lacks, from the project root. */
function absentLaunchers(project: Project, label: string, framework: string, change: Change): string[] {
  const {
    settings,
    runners: { value: runners },
  } = project;
  // The runners of a label that is not declared may have any names.
  const groups = runners?.names(label) ? runnerGroups(runners, label) : [];
  return groups.flatMap((group) => {
    const script = scriptOf(commandOn(settings, group, framework));
    if (script === undefined || inputsOf(project).file(script).length > 0) return [];
    const template = scriptOf(launcherOf(settings, group.cluster, framework).command ?? []) ?? script;
    return hasAnyFitting([template], [change.base, change.head]) ? script : [];
  });
}

/**
 * The launchers that the `keys` lack, each at the first config that needs it. One that the base lacked too is reported
 * only for a config that the change `touches`.
 */
export function checkLaunchers(keys: string[], touches: (key: string) => boolean, change: Change): Diagnostic[] {
  const { base, head } = change;
  const byKind = new Map<string, { script: string; isOld: boolean }[]>();
  const found = new Map<string, Diagnostic>();
  for (const key of keys) {
    const named = head.masters.config(key).value;
    if (!named) continue;
    const { runner, framework } = named.config;
    const absent = cached(byKind, `${runner}\n${framework}`, () => {
      const old = absentLaunchers(base, runner, framework, change);
      return absentLaunchers(head, runner, framework, change).map((script) => ({
        script,
        isOld: old.includes(script),
      }));
    });
    for (const { script } of absent.filter(({ isOld }) => !isOld || touches(key))) {
      const file = path.posix.join(head.root, script);
      const message = {
        en: `the launcher ${file} does not exist, so jobs for \`${runner}\` could not start`,
        zh: `启动器 ${file} 不存在，\`${runner}\` 的任务无法启动`,
      };
      const hint = {
        en: 'add it, or correct the setting `launch.command`',
        zh: '请添加该文件，或更正设置 `launch.command`',
      };
      cached(found, file, () =>
        finding('file/missing', named.document.place([key, 'runner']), message, { hint, config: key }),
      );
    }
  }
  return [...found.values()];
}
