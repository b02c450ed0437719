import { finding, type Diagnostic } from '../../core/diagnostic.ts';
import { quotingFix } from '../../yaml/edit.ts';
import type { ChangelogSubject } from './rule.ts';

export function* checkCutDescriptions({ changelog: { head, added } }: ChangelogSubject): Generator<Diagnostic> {
  for (const index of added) {
    const description = head?.located([index, 'description']);
    if (!head || description?.kind !== 'list') continue;
    for (const [item, node] of description.items.entries()) {
      if (node.kind !== 'scalar' || !node.plain || node.text === '') continue;
      const rest = head.source.text.slice(node.end, head.source.lineEnd(node.end));
      if (!/^\s+#/.test(rest)) continue;
      const message = {
        en: `\` #\` starts a comment, so this description loses \`${rest.trim()}\``,
        zh: `\` #\` 之后的内容是注释，此描述会丢掉 \`${rest.trim()}\``,
      };
      const hint = { en: 'quote the description', zh: '请给描述加引号' };
      const place = head.source.place(node.end + rest.indexOf('#'));
      const fix = quotingFix(head, [index, 'description', item]);
      yield finding('changelog/comment-cut', place, message, { hint, fix });
    }
  }
}
