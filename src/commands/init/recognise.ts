import type { PresetName } from '../../config/settings/presets.schema.ts';
import type { Settings } from '../../config/settings/settings.schema.ts';
import type { Tree } from '../../config/tree.ts';
import { decode } from '../../document/encoding.ts';
import { WORKFLOWS } from './installation.ts';

const textAt = (tree: Tree, file: string): string => decode(tree.read(file) ?? new Uint8Array()).text;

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

/** The workflows that name one of our primary labels outside a comment, and so would start a sweep of their own. */
export function rivalWorkflows(tree: Tree, { labels }: Settings): { file: string; labels: string[] }[] {
  return tree
    .list(WORKFLOWS)
    .filter((file) => /\.ya?ml$/.test(file))
    .map((file) => ({
      file,
      text: textAt(tree, file)
        .replace(/^\s*#.*/gm, '')
        .toLowerCase(),
    }))
    .filter(({ text }) => text.includes('pull_request'))
    .map(({ file, text }) => {
      const words = new Set([...text.split(/[^\w-]+/), ...text.split(/['"]/)]);
      return { file, labels: Object.keys(labels.primary).filter((label) => words.has(label.toLowerCase())) };
    })
    .filter((found) => found.labels.length > 0);
}
