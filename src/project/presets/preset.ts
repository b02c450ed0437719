import type { ValueMap } from '../../core/values.ts';
import type { Tree } from '../tree.ts';

export interface Preset {
  /** What it sets, each layer over the one before. The default preset lies below, and the user's file above. */
  layers: ValueMap[];
  /** Whether a repository has this preset's layout, for `init`. */
  matches?(tree: Tree): boolean;
}
