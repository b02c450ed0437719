import { distinctFindings, downgraded, finding, type Diagnostic } from '../core/diagnostic.ts';
import { expandEntry } from '../matrix/expand.ts';
import { pointFaults } from '../matrix/recipes/faults.ts';
import { recipeOf } from '../matrix/recipes/point-recipe.ts';
import { withRowFields, type SourcedRow } from '../matrix/row.ts';
import type { Change } from '../plan/change.ts';
import { entriesOf, type LocatedEntry } from '../project/configs/entries.ts';
import type { NamedConfig } from '../project/configs/masters.ts';
import type { Project } from '../project/project.ts';
import type { EntryRecipe } from '../project/recipes/bindings/binding.ts';
import type { Recipe } from '../project/recipes/recipe.ts';
import { checkImage } from './rules/image.ts';
import { applyRules } from './rules/rule.ts';
import { checkLabel } from './rules/runner-label.ts';
import { CONFIG_RULES, RECIPE_FILE_RULES, RECIPE_RULES } from './rules/table.ts';

/** An invalid config's image and label can still be checked, unless they are the invalid fields. */
function checkInvalid(key: string, faults: Diagnostic[], project: Project, base: Project): Diagnostic[] {
  const document = project.masters.documentOf(key);
  if (!document) return [];
  const [image, runner] = ['image', 'runner'].map((field) => {
    const { line } = document.place([key, field]);
    return faults.some(({ place }) => place.line === line) ? undefined : project.masters.fieldText(key, field);
  });
  return [
    ...(image === undefined ? [] : checkImage({ key, document, config: { image }, project })),
    ...(runner === undefined ? [] : checkLabel({ key, document, config: { runner }, project, base })),
  ];
}

/** `rows` are the entry's. Without them, it is unknown which variants its points run. */
function checkReference(
  named: NamedConfig,
  located: LocatedEntry,
  used: EntryRecipe,
  rows: SourcedRow[],
  project: Project,
): Diagnostic[] {
  const { framework } = named.config;
  const resolution = project.recipes.resolve(used, framework);
  if (resolution.state === 'found') {
    const matched = (): Recipe[] => [...new Set(rows.flatMap((sourced) => recipeOf(sourced, project) ?? []))];
    const recipes = used.bundleMeans === 'matching-variant' ? matched() : resolution.recipes;
    const files = [resolution.file, ...(resolution.recipes[0].origin.shared ?? [])];
    return [
      ...files.flatMap(({ document }) => applyRules(RECIPE_FILE_RULES, document)),
      ...recipes.flatMap((recipe) => applyRules(RECIPE_RULES, { ...named, located, recipe, forEvals: used.forEvals })),
    ];
  }
  if (resolution.state !== 'foreign') return project.recipes.faults(used, resolution, named.document);
  const message = {
    en: `the recipes of \`${framework}\` are not srt-slurm's, so they were not checked`,
    zh: `\`${framework}\` 的配方不是 srt-slurm 格式，因此未作检查`,
  };
  return [finding('recipe/missing', named.document.place([named.key, 'framework']), message, { severity: 'notice' })];
}

function* checkValid(named: NamedConfig, project: Project, base: Project): Generator<Diagnostic> {
  const entries = entriesOf(named.key, named.config).map((located) => ({
    located,
    ...expandEntry(project, named, located),
  }));
  const expansionFaults = distinctFindings(entries.flatMap(({ error }) => error ?? []));
  yield* applyRules(CONFIG_RULES, { ...named, project, base, expansionFaults });
  for (const { located, value: rows = [] } of entries) {
    const uses = project.recipes.ofEntry(named.config, located);
    for (const used of uses)
      yield* checkReference(named, located, used, rows, project).map((each) => ({ ...each, recipe: used.written }));
    const evals = uses.some(({ forEvals }) => forEvals)
      ? rows.map((each) => withRowFields(each, { 'eval-only': true }))
      : [];
    if (uses.length > 0) yield* pointFaults([...rows, ...evals], project);
  }
}

function checkConfig(key: string, project: Project, base: Project): Diagnostic[] {
  const { value: named, error } = project.masters.config(key);
  const found = named ? [...checkValid(named, project, base)] : [...error, ...checkInvalid(key, error, project, base)];
  return found.map((diagnostic) => ({ ...diagnostic, config: key }));
}

/** A finding that the change did not cause. */
export const asPreexisting = (diagnostic: Diagnostic): Diagnostic =>
  downgraded(diagnostic, { en: 'already so in the base', zh: '基准版本中已存在' });

/** Runs every rule about a config on these keys of the head. Unless `all`, what the base already had is a warning. */
export function checkConfigs(keys: string[], { base, head }: Change, all: boolean): Diagnostic[] {
  head.recipes.prefetch(keys.flatMap((key) => head.referencesOf(key)));
  const cause = ({ rule, recipe, severity, subject }: Diagnostic): string => `${rule} ${severity} ${recipe} ${subject}`;
  return keys.flatMap((key) => {
    const found = checkConfig(key, head, base);
    if (all || !base.masters.has(key) || found.every(({ severity }) => severity === 'notice')) return found;
    base.recipes.prefetch(base.referencesOf(key));
    const had = new Set(checkConfig(key, base, base).map(cause));
    return found.map((diagnostic) =>
      diagnostic.severity !== 'notice' && had.has(cause(diagnostic)) ? asPreexisting(diagnostic) : diagnostic,
    );
  });
}
