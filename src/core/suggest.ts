import { distance } from 'fastest-levenshtein';
import type { Bilingual } from './diagnostic.ts';

const MOST_CHOICES_LISTED = 20;
const MOST_EDITS = 12;

/** The valid name that a misspelt one most likely meant, ignoring case. */
export function nearest(name: string, choices: Iterable<string>): string | undefined {
  const typed = name.toLowerCase();
  let best: string | undefined;
  let bestDistance = Math.min(MOST_EDITS, Math.max(2, Math.floor(typed.length * 0.4))) + 1;
  for (const choice of choices) {
    if (Math.abs(choice.length - typed.length) >= bestDistance) continue;
    const found = distance(typed, choice.toLowerCase());
    if (found < bestDistance) [best, bestDistance] = [choice, found];
  }
  return best;
}

/** A hint that names the nearest valid name, if one is near enough. */
export function didYouMean(name: string, choices: Iterable<string>): Bilingual | undefined {
  const best = nearest(name, choices);
  return best === undefined ? undefined : { en: `did you mean \`${best}\`?`, zh: `是否应为 \`${best}\`？` };
}

/** A hint for an unknown name: the nearest valid one, or all of them when they are few. */
export function suggestion(name: string, choices: Iterable<string>): Bilingual | undefined {
  const all = [...choices];
  const hint = didYouMean(name, all);
  if (hint || all.length === 0 || all.length > MOST_CHOICES_LISTED) return hint;
  const quoted = all.map((choice) => `\`${choice}\``);
  return { en: `choose from ${quoted.join(', ')}`, zh: `可选值：${quoted.join('、')}` };
}

/** The English suggestion as the tail of a one-line error. */
export function suggestionTail(name: string, choices: Iterable<string>): string {
  const hint = suggestion(name, choices);
  return hint ? `; ${hint.en}` : '';
}
