import { decode } from '../core/encoding.ts';
import type { PresetName } from '../project/settings/presets.schema.ts';
import type { Tree } from '../project/tree.ts';

const textAt = (tree: Tree, file: string): string => decode(tree.read(file) ?? new Uint8Array());

/** The preset for an InferenceX repository, by the layout that it has. */
export function recognisePreset(tree: Tree): PresetName {
  const has = (file: string): boolean => tree.stamp(file) !== undefined;
  const hasMasters = (root: string): boolean =>
    ['nvidia', 'amd'].some((vendor) => has(`${root}configs/${vendor}-master.yaml`));
  if (hasMasters('inferencex-e2e/')) return 'inferencex-2026-09';
  if (!hasMasters('') || !has('perf-changelog.yaml')) return 'default';
  const isSeptember = tree.list('infx').length > 0 || /^clusters:/m.test(textAt(tree, 'configs/runners.yaml'));
  return isSeptember ? 'inferencex-2026-09' : 'inferencex-2026-08';
}
