import { greatest, rollup } from 'd3-array';
import { cached } from '../../core/collections.ts';
import { finding, type Diagnostic } from '../../core/diagnostic.ts';
import type { Project } from '../../project/project.ts';
import type { ExpandedSubject } from './rule.ts';

const FIELDS = ['precision', 'framework'] as const;

/** Counts for more than any number of configs. */
const IN_THE_BASE = 1e6;
const NOT_ASCII = /[^ -~]/;

const known = {
  precision: new WeakMap<Project, Map<string, number>>(),
  framework: new WeakMap<Project, Map<string, number>>(),
};

/** How many configs have each value of a field. */
function usesOf(project: Project, field: (typeof FIELDS)[number]): Map<string, number> {
  const { masters } = project;
  return cached(known[field], project, () =>
    rollup(
      masters.keys,
      ({ length }) => length,
      (key) => masters.quickText(key, field),
    ),
  );
}

const letters = (value: string): string => value.toLowerCase().replace(/[^a-z\d]/g, '');

/** Of two spellings, the one that the base does not have, or else the rarer, is the typo. */
export function* checkSpelling({ key, config, document, project, base, all }: ExpandedSubject): Generator<Diagnostic> {
  for (const field of FIELDS) {
    if (!all && base.masters.fieldText(key, field) === config[field]) continue;
    const [now, before] = [usesOf(project, field), usesOf(base, field)];
    const weight = (value: string): number => (now.get(value) ?? 0) + (before.has(value) ? IN_THE_BASE : 0);
    const own = config[field];
    const alike = [...new Set([...now.keys(), ...before.keys()])].filter(
      (value) => value !== own && letters(value) === letters(own) && (now.has(value) || !before.has(own)),
    );
    const usual = greatest(alike, weight);
    if (usual === undefined || weight(usual) < weight(own) || NOT_ASCII.test(own)) continue;
    const message = {
      en: `\`${own}\` is nearly the \`${usual}\` that is in use, but its results would be a series of their own, with no baseline`,
      zh: `\`${own}\` 与正在使用的 \`${usual}\` 几乎相同，但其结果会成为另一条曲线，且没有基线`,
    };
    const hint = { en: `did you mean \`${usual}\`?`, zh: `是否应为 \`${usual}\`？` };
    yield finding('config/spelling', document.place([key, field]), message, { hint, subject: own });
  }
}
