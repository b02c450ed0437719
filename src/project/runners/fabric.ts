import { InputError } from '../../core/failures.ts';
import { isMap, leavesIn, ownValue, type Value, type ValueMap } from '../../core/values.ts';
import type { Cluster } from './cluster.schema.ts';

export const FABRIC_PREFIX = '@fabric.';

/** The fields that a value's `@fabric.<field>` texts name, each with its path. */
export const fabricUses = (value: Value | undefined): { field: string; path: string[] }[] =>
  leavesIn(value, (_, text) => typeof text === 'string' && text.startsWith(FABRIC_PREFIX)).map((leaf) => ({
    field: String(leaf.value).slice(FABRIC_PREFIX.length),
    path: leaf.keys,
  }));

export const fabricOf = ({ slurm }: Cluster): ValueMap => slurm?.['srt-slurm']?.fabric ?? {};

/** A field of a cluster's fabric as text, with a list joined by commas. Undefined if the cluster lacks it. */
export function fabricText(facts: Cluster, field: string): string | undefined {
  const items = [ownValue(fabricOf(facts), field) ?? []].flat();
  return items.length > 0 ? items.map(String).join() : undefined;
}

/** Replaces each `@fabric.<field>` in a value. `where` names the value in the error for a field that is missing. */
export function withFabric<T extends Value>(value: T, facts: Cluster, where: string): T {
  const replaced = (inner: Value): Value => {
    if (Array.isArray(inner)) return inner.map(replaced);
    if (isMap(inner)) return Object.fromEntries(Object.entries(inner).map(([key, each]) => [key, replaced(each)]));
    const [use] = fabricUses(inner);
    const text = use ? fabricText(facts, use.field) : inner;
    if (text !== undefined) return text;
    throw new InputError(
      `${where} has \`${inner}\`, but the job's cluster has no \`slurm.srt-slurm.fabric.${use?.field}\` in the runners file`,
    );
  };
  return replaced(value) as T;
}
