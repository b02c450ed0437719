import { finding, wholeFile, type Diagnostic, type Place } from '../../core/diagnostic.ts';
import type { SharedChange } from '../../plan/diff/shared.ts';
import { sharedPhrase } from '../../plan/diff/text.ts';
import type { Input } from '../../plan/inputs/inputs.ts';
import type { Project } from '../../project/project.ts';
import { settingsFileOf } from '../../project/settings/read.ts';

const CONFIGS_NAMED = 3;

function placeOf({ source, name, keys }: Input, project: Project): Place {
  const file = { file: name, runners: project.runnersFile, settings: settingsFileOf(project.tree) }[source];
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
