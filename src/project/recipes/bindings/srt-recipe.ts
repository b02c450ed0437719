import path from 'node:path';
import { SCENARIOS, type Scenario } from '#schemas/project/configs/master.schema.ts';
import { childOf, nodeAt, scalarText, type YamlNode } from '../../../yaml/nodes.ts';
import { booleanIn } from '../../../yaml/scalars.ts';
import { REFERENCE_FIELDS, writtenReferences } from '../../configs/reference-rules.ts';
import type { Settings } from '../../settings/settings.schema.ts';
import type { RecipeBinding, SharedBlock } from './binding.ts';

type RecipeSettings = Settings['recipes'];

/** What decides where a config's recipes are, and which blocks they are laid over. */
interface Layout {
  folder: string | undefined;
  isMultiNode: boolean;
}

function referenceOf(written: string, { folder, isMultiNode }: Layout, settings: RecipeSettings): string {
  const root = settings[isMultiNode ? 'multi-node-root' : 'single-node-root'];
  return folder === undefined ? written : path.posix.join(root, folder, '/') + written;
}

function sharedBlocks(
  scenario: Scenario,
  power: boolean,
  { isMultiNode }: Layout,
  settings: RecipeSettings,
): SharedBlock[] {
  const block = (name: string): SharedBlock => ({
    reference: path.posix.join(settings['shared-blocks'], `${name}.yaml`),
  });
  return [
    block(scenario === 'agentic-coding' ? 'agentic' : `fixed-sequence-${isMultiNode ? 'multi' : 'single'}`),
    ...(power ? [block('telemetry-dcgm')] : []),
    ...(isMultiNode ? [] : [{ ...block('telemetry-native'), isOptional: true }]),
  ];
}

const itemsIn = (node: YamlNode | undefined): YamlNode[] => (node?.kind === 'list' ? node.items : []);
const isTrue = (node: YamlNode | undefined): boolean => booleanIn(scalarText(node)?.trim() ?? '') === true;

/** `srt-recipe` and `eval-srt-recipe`: paths from the project root, or with `srt-recipe-dir`, fragments in that folder. */
export const srtRecipeBinding: RecipeBinding = {
  marker: 'srt-recipe',

  ofEntry(config, { entry, scenario, path: at }, settings) {
    const layout = { folder: config['srt-recipe-dir'], isMultiNode: config.multinode };
    return writtenReferences(entry).map(([field, written]) => ({
      reference: referenceOf(written, layout, settings),
      bundleMeans: config.multinode ? 'only-variant' : 'matching-variant',
      shared:
        layout.folder === undefined
          ? undefined
          : sharedBlocks(scenario, 'power' in entry && entry.power === true, layout, settings),
      written,
      path: [...at, field],
      forEvals: field === 'eval-srt-recipe',
    }));
  },

  inConfig(config, settings) {
    const folder = scalarText(childOf(config, 'srt-recipe-dir'));
    const layout = { folder, isMultiNode: isTrue(childOf(config, 'multinode')) };
    return SCENARIOS.flatMap((scenario) =>
      itemsIn(nodeAt(config, ['scenarios', scenario]))
        .flatMap((item) => itemsIn(childOf(item, 'search-space')))
        .flatMap((entry) => {
          const written = REFERENCE_FIELDS.flatMap((field) => scalarText(childOf(entry, field)) || []);
          const power = isTrue(childOf(entry, 'power'));
          const shared = folder === undefined ? [] : sharedBlocks(scenario, power, layout, settings);
          return [
            ...written.map((text) => referenceOf(text, layout, settings)),
            ...shared.map(({ reference }) => reference),
          ];
        }),
    );
  },
};
