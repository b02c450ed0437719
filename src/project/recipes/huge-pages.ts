import { greatest } from 'd3-array';
import type { Recipe } from './recipe.ts';

const UNITS = ['', 'k', 'm', 'g', 't'];

/** Mooncake's sizes are bytes, or have a unit such as `GB`, which is a power of 1,024. */
function gibIn(size: string): number {
  const [, amount, unit = ''] = /^(\d+(?:\.\d+)?) *([kmgt]?)i?b?$/.exec(size.trim().toLowerCase()) ?? [];
  return Number(amount ?? 0) * 1024 ** (UNITS.indexOf(unit) - 3);
}

/** The largest value of a setting, as a field of vLLM's store or as SGLang's variable, in any role. */
function largest(recipe: Recipe, setting: string): { gib: number; keys: string[] } | undefined {
  const found = recipe.leavesNamed(setting, `MOONCAKE_${setting.toUpperCase()}`);
  return greatest(
    found.map(({ keys, value }) => ({ gib: gibIn(String(value)), keys })),
    ({ gib }) => gib,
  );
}

/**
 * The least that a recipe's Mooncake store takes of a node's huge pages: the segment and the buffer of one client.
 * Mooncake uses huge pages if its variable is set to anything, even 0.
 */
export function hugePagesOf(recipe: Recipe): { gib: number; keys: string[] } | undefined {
  if (recipe.leavesNamed('MC_STORE_USE_HUGEPAGE').length === 0) return undefined;
  const segment = largest(recipe, 'global_segment_size');
  return segment && { ...segment, gib: Math.ceil(segment.gib + (largest(recipe, 'local_buffer_size')?.gib ?? 0)) };
}
