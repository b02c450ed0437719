import { finding, type Bilingual, type Diagnostic } from '../../core/diagnostic.ts';
import type { BuiltInRule } from '../../core/rules.ts';
import { isMap } from '../../core/values.ts';
import { isSingleNode, statesGpus, writtenRoles } from '../../project/configs/entries.ts';
import type { Role } from '../../project/configs/master.schema.ts';
import {
  engineKeys,
  engineOfFramework,
  flagKeys,
  isKnownEngine,
  layoutOfRole,
  speculationOf,
} from '../../project/recipes/engines.ts';
import { countIn, rolesOf } from '../../project/recipes/resources.ts';
import type { Path } from '../../yaml/nodes.ts';
import { checkRecipeGpus } from './recipe-gpus.ts';
import type { RecipeSubject } from './rule.ts';

type Shown = string | number | boolean;

/** A label that results are published under, at `path` in the config, and what the recipe has for it at `keys`. */
interface Label {
  path: Path;
  inConfig: Shown;
  keys: string[];
  /** Undefined where the recipe does not say. */
  inRecipe: Shown | undefined;
  /** By default, whether the two are equal. */
  agrees?: boolean;
}

/** A role of the entry that has workers, with its name in the recipe. */
interface ActiveRole {
  path: Path;
  role: Role;
  name: string;
}

function activeRoles({ config, located }: RecipeSubject): ActiveRole[] {
  const roles = writtenRoles(located.entry).filter(([, role]) => role['num-worker'] > 0);
  const isSplit = config.disagg && roles.length > 1;
  return roles.map(([name, role]) => ({ path: [...located.path, name], role, name: isSplit ? name : 'agg' }));
}

/** Where the recipe gives a role no flags at all, their defaults are not taken as a statement. */
const rolesWithFlags = (subject: RecipeSubject): ActiveRole[] =>
  activeRoles(subject).filter(({ name }) => isMap(subject.recipe.get(...flagKeys(subject.recipe, name))));

function lengths({ located, recipe }: RecipeSubject): Label[] {
  if (located.scenario !== 'fixed-seq-len') return [];
  return (['isl', 'osl'] as const).flatMap((field) =>
    [
      ['benchmark', field],
      ['benchmark', 'env', field.toUpperCase()],
    ].map((keys) => ({
      path: [...located.path.slice(0, -2), field],
      inConfig: located.item[field],
      keys,
      inRecipe: countIn(recipe.get(...keys)),
    })),
  );
}

function workers(subject: RecipeSubject): Label[] {
  const { config, located, recipe } = subject;
  if (!config.disagg || (recipe.isFragment && statesGpus(located))) return [];
  const stated = rolesOf(recipe);
  const labels = activeRoles(subject).flatMap(({ path, role, name }) =>
    stated
      .filter((each) => each.name === name && each.workers !== role['num-worker'])
      .map(({ workers: inRecipe, fields: [, keys] }) => ({
        path: [...path, 'num-worker'],
        inConfig: role['num-worker'],
        keys,
        inRecipe,
      })),
  );
  const isReported = labels.length > 0 && [...checkRecipeGpus(subject)].some(({ severity }) => severity !== 'notice');
  return isReported ? [] : labels;
}

function parallelism(subject: RecipeSubject): Label[] {
  const { recipe } = subject;
  return rolesWithFlags(subject).flatMap(({ path, role, name }) => {
    const layout = layoutOfRole(recipe, name, undefined);
    return (['ep', 'dp-attn'] as const).flatMap((field) => {
      const { flag = '', value: inRecipe } = layout[field] ?? {};
      if (typeof inRecipe !== 'number' && typeof inRecipe !== 'boolean') return [];
      // With a switch for expert parallelism, a worker of one GPU has an `ep` of 1 either way.
      const isSwitch = field === 'ep' && typeof inRecipe === 'boolean';
      const agrees = isSwitch ? role.ep > 1 === inRecipe || (role.ep === 1 && role.tp === 1) : undefined;
      return {
        path: [...path, field],
        inConfig: role[field],
        keys: [...flagKeys(recipe, name), flag],
        inRecipe,
        agrees,
      };
    });
  });
}

function engine({ key, config, recipe }: RecipeSubject): Label[] {
  const [wanted, keys] = [engineOfFramework(config.framework), engineKeys(recipe)];
  const inRecipe = isKnownEngine(wanted) ? recipe.text(...keys) : undefined;
  return [{ path: [key, 'framework'], inConfig: config.framework, keys, inRecipe, agrees: inRecipe === wanted }];
}

/** It is enough that one role speculates, since a prefill worker need not. */
function speculation(subject: RecipeSubject): Label[] {
  const { located, recipe } = subject;
  const stated = rolesWithFlags(subject).flatMap(({ name }) => {
    const found = speculationOf(recipe, name);
    return found ? { isOn: found.isOn, keys: [...flagKeys(recipe, name), found.flag] } : [];
  });
  const isWhollyStated = stated.length === activeRoles(subject).length;
  const deciding = stated.find(({ isOn }) => isOn) ?? (isWhollyStated ? stated.at(-1) : undefined);
  if (!deciding) return [];
  const inConfig = located.entry['spec-decoding'];
  const { isOn, keys } = deciding;
  const path = [...located.path, 'spec-decoding'];
  return [{ path, inConfig, keys, inRecipe: isOn ? 'on' : 'off', agrees: isOn === (inConfig !== 'none') }];
}

/** `mxfp4` and `nvfp4` are both `fp4`. */
const numberFormat = (precision: string): string => precision.toLowerCase().replace(/^(mx|nv)/, '');

function precision({ key, config, recipe }: RecipeSubject): Label[] {
  const keys = ['model', 'precision'];
  const inRecipe = recipe.text(...keys);
  const agrees = numberFormat(inRecipe ?? '') === numberFormat(config.precision);
  return [{ path: [key, 'precision'], inConfig: config.precision, keys, inRecipe, agrees }];
}

const LABELS: { rule: BuiltInRule; of: (subject: RecipeSubject) => Label[]; forEvalsToo?: true }[] = [
  { rule: 'recipe/lengths', of: lengths },
  { rule: 'recipe/workers', of: workers },
  { rule: 'recipe/parallelism', of: parallelism },
  { rule: 'recipe/engine', of: engine, forEvalsToo: true },
  { rule: 'recipe/speculation', of: speculation },
  { rule: 'recipe/precision', of: precision, forEvalsToo: true },
];

function disagreement({ path, inConfig, keys, inRecipe }: Label): Bilingual {
  const [field, inTheRecipe] = [path.at(-1), keys.join('.')];
  return {
    en: `\`${field}\` is \`${inConfig}\` here, but the recipe's \`${inTheRecipe}\` gives \`${inRecipe}\`; results would be published under a label that did not run`,
    zh: `此处 \`${field}\` 为 \`${inConfig}\`，而配方的 \`${inTheRecipe}\` 得出 \`${inRecipe}\`；发布的结果会带有与实际运行不符的标注`,
  };
}

/** A single-node point finds its variant by these labels, so `recipe/variant` reports those. */
export function checkRecipeLabels(subject: RecipeSubject): Diagnostic[] {
  const { document, located, recipe, used } = subject;
  if (isSingleNode(located.entry)) return [];
  return LABELS.filter(({ forEvalsToo }) => forEvalsToo || !used.forEvals).flatMap(({ rule, of }) =>
    of(subject)
      .filter(({ inConfig, inRecipe, agrees = inConfig === inRecipe }) => inRecipe !== undefined && !agrees)
      .map((label) =>
        finding(rule, document.place(label.path), disagreement(label), {
          related: [recipe.place(...label.keys)],
          subject: `${label.keys.join('.')} ${label.inConfig} ${label.inRecipe}`,
        }),
      ),
  );
}
