import { definedFields, isMap, overlay, type Value, type ValueMap } from '../../core/values.ts';
import { workerGpus } from '../../project/configs/entries.ts';
import type { Role } from '../../project/configs/master.schema.ts';
import { speculationOf } from '../../project/recipes/engines.ts';
import { Recipe } from '../../project/recipes/recipe.ts';
import { countIn, packedNodes } from '../../project/recipes/resources.ts';
import type { Cluster } from '../../project/runners/cluster.schema.ts';
import { withFabric } from '../../project/runners/fabric.ts';
import type { Runners } from '../../project/runners/runners.ts';
import type { Settings } from '../../project/settings/settings.schema.ts';
import type { Variables } from '../../project/variables.ts';
import type { Row } from '../row.schema.ts';
import { concurrenciesOf, isAgentic, isMultiNode } from '../row.ts';

/** What a fragment is filled in from, beside its row. */
export interface FillContext {
  runners: Runners;
  settings: Settings;
}

/** The roles that have workers, by their names in a recipe. */
export function recipeRoles(row: Row): [name: string, workers: number, gpus: number][] {
  if (!isMultiNode(row)) return [['agg', 1, workerGpus(row)]];
  const sized = (name: string, role: Role): [string, number, number] => [name, role['num-worker'], workerGpus(role)];
  return row.disagg ? [sized('prefill', row.prefill), sized('decode', row.decode)] : [sized('agg', row.prefill)];
}

/** Whether the row, and not the recipe, decides each role's workers, GPUs and nodes. */
export const fillsRoles = (recipe: Recipe, row: Row): boolean =>
  recipe.isFragment && (isMultiNode(row) ? row.prefill : row)['gpus-per-worker'] !== undefined;

function roleValues(recipe: Recipe, row: Row, { runners }: FillContext): ValueMap {
  const roles = recipeRoles(row);
  const [ofCluster] = runners.nodeSizes(row.runner);
  const perNode = countIn(recipe.get('resources', 'gpus_per_node')) || ofCluster;
  const isColocated = recipe.get('roles', 'decode', 'nodes') === 'colocate';
  const nodesOf = (name: string): Value | undefined => {
    if (!isMultiNode(row)) return 1;
    if (isColocated && name === 'decode') return 'colocate';
    const packed = roles.filter(([other]) => isColocated || other === name);
    const spread = recipe.get('resources', 'spread_workers') === true;
    return (
      perNode &&
      packedNodes(
        packed.map(([, ...size]) => size),
        perNode,
        spread,
      )
    );
  };
  return Object.fromEntries(
    roles.map(([name, workers, gpus]) => [name, { nodes: nodesOf(name) ?? null, workers, gpus }]),
  );
}

function clientVariables(recipe: Recipe, row: Row, { settings }: FillContext): Variables {
  const lengths = isAgentic(row) ? undefined : { ISL: String(row.isl), OSL: String(row.osl) };
  if (isMultiNode(row)) return { ...lengths };
  const prompts = lengths && {
    RANDOM_RANGE_RATIO: String(settings.launch['random-range-ratio']),
    USE_CHAT_TEMPLATE: String(speculationOf(recipe, 'agg')?.isOn ?? row['spec-decoding'] !== 'none'),
  };
  return { ...lengths, MODEL: row.model, CONC: String(row.conc), ...prompts };
}

/** A fragment with what its row says filled in. Any other recipe stays as it is. */
export function filledIn(recipe: Recipe, row: Row, context: FillContext): Recipe {
  if (!recipe.isFragment) return recipe;
  const identity = Object.entries<ValueMap>({
    model: { repo: row.model },
    container: { image: row.image.replace('#', '/') },
  });
  const recorded = identity.filter(([part]) => isMap(recipe.get('identity', part)));
  return recipe.with({
    model: { path: `hf:${row.model}`, container: row.image, precision: row.precision },
    ...(recorded.length > 0 && { identity: Object.fromEntries(recorded) }),
    ...(fillsRoles(recipe, row) && { roles: roleValues(recipe, row, context) }),
    benchmark: {
      env: clientVariables(recipe, row, context),
      ...(recipe.get('telemetry', 'enabled') === true && { concurrencies: concurrenciesOf(row) }),
    },
  });
}

/** A filled-in recipe with what a cluster says: its fabric, and for a fragment its power exporters. */
export function onCluster(recipe: Recipe, row: Row, facts: Cluster): Recipe {
  const { 'power-exporter-port': port, 'cpu-power-exporter': cpu } = facts.slurm?.['srt-slurm'] ?? {};
  const telemetry = {
    ...('power' in row && port !== undefined && { dcgm_exporter: { port } }),
    ...(row['cpu-power'] && cpu && { cpu_power_exporter: cpu as ValueMap }),
  };
  const { content, origin } =
    recipe.isFragment && Object.keys(telemetry).length > 0 ? recipe.with({ telemetry }) : recipe;
  return new Recipe(withFabric(content, facts, recipe.document.file), origin);
}

/** A variant as a file of its own: with the bundle's `schema`, and under the name that srtctl would give it. */
export function standalone(recipe: Recipe): Value {
  const { variant, document } = recipe.origin;
  const base = recipe.text('name');
  const isNamed = !variant || variant.block === 'base' || document.located([variant.block, 'name']) !== undefined;
  const suffix = isNamed ? [] : [variant.block.replace(/^(zip_)?override_/, ''), variant.item ?? []].flat();
  const head = definedFields({ schema: recipe.schema, name: base && [base, ...suffix].join('_') });
  return overlay(overlay(head, recipe.content), head);
}
