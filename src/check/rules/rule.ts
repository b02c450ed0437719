import type { ChangelogChange } from '../../changelog/change.ts';
import type { LinkRepository } from '../../changelog/links.ts';
import type { Diagnostic } from '../../core/diagnostic.ts';
import type { Row } from '../../matrix/row.schema.ts';
import type { Change } from '../../plan/change.ts';
import type { ConfigDiff } from '../../plan/diff/diff.ts';
import type { Plan, Policy } from '../../plan/plan.schema.ts';
import type { LocatedEntry } from '../../project/configs/entries.ts';
import type { Config } from '../../project/configs/master.schema.ts';
import type { NamedConfig } from '../../project/configs/masters.ts';
import { launcherOf } from '../../project/launchers.ts';
import type { Project } from '../../project/project.ts';
import type { EntryRecipe } from '../../project/recipes/bindings/binding.ts';
import type { Recipe } from '../../project/recipes/recipe.ts';

/** Gives the findings about one subject. */
export type Rule<Subject> = (subject: Subject) => Iterable<Diagnostic>;

export const applyRules = <Subject>(rules: Rule<Subject>[], subject: Subject): Diagnostic[] =>
  rules.flatMap((rule) => [...rule(subject)]);

/** A valid config. `Known` narrows it to the fields that a rule needs, so that an invalid config can be checked too. */
export interface ConfigSubject<Known extends keyof Config = never> extends Omit<NamedConfig, 'config'> {
  config: [Known] extends [never] ? Config : Pick<Config, Known>;
  project: Project;
  base: Project;
}

export interface ExpandedSubject extends ConfigSubject {
  /** Why some of its entries give no rows. */
  expansionFaults: Diagnostic[];
  /** What the base already had is judged too. */
  all: boolean;
}

/** An entry of a config, and a recipe that it names. */
export interface RecipeSubject extends NamedConfig {
  project: Project;
  located: LocatedEntry;
  used: EntryRecipe;
  recipe: Recipe;
  /** A row that runs it, if the entry has rows. */
  row: Row | undefined;
}

/** The rules that are applied to each config. */
export interface ConfigRules {
  config: Rule<ExpandedSubject>[];
  recipe: Rule<RecipeSubject>[];
}

/** The clusters on which our own driver gives a config's recipes to srtctl. Undefined stands for runners in no cluster. */
export function clustersRunningRecipes({ config, project }: RecipeSubject): (string | undefined)[] {
  const groups = project.runners.value?.groupsOf(config.runner) ?? [];
  const clusters = new Set(groups.map(({ cluster }) => cluster));
  return [...clusters].filter((id) => launcherOf(project.settings, id, config.framework).runs === 'recipe');
}

/** A change whose changelog can be read. */
export interface ChangelogSubject {
  change: Change;
  changelog: ChangelogChange;
  /** The configs whose points differ. */
  diffs: ConfigDiff[];
  policy: Policy;
  links: LinkContext;
  /** A workflow is to run the sweep. */
  inWorkflow: boolean;
  /** Old entries are judged too. */
  all: boolean;
  /** Absent where the jobs can't be worked out. */
  plan: Plan | undefined;
}

export interface LinkContext extends LinkRepository {
  /** The pull request under review, or those of a push or a merge group. */
  pr?: number | number[];
}
