import { slurmSeconds } from '../../core/slurm-time.ts';
import { isMap, valueAt, type Value } from '../../core/values.ts';
import type { Document } from '../../yaml/document.ts';
import type { Recipe } from './recipe.ts';

export const DEFAULT_GPUS_PER_NODE = 4;
/** The top-level keys that rows depend on. Most of a recipe is engine flags, which a row does not need. */
export const resourceKeys = ({ blocks }: Document): string[] => [
  'resources',
  'infra',
  ...(blocks.has('schema') ? ['schema', 'roles', 'services', 'frontend', 'benchmark', 'environment'] : []),
];

export interface RecipeRole {
  name: string;
  nodes: number | undefined;
  workers: number | undefined;
  gpusPerWorker: number | undefined;
  /** The fields that decide its GPU count, the most direct one first. */
  fields: [gpus: string[], workers: string[], nodes: string[]];
}

export interface RecipeResources {
  /** Undefined where the recipe does not say enough. */
  nodes: number | undefined;
  gpus: number | undefined;
  /** The field to show for the GPU count. */
  gpusField: string[];
}

export function countIn(value: Value | undefined): number | undefined {
  if (value === 'colocate') return 0;
  const number = typeof value === 'string' && /^\d+$/.test(value) ? Number(value) : value;
  return typeof number === 'number' && Number.isInteger(number) && number >= 0 ? number : undefined;
}

export const isSchema2 = (recipe: Recipe): boolean => countIn(recipe.schema) === 2;

/** Reads a role from `roles` in schema 2, and from `resources` in schema 1. */
function readRole(recipe: Recipe, name: string): RecipeRole {
  const field = (key: string, schema1Key: string): string[] =>
    isSchema2(recipe) ? ['roles', name, key] : ['resources', schema1Key];
  const gpus = field('gpus', `gpus_per_${name}`);
  const workers = field('workers', `${name}_workers`);
  const nodes = field('nodes', `${name}_nodes`);
  const at = (keys: string[]): number | undefined => countIn(recipe.get(...keys));
  const found: RecipeRole = {
    name,
    nodes: at(nodes),
    workers: at(workers),
    gpusPerWorker: at(gpus),
    fields: [gpus, workers, nodes],
  };
  const perNode = at(['resources', 'gpus_per_node']) ?? DEFAULT_GPUS_PER_NODE;
  if (found.nodes && found.workers) found.gpusPerWorker ??= Math.floor((found.nodes * perNode) / found.workers);
  return found;
}

export function rolesOf(recipe: Recipe): RecipeRole[] {
  const roles = recipe.get('roles');
  const agg = readRole(recipe, 'agg');
  const schema1Names = agg.nodes || agg.workers ? ['agg'] : ['prefill', 'decode'];
  const names = isSchema2(recipe) ? Object.keys(isMap(roles) ? roles : {}) : schema1Names;
  return names.map((name) => {
    const found = readRole(recipe, name);
    // A decode role without nodes of its own shares those of prefill.
    if (name === 'decode' && !found.nodes) found.gpusPerWorker ??= readRole(recipe, 'prefill').gpusPerWorker;
    return found;
  });
}

/** The nodes that workers take if each goes on the last node while it fits there. With `spread`, none share a node. */
export function packedNodes(roles: [workers: number, gpus: number][], perNode: number, spread: boolean): number {
  let nodes = 0;
  let free = 0;
  for (const [workers, gpus] of roles) {
    const together = spread ? 1 : Math.max(1, Math.floor(perNode / gpus));
    const left = workers - Math.min(workers, Math.floor(free / gpus));
    nodes += Math.ceil(left / together) * Math.ceil(gpus / perNode);
    free = spread || gpus > perNode ? 0 : perNode - (left % together || together) * gpus;
  }
  return nodes;
}

const isDedicated = (part: Value | undefined): boolean => valueAt(part, 'placement', 'node') === 'dedicated';

/** The nodes of services, and those that the frontend, the client or etcd and NATS have to themselves. */
function extraNodes(recipe: Recipe): number {
  const isOn = (...keys: string[]): boolean => recipe.get(...keys) === true;
  const infra = isOn('infra', 'etcd_nats_dedicated_node');
  if (!isSchema2(recipe)) return Number(infra);
  const listed = recipe.get('services') ?? [];
  const all = Array.isArray(listed) ? listed : Object.values(isMap(listed) ? listed : {});
  const services = all.filter((service) => valueAt(service, 'enabled') !== false);
  const discovery = services.filter((service) => ['etcd', 'nats'].some((type) => valueAt(service, 'type') === type));
  const dedicated = [
    isDedicated(recipe.get('frontend')) || isOn('frontend', 'dedicated_node'),
    isDedicated(recipe.get('benchmark')) || isOn('benchmark', 'client_dedicated_node'),
    discovery.length > 0 ? discovery.some(isDedicated) : infra,
  ].filter(Boolean).length;
  const shareOneNode = recipe.get('benchmark', 'colocate_with_frontend') !== false;
  const serviceNodes = services.reduce<number>((sum, service) => sum + (countIn(valueAt(service, 'nodes')) ?? 0), 0);
  return serviceNodes + (shareOneNode ? Math.min(dedicated, 1) : dedicated);
}

/** The nodes and GPUs that a recipe of either schema asks for. */
export function resourcesOf(recipe: Recipe): RecipeResources {
  const roles = rolesOf(recipe);
  const used = roles.filter(({ nodes, workers }) => workers !== 0 && (nodes || workers));
  const nodes = roles.reduce((sum, each) => sum + (each.nodes ?? 0), 0);
  const gpus = used.reduce((sum, each) => sum + (each.workers ?? NaN) * (each.gpusPerWorker ?? NaN), 0);
  return {
    nodes: nodes > 0 ? nodes + extraNodes(recipe) : undefined,
    gpus: gpus > 0 ? gpus : undefined,
    gpusField: used.flatMap(({ fields }) => fields).find((keys) => recipe.get(...keys) !== undefined) ?? ['resources'],
  };
}

/** `slurm.time_limit` in minutes. */
export function timeLimitOf(recipe: Recipe): number | undefined {
  return Math.ceil((slurmSeconds(recipe.text('slurm', 'time_limit') ?? '') ?? 0) / 60) || undefined;
}
