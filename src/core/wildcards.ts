export const isPattern = (text: string): boolean => /[*?]/.test(text);

/**
 * Matches all of `items` against `pattern`, in which `star` stands for any number of items. It takes quadratic time at
 * worst, which a regular expression does not promise.
 */
export function matchesSequence(
  pattern: ArrayLike<string>,
  items: ArrayLike<string>,
  star: string,
  matchesItem: (wanted: string, item: string) => boolean,
): boolean {
  let p = 0;
  let n = 0;
  // The position of the last star, and where in the items its match ends. A mismatch makes that match longer.
  let [lastStar, resume] = [-1, 0];
  while (n < items.length) {
    if (pattern[p] === star) [lastStar, resume] = [p++, n];
    else if (p < pattern.length && matchesItem(pattern[p] ?? '', items[n] ?? '')) [p, n] = [p + 1, n + 1];
    else if (lastStar >= 0) [p, n] = [lastStar + 1, ++resume];
    else return false;
  }
  while (pattern[p] === star) p++;
  return p === pattern.length;
}

const matchesCharacter = (wanted: string, character: string): boolean => wanted === '?' || wanted === character;

/** Matches a whole name against `*` and `?`. All else is literal, brackets and slashes too, which no glob library offers. */
export const matchesPattern = (pattern: string, name: string): boolean =>
  matchesSequence(pattern, name, '*', matchesCharacter);
