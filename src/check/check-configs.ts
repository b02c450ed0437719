import { downgraded, type Diagnostic } from '../core/diagnostic.ts';
import type { Change } from '../plan/change.ts';
import type { Project } from '../project/project.ts';
import { referencesIn } from '../project/recipes/recipes.ts';
import { checkImage } from './rules/image.ts';
import { checkRecipes } from './rules/recipe.ts';
import { checkRepeatedPoints } from './rules/repeated-point.ts';
import { checkLabel, checkRunner } from './rules/runner.ts';

/** An invalid config's image and label can still be judged, unless they are what is wrong with it. */
function checkInvalid(key: string, faults: Diagnostic[], project: Project, base: Project): Diagnostic[] {
  const document = project.masters.documentOf(key);
  if (!document) return [];
  const [image, runner] = ['image', 'runner'].map((field) => {
    const node = document.located([key, field]);
    const { line } = document.place([key, field]);
    return node?.kind === 'scalar' && !faults.some(({ place }) => place.line === line) ? node.text : undefined;
  });
  return [
    ...(image === undefined ? [] : checkImage({ key, document, config: { image } }, project.settings)),
    ...(runner === undefined ? [] : checkLabel({ key, document }, runner, project, base)),
  ];
}

function checkConfig(key: string, project: Project, base: Project): Diagnostic[] {
  const { value: named, error: faults } = project.masters.config(key);
  if (!named)
    return [
      ...faults,
      ...checkInvalid(key, faults, project, base).map((diagnostic) => ({ ...diagnostic, config: key })),
    ];
  const found = [
    ...checkImage(named, project.settings),
    ...checkRunner(named, project, base),
    ...checkRepeatedPoints(named),
    ...checkRecipes(named, project),
  ];
  return found.map((diagnostic) => ({ ...diagnostic, config: key }));
}

/** A finding that the change did not cause. */
export const asPreexisting = (diagnostic: Diagnostic): Diagnostic =>
  downgraded(diagnostic, { en: 'already so in the base', zh: '基准版本中已存在' });

/** Runs every rule about a config on these keys of the head. Unless `all`, what the base already had is a warning. */
export function checkConfigs(keys: string[], { base, head }: Change, all: boolean): Diagnostic[] {
  head.recipes.prefetch(keys.flatMap((key) => referencesIn(head.masters.node(key))));
  const cause = ({ rule, recipe, severity }: Diagnostic): string => `${rule} ${severity} ${recipe}`;
  return keys.flatMap((key) => {
    const found = checkConfig(key, head, base);
    if (all || !base.masters.has(key) || found.every(({ severity }) => severity === 'notice')) return found;
    base.recipes.prefetch(referencesIn(base.masters.node(key)));
    const had = new Set(checkConfig(key, base, base).map(cause));
    return found.map((diagnostic) =>
      diagnostic.severity !== 'notice' && had.has(cause(diagnostic)) ? asPreexisting(diagnostic) : diagnostic,
    );
  });
}
