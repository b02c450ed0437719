import { groupBy } from '../../core/collections.ts';
import { finding, type Diagnostic } from '../../core/diagnostic.ts';
import { shortened } from '../../core/wording.ts';
import { entriesOf, entrySettings } from '../../project/configs/entries.ts';
import type { NamedConfig } from '../../project/configs/masters.ts';

/** The `additional-settings` of an entry, or of both its roles, are one job's environment. */
export function* checkSettingClashes({ key, config, document }: NamedConfig): Generator<Diagnostic> {
  for (const located of entriesOf(key, config)) {
    for (const [name, settings] of groupBy(entrySettings(located), (setting) => setting.name)) {
      const last = settings.at(-1) ?? settings[0];
      const lost = settings.find(({ value }) => value !== last.value);
      if (!lost) continue;
      const [first, second] = [lost, last].map(({ value }) => shortened(value, 80));
      const message = {
        en: `\`${name}\` is \`${first}\` here and \`${second}\` further down, but a job has one environment, so all its workers get \`${second}\``,
        zh: `\`${name}\` 在此处为 \`${first}\`，在下方为 \`${second}\`；一个任务只有一套环境变量，因此所有 worker 都会得到 \`${second}\``,
      };
      const hint = {
        en: `give each role a variable of its own, such as \`PREFILL_${name}\``,
        zh: `请为每个角色使用单独的变量，如 \`PREFILL_${name}\``,
      };
      const details = { hint, related: [document.place(last.path)], subject: name };
      yield finding('config/setting-clash', document.place(lost.path), message, details);
    }
  }
}
