import { canonical } from '../../core/digest.ts';
import { isMap, type Value } from '../../core/values.ts';
import { workerGpus } from '../../project/configs/entries.ts';
import type { Scenario } from '../../project/configs/master.schema.ts';
import { normalImage } from '../../project/image.ts';
import {
  engineKeys,
  engineOfFramework,
  layoutOfRole,
  speculationOf,
  type EngineLayout,
  type Stated,
} from '../../project/recipes/engines.ts';
import type { Recipe } from '../../project/recipes/recipe.ts';
import type { SingleNodeRow } from '../row.schema.ts';
import { isAgentic } from '../row.ts';
import { fillsRoles } from './fill.ts';

/** A way in which a recipe is not for a point. */
export interface Mismatch {
  /** Where the recipe says so, or would. */
  keys: string[];
  /** What is compared, as a config or a recipe names it. */
  name: string;
  inRecipe: string | undefined;
  inPoint: string;
}

type Comparison = [name: string, keys: string[], inRecipe: Value | undefined, inPoint: string | number | boolean];

const ENV = ['benchmark', 'env'];
const AGENTIC_CLIENT = 'srt_agentic.sh';

/** Values are compared as text, which is how the launcher gets them. */
const differing = (comparisons: Comparison[]): Mismatch[] =>
  comparisons.flatMap(([name, keys, value, wanted]) => {
    const inRecipe = typeof value === 'object' ? canonical(value) : value?.toString();
    return inRecipe === String(wanted) ? [] : { name, keys, inRecipe, inPoint: String(wanted) };
  });

const at = (recipe: Recipe, keys: string[], wanted: Comparison[3]): Comparison => [
  keys.join('.'),
  keys,
  recipe.get(...keys),
  wanted,
];

/** Of these variables, those that the recipe has. */
const statedVariables = (recipe: Recipe, variables: Record<string, string | number>): Comparison[] =>
  Object.entries(variables)
    .map(([name, wanted]) => at(recipe, [...ENV, name], wanted))
    .filter(([, , value]) => value !== undefined);

function workerComparisons(recipe: Recipe, row: SingleNodeRow): Comparison[] {
  const roles = recipe.get('roles');
  const size = Object.entries({ nodes: 1, workers: 1, gpus: workerGpus(row) });
  const isFilledIn = fillsRoles(recipe, row);
  const gpus = isFilledIn ? workerGpus(row) : recipe.get('roles', 'agg', 'gpus');
  const layout = layoutOfRole(recipe, 'agg', gpus);
  const wanted = {
    tp: row.tp,
    ep: typeof layout.ep?.value === 'boolean' ? row.ep > 1 : row.ep,
    'dp-attn': row['dp-attn'],
    'dcp-size': row['dcp-size'],
    replicas: row['dp-attn'] ? row.tp : 1,
  };
  const flags = (Object.entries(layout) as [keyof EngineLayout, Stated][]).map(
    ([field, { flag, value }]): Comparison => [
      field in row && typeof wanted[field] === typeof row[field as keyof typeof row] ? field : flag,
      ['roles', 'agg', 'args', flag],
      value,
      wanted[field],
    ],
  );
  return [
    ['roles', ['roles'], isMap(roles) ? Object.keys(roles).join(', ') : undefined, 'agg'],
    at(recipe, engineKeys(recipe), engineOfFramework(row.framework)),
    ...flags,
    ...(isFilledIn ? [] : size.map(([key, value]) => at(recipe, ['roles', 'agg', key], value))),
    ['pp', ['roles', 'agg'], 1, row.pp],
    ['pcp-size', ['roles', 'agg'], 1, row['pcp-size']],
  ];
}

function speculationComparisons(recipe: Recipe, row: SingleNodeRow): Comparison[] {
  const wanted = row['spec-decoding'] === 'draft_model' ? 'mtp' : row['spec-decoding'];
  const speculation = speculationOf(recipe, 'agg');
  const label = recipe.get(...ENV, 'SPEC_DECODING');
  if (speculation?.isOn) return [['spec-decoding', ['roles', 'agg', 'args', speculation.flag], 'mtp', wanted]];
  // Without a label, nothing is known of an engine whose flags we can't read.
  if (!speculation && label === undefined) return [];
  return [['spec-decoding', [...ENV, 'SPEC_DECODING'], label === 'draft_model' ? 'mtp' : (label ?? 'none'), wanted]];
}

/** How a variant differs from a single-node point in what picks the variant. */
export function mismatches(recipe: Recipe, row: SingleNodeRow): Mismatch[] {
  const agentic = isAgentic(row) ? row : undefined;
  const command = ['benchmark', 'command'];
  const scenario = (isAgenticOne: boolean): Scenario => (isAgenticOne ? 'agentic-coding' : 'fixed-seq-len');
  return differing([
    ...workerComparisons(recipe, row),
    ...speculationComparisons(recipe, row),
    at(recipe, ['benchmark', 'type'], 'custom'),
    [
      'scenario',
      command,
      scenario(recipe.text(...command)?.endsWith(AGENTIC_CLIENT) ?? false),
      scenario(isAgentic(row)),
    ],
    ...statedVariables(recipe, {
      CONC: String(row.conc),
      KV_OFFLOADING: agentic?.['kv-offloading'] ?? '',
      TOTAL_CPU_DRAM_GB: agentic ? (agentic['total-cpu-dram-gb'] ?? '') : 0,
    }),
  ]);
}

/** How a whole recipe differs from a point in what it repeats from the config, the image aside. A fragment repeats nothing. */
export function wrongLabels(recipe: Recipe, row: SingleNodeRow): Mismatch[] {
  if (recipe.isFragment) return [];
  const lengths = isAgentic(row) ? undefined : { ISL: row.isl, OSL: row.osl };
  const model = [at(recipe, ['model', 'path'], `hf:${row.model}`), at(recipe, ['model', 'precision'], row.precision)];
  return differing([...model, ...statedVariables(recipe, { MODEL: row.model, ...lengths })]);
}

/** The variants that are for a point. Of several, those that also state its labels and its image, if any do. */
export function matchingVariants(variants: Recipe[], row: SingleNodeRow): Recipe[] {
  const hasConcurrency = (recipe: Recipe): boolean =>
    (recipe.text(...ENV, 'CONC') ?? String(row.conc)) === String(row.conc);
  const matching = variants.filter((recipe) => hasConcurrency(recipe) && mismatches(recipe, row).length === 0);
  if (matching.length < 2) return matching;
  const hasImage = (recipe: Recipe): boolean =>
    normalImage(recipe.text('model', 'container') ?? '') === normalImage(row.image);
  const labelled = matching.filter((recipe) => wrongLabels(recipe, row).length === 0);
  return [labelled.filter(hasImage), labelled].find((some) => some.length > 0) ?? matching;
}
