export const isPattern = (text: string): boolean => /[*?]/.test(text);

/**
 * Matches a whole name against a pattern of `*` and `?`. Everything else is literal, brackets and slashes included,
 * which no glob library offers; and it takes quadratic time at worst, which a regular expression does not promise.
 */
export function matchesPattern(pattern: string, name: string): boolean {
  let p = 0;
  let n = 0;
  // The position of the last `*`, and where in the name its match ends. A mismatch makes that match longer.
  let [star, resume] = [-1, 0];
  while (n < name.length) {
    if (pattern[p] === '*') [star, resume] = [p++, n];
    else if (pattern[p] === '?' || pattern[p] === name[n]) [p, n] = [p + 1, n + 1];
    else if (star >= 0) [p, n] = [star + 1, ++resume];
    else return false;
  }
  return /^\**$/.test(pattern.slice(p));
}
