import type { Bilingual } from '../../core/diagnostic.ts';
import { isPattern, matchesPattern } from '../../core/wildcards.ts';
import { presetSettings } from '../../project/settings/read.ts';
import type { Settings } from '../../project/settings/settings.schema.ts';

/** The keys of `results.score-floors` that match a model's task. The first one applies. */
function keysFor(prefix: string, task: string, { results }: Settings): string[] {
  const keys = Object.keys(results['score-floors']).toSorted(
    (a, b) => Number(isPattern(a)) - Number(isPattern(b)) || b.length - a.length,
  );
  return [
    ...keys.filter((key) => key.includes('/') && matchesPattern(key, `${prefix}/${task}`)),
    ...keys.filter((key) => matchesPattern(key, task)),
  ];
}

export function floorOf(prefix: string, task: string, settings: Settings): number | undefined {
  const [key] = keysFor(prefix, task, settings);
  return key === undefined ? undefined : settings.results['score-floors'][key];
}

/**
 * Lists the floors that match no task of a sweep, which reveals misspelt keys. A preset has floors for every
 * model and task, so those are listed only when no floor at all applied.
 */
export function unusedFloorNotes(tasks: { prefix: string; task: string }[], settings: Settings): Bilingual[] {
  if (tasks.length === 0) return [];
  const used = new Set(tasks.flatMap(({ prefix, task }) => keysFor(prefix, task, settings)));
  const shipped = presetSettings(settings.preset).results['score-floors'];
  const unused = Object.keys(settings.results['score-floors'])
    .filter((key) => !used.has(key) && (!Object.hasOwn(shipped, key) || (used.size === 0 && !key.includes('/'))))
    .map((key) => `\`${key}\``);
  if (unused.length === 0) return [];
  return [
    {
      en: `These floors in \`results.score-floors\` match no task of this sweep: ${unused.join(', ')}`,
      zh: `\`results.score-floors\` 中的这些下限未匹配到本次扫描的任何评测项：${unused.join('、')}`,
    },
  ];
}
