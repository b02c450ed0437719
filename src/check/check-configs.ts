import { groupBy } from '../core/collections.ts';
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
import { checkImage } from './rules/image.ts';
import { checkPunctuation } from './rules/punctuation.ts';
import { applyRules, type ConfigRules } from './rules/rule.ts';
import { checkLabel } from './rules/runner-label.ts';
import { RECIPE_FILE_RULES } from './rules/table.ts';

/** An invalid config's image and label can still be checked, unless they are the invalid fields. */
function checkInvalid(key: string, faults: Diagnostic[], project: Project, base: Project): Diagnostic[] {
  const document = project.masters.documentOf(key);
  if (!document) return [];
  const [image, runner] = ['image', 'runner'].map((field) => {
    const { line } = document.place([key, field]);
    return faults.some(({ place }) => place.line === line) ? undefined : project.masters.fieldText(key, field);
  });
  return [
    ...(image === undefined
      ? []
      : checkImage({ reference: image, placeOf: () => document.place([key, 'image']) }, project.settings)),
    ...(runner === undefined ? [] : checkLabel({ key, document, config: { runner }, project, base })),
  ];
}

/** What the configs of one revision are checked with. */
interface Checking {
  project: Project;
  base: Project;
  rules: ConfigRules;
  all: boolean;
}

/** `rows` are the entry's. Without them, it is unknown which variants its points run. */
function checkReference(
  named: NamedConfig,
  located: LocatedEntry,
  used: EntryRecipe,
  rows: SourcedRow[],
  { project, rules }: Checking,
): Diagnostic[] {
  const { framework } = named.config;
  const resolution = project.recipes.resolve(used, framework);
  if (resolution.state === 'found') {
    const isMatched = used.bundleMeans === 'matching-variant';
    const byRecipe = isMatched
      ? [...groupBy(rows, (sourced) => recipeOf(sourced, project))]
      : resolution.recipes.map((recipe) => [recipe, rows] as const);
    const files = [resolution.file, ...(resolution.recipes[0].origin.shared ?? [])];
    return [
      ...files.flatMap(({ document }) => applyRules(RECIPE_FILE_RULES, document)),
      ...byRecipe.flatMap(([recipe, [first]]) =>
        recipe ? applyRules(rules.recipe, { ...named, project, located, used, recipe, row: first?.row }) : [],
      ),
    ];
  }
  if (resolution.state !== 'foreign') return project.recipes.faults(used, resolution, named.document);
  const message = {
    en: `the recipes of \`${framework}\` are not srt-slurm's, so they were not checked`,
    zh: `\`${framework}\` 的配方不是 srt-slurm 格式，因此未作检查`,
  };
  return [finding('recipe/missing', named.document.place([named.key, 'framework']), message, { severity: 'notice' })];
}

function* checkValid(named: NamedConfig, checking: Checking): Generator<Diagnostic> {
  const { project, base, rules, all } = checking;
  const entries = entriesOf(named.key, named.config).map((located) => ({
    located,
    ...expandEntry(project, named, located),
  }));
  const expansionFaults = distinctFindings(entries.flatMap(({ error }) => error ?? []));
  yield* applyRules(rules.config, { ...named, project, base, expansionFaults, all });
  for (const { located, value: rows = [] } of entries) {
    const uses = project.recipes.ofEntry(named.config, located);
    for (const used of uses)
      yield* checkReference(named, located, used, rows, checking).map((each) => ({ ...each, recipe: used.written }));
    const evals = uses.some(({ forEvals }) => forEvals)
      ? rows.map((each) => withRowFields(each, { 'eval-only': true }))
      : [];
    if (uses.length > 0) yield* pointFaults([...rows, ...evals], project);
  }
}

function checkConfig(key: string, checking: Checking): Diagnostic[] {
  const { project, base } = checking;
  const { value: named, error } = project.masters.config(key);
  const found = named ? [...checkValid(named, checking)] : [...error, ...checkInvalid(key, error, project, base)];
  const document = project.masters.documentOf(key);
  const punctuation = document ? checkPunctuation(document, [key]) : [];
  return [...found, ...punctuation].map((diagnostic) => ({ ...diagnostic, config: key }));
}

/** A finding that the change did not cause. */
export const asPreexisting = (diagnostic: Diagnostic): Diagnostic =>
  downgraded(diagnostic, { en: 'already so in the base', zh: '目标分支中已存在' });

/** Runs every rule about a config on these keys of the head. Unless `all`, what the base already had is a warning. */
export function checkConfigs(keys: string[], { base, head }: Change, all: boolean, rules: ConfigRules): Diagnostic[] {
  head.recipes.prefetch(keys.flatMap((key) => head.referencesOf(key)));
  const cause = ({ rule, recipe, severity, subject }: Diagnostic): string => `${rule} ${severity} ${recipe} ${subject}`;
  return keys.flatMap((key) => {
    const found = checkConfig(key, { project: head, base, rules, all });
    if (all || !base.masters.has(key) || found.every(({ severity }) => severity === 'notice')) return found;
    base.recipes.prefetch(base.referencesOf(key));
    const had = new Set(checkConfig(key, { project: base, base, rules, all }).map(cause));
    // An edited config is about to be swept, which can't work without its files.
    const mayBeOld = ({ rule, severity }: Diagnostic): boolean =>
      severity !== 'notice' && (rule !== 'file/missing' || base.masters.isSameIn(head.masters, key));
    return found.map((each) => (mayBeOld(each) && had.has(cause(each)) ? asPreexisting(each) : each));
  });
}
