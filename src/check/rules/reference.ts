import { groupBy } from '../../core/collections.ts';
import { finding, type Diagnostic } from '../../core/diagnostic.ts';
import { didYouMean } from '../../core/suggest.ts';
import { expandAll } from '../../matrix/expand.ts';
import { isReference, referenceName, referenceOf, traitsOf } from '../../matrix/traits.ts';
import { absentReferences } from '../../plan/references.ts';
import type { ChangelogSubject, ConfigSubject } from './rule.ts';

export function* checkReferenceExists(subject: ConfigSubject): Generator<Diagnostic> {
  const { key, document, project } = subject;
  const reference = referenceOf(subject);
  if (!reference) return;
  const [name, place] = [referenceName(reference), document.place([key, 'reference'])];
  if (!project.masters.has(reference.config)) {
    const message = {
      en: `there is no config \`${name}\` to compare with; to compare with other points of this config, write \`{ name: value }\``,
      zh: `没有可供对比的配置 \`${name}\`；如需与本配置的其他测点对比，请写成 \`{ name: value }\``,
    };
    yield finding('config/reference', place, message, { hint: didYouMean(name, project.masters.keys) });
    return;
  }
  const rows = reference.config === key ? expandAll(project, [key]).value : undefined;
  const sides = groupBy(rows ?? [], ({ row }) => isReference(key, row, reference));
  if (sides.size !== 1) return;
  if (sides.has(true)) {
    const message = {
      en: `every point of this config is \`${name}\`, so none is left to compare with it`,
      zh: `此配置的所有测点都属于 \`${name}\`，没有其他测点可与之对比`,
    };
    yield finding('config/reference', place, message, { severity: 'warning' });
    return;
  }
  const pairs = new Set(rows?.flatMap(({ row }) => [...traitsOf(row)].map((pair) => pair.join('='))));
  const message = { en: `no point of this config has \`${name}\``, zh: `此配置中没有 \`${name}\` 的测点` };
  yield finding('config/reference', place, message, { hint: didYouMean(name, [...pairs]) });
}

/** A reference that does not exist at all has its own finding, if its config is checked. */
export function checkReferencesSwept({ plan, change: { head } }: ChangelogSubject): Diagnostic[] {
  return absentReferences(plan?.jobs ?? []).flatMap(({ config, reference, message }) => {
    const place = head.masters.documentOf(config)?.place([config, 'reference']);
    const hint = {
      en: 'add it to the `config-keys` of the changelog entry',
      zh: '请把它加入变更日志条目的 `config-keys`',
    };
    const isOther = reference.config !== config && head.masters.has(reference.config);
    return place && isOther ? finding('config/reference', place, message, { hint, config, severity: 'warning' }) : [];
  });
}
