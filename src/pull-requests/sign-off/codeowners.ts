import { groupBy } from '../../core/collections.ts';
import { decode } from '../../core/encoding.ts';
import { matchesSequence } from '../../core/wildcards.ts';
import type { Tree } from '../../project/tree.ts';

/** GitHub uses the first of these that exists. */
const PLACES = ['.github/CODEOWNERS', 'CODEOWNERS', 'docs/CODEOWNERS'];
const EVERYTHING = ['*', '**', '/**', '**/*', '/**/*'];
const OWNER = /^(@[\w-]+(\/[\w.-]+)?|[^@\s]+@[^@\s]+)$/;

export interface OwnerRule {
  /** Logins and teams with their `@`, and e-mail addresses. None where the rule is for every path. */
  owners: string[];
  matches(file: string): boolean;
}

/** Changed paths with the same owners, one of whom must sign. */
export interface OwnedPaths {
  owners: string[];
  paths: string[];
}

/** In a pattern, `\` makes the next character literal. */
const matchesName = (pattern: string, name: string): boolean =>
  matchesSequence(
    pattern.match(/\\?./gs) ?? [],
    name,
    '*',
    (wanted, character) => wanted === '?' || wanted.at(-1) === character,
  );

/**
 * Patterns are as in .gitignore, but have no character ranges, and `docs/*` stops at the folder's own files. The
 * `ignore` library makes regular expressions, which take many seconds for a pattern with a dozen `**`.
 */
function matcher(pattern: string): OwnerRule['matches'] {
  const isAnchored = pattern.slice(0, -1).includes('/');
  // A last `**` stands for at least one name.
  const names = pattern
    .replace(/(?<=^|\/)\*\*(?=\/?$)/, '**/*')
    .split('/')
    .filter(Boolean);
  const below = pattern.endsWith('/*') ? [] : pattern.endsWith('/') ? ['*', '**'] : ['**'];
  const steps = [...(isAnchored ? [] : ['**']), ...names, ...below];
  return (file) => matchesSequence(steps, file.split('/'), '**', matchesName);
}

/** Lines that GitHub would skip as invalid are skipped. */
export function parseOwners(text: string): OwnerRule[] {
  return text.split(/\r\n?|\n/).flatMap((line) => {
    const [pattern, ...owners] = line.replace(/(^|\s)#.*/s, '').match(/(?:\\.|[^\s\\])+/g) ?? [];
    if (pattern === undefined || pattern.startsWith('!') || !owners.every((owner) => OWNER.test(owner))) return [];
    return { owners: EVERYTHING.includes(pattern) ? [] : owners, matches: matcher(pattern) };
  });
}

/** Undefined without a CODEOWNERS file. */
export function readOwners(tree: Tree): OwnerRule[] | undefined {
  const bytes = PLACES.map((file) => tree.read(file)).find(Boolean);
  return bytes && parseOwners(decode(bytes));
}

/** The last rule that matches a path decides. */
export function ownedPathsOf(paths: string[], rules: OwnerRule[]): OwnedPaths[] {
  const owned = paths
    .map((file) => ({ file, owners: rules.findLast((rule) => rule.matches(file))?.owners ?? [] }))
    .filter(({ owners }) => owners.length > 0);
  return [...groupBy(owned, ({ owners }) => owners.join(' ')).values()].map((group) => ({
    owners: group[0].owners,
    paths: group.map(({ file }) => file),
  }));
}
