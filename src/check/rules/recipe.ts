import { finding, type Diagnostic } from '../../core/diagnostic.ts';
import { entriesOf, entrySettings, type LocatedEntry, type RoleSetting } from '../../project/configs/entries.ts';
import type { NamedConfig } from '../../project/configs/masters.ts';
import type { Project } from '../../project/project.ts';
import { RECIPE_VARIABLES } from '../../project/recipes/recipes.ts';
import { checkAgreement } from './recipe-agreement.ts';
import { checkResidue } from './residue.ts';

function checkReference(
  named: NamedConfig,
  site: LocatedEntry,
  { value, path }: RoleSetting,
  { recipes }: Project,
): Diagnostic[] {
  const { framework } = named.config;
  const resolution = recipes.resolve(value, framework);
  if (resolution.state === 'found') {
    const { recipe } = resolution;
    return [
      ...recipe.document.repeatedKeys(),
      ...checkAgreement({ named, site, recipe }),
      ...checkResidue(recipe.document),
    ];
  }
  if (resolution.state !== 'foreign') return recipes.faults(value, resolution, named.document.place(path));
  const message = {
    en: `the recipes of \`${framework}\` are not srt-slurm's, so they were not checked`,
    zh: `\`${framework}\` 的配方不是 srt-slurm 格式，因此未作检查`,
  };
  return [finding('recipe/missing', named.document.place([named.key, 'framework']), message, { severity: 'notice' })];
}

/** The rules for a config's `additional-settings`, and for the recipes that they name. */
export function* checkRecipes(named: NamedConfig, project: Project): Generator<Diagnostic> {
  for (const site of entriesOf(named.key, named.config)) {
    for (const setting of entrySettings(site)) {
      yield* checkResidue(named.document, setting.path, setting.value);
      if (!RECIPE_VARIABLES.includes(setting.name)) continue;
      for (const found of checkReference(named, site, setting, project)) yield { ...found, recipe: setting.value };
    }
  }
}
