import ignore from 'ignore';
import { groupBy } from '../../core/collections.ts';
import { decode } from '../../core/encoding.ts';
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

function matcher(pattern: string): OwnerRule['matches'] {
  // Unlike .gitignore, CODEOWNERS has no character ranges, and `docs/*` stops at the folder's own files.
  const rule = ignore({ ignorecase: false, allowRelativePaths: true }).add(pattern.replace(/(?<!\\)[[\]]/g, '\\$&'));
  return (file) => rule.ignores(file) && !(pattern.endsWith('/*') && rule.ignores(file.replace(/[^/]+$/, '') || '\0'));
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
