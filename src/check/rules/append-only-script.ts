import path from 'node:path';
import { finding, type Diagnostic } from '../../core/diagnostic.ts';
import { pluralize } from '../../core/wording.ts';
import { fitsTemplates } from '../../project/scripts.ts';
import type { ChangelogSubject } from './rule.ts';

/** New points may need a branch of their own in a script. Only a reader can tell whether the old ones are left alone. */
export function* checkAppendedScripts({ changelog, change, diffs, plan }: ChangelogSubject): Generator<Diagnostic> {
  const first = changelog.entries.find(({ entry }) => entry['append-only']);
  if (!first || !plan) return;
  const { root, settings } = change.head;
  const templates = Object.values(settings.paths.scripts).flatMap((some) =>
    some.map((one) => path.posix.join(root, one)),
  );
  for (const { config, changed, fields } of diffs) {
    const script = fields.find(fitsTemplates(templates));
    if (script === undefined) continue;
    const message = {
      en: `this change edits ${script}, but an append-only entry keeps the results of ${pluralize(changed, 'old point')} of \`${config}\``,
      zh: `本次变更修改了 ${script}，而 \`append-only\` 条目会保留 \`${config}\` 原有 ${changed} 个测点的结果`,
    };
    const hint = {
      en: 'make sure that the edit acts only on the added points, or drop `append-only`',
      zh: '请确认该修改只作用于新增测点，否则请去掉 `append-only`',
    };
    const place = first.document.place([first.index, 'append-only']);
    yield finding('changelog/append-only', place, message, { severity: 'warning', config, hint });
  }
}
