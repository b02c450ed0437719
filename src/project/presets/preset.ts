import type { ValueMap } from '../../core/values.ts';
import type { Tree } from '../tree.ts';

export interface Preset {
  /** Each layer overrides the one before. All override the default preset, and the user's file overrides them. */
  layers: ValueMap[];
  /** Whether a repository has this preset's layout, for `init`. */
  matches?(tree: Tree): boolean;
}
