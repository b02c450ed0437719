import { FindingsError, InputError } from '../core/failures.ts';
import { didYouMean } from '../core/suggest.ts';
import { isPattern, matchesPattern } from '../core/wildcards.ts';
import type { Masters } from '../project/configs/masters.ts';

export interface ResolvedKeys {
  /** In the order asked for, without repeats. */
  keys: string[];
  unmatched: string[];
  /** False when an unreadable master file may contain more matches. */
  complete: boolean;
}

export function resolveKeys(masters: Masters, patterns: readonly string[]): ResolvedKeys {
  const matches = patterns.map((pattern) => {
    if (masters.has(pattern)) return [pattern];
    return isPattern(pattern) ? masters.keys.filter((key) => matchesPattern(pattern, key)) : [];
  });
  return {
    keys: [...new Set(matches.flat())],
    unmatched: patterns.filter((_, index) => matches[index]?.length === 0),
    complete: masters.faults.length === 0 || patterns.every((pattern) => masters.has(pattern)),
  };
}

/** The keys that patterns name. Throws for a pattern that matches none, or when an unreadable file may have more. */
export function requireKeys(masters: Masters, patterns: readonly string[]): string[] {
  const { keys, unmatched, complete } = resolveKeys(masters, patterns);
  if (!complete) throw new FindingsError(masters.faults);
  const unknown = unmatched.map((pattern) => {
    const hint = didYouMean(pattern, masters.keys);
    return `no config matches \`${pattern}\`${hint ? `; ${hint.en}` : ''}`;
  });
  if (unknown.length > 0) throw new InputError(unknown.join('\n'));
  return keys;
}
