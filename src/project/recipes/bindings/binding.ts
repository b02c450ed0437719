import type { Path, YamlNode } from '../../../yaml/nodes.ts';
import type { LocatedEntry } from '../../configs/entries.ts';
import type { Settings } from '../../settings/settings.schema.ts';

/** A recipe that an entry names. */
export interface EntryRecipe {
  /** `path[:selector]`, from the project root. */
  reference: string;
  /** The reference as written in the config, at `path`. */
  written: string;
  path: Path;
  /** Eval jobs run it in place of the entry's other recipe. */
  forEvals: boolean;
}

/** A way in which configs name their recipes. */
export interface RecipeBinding {
  ofEntry(located: LocatedEntry, settings: Settings['recipes']): EntryRecipe[];
  /** The references of a config that may not be valid. */
  inConfig(config: YamlNode, settings: Settings['recipes']): string[];
}
