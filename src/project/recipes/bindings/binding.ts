import type { Path, YamlNode } from '../../../yaml/nodes.ts';
import type { LocatedEntry } from '../../configs/entries.ts';
import type { Config } from '../../configs/master.schema.ts';
import type { Settings } from '../../settings/settings.schema.ts';

/** A file that a fragment is laid over. */
export interface SharedBlock {
  /** From the project root. */
  reference: string;
  /** Only for benchmark jobs, and only if the repository has it. */
  isOptional?: boolean;
}

/** A recipe as one job uses it. */
export interface RecipeUse {
  /** `path[:selector]`, from the project root. */
  reference: string;
  /** What a bundle without a selector stands for: its base, its only other variant, or the one that matches each point. */
  bundleMeans: 'base' | 'only-variant' | 'matching-variant';
  /** Present for a fragment, the lowest first. */
  shared?: SharedBlock[];
}

/** A recipe that an entry names. */
export interface EntryRecipe extends RecipeUse {
  /** The reference as written in the config, at `path`. */
  written: string;
  path: Path;
  /** Eval jobs run it in place of the entry's other recipe. */
  forEvals: boolean;
}

/** A way in which configs name their recipes. */
export interface RecipeBinding {
  /** A word that every config which uses it contains, if its files can be outside the folder `recipes.root`. */
  marker?: string;
  ofEntry(config: Config, located: LocatedEntry, settings: Settings['recipes']): EntryRecipe[];
  /** The references of a config that may not be valid, with those of its shared blocks. */
  inConfig(config: YamlNode, settings: Settings['recipes']): string[];
}
