export interface Challenge {
  /** Lower-cased, as are the parameters' names. */
  scheme: string;
  parameters: Map<string, string>;
}

/** The challenges in a `WWW-Authenticate` header. Quoted values may hold commas and escaped quotes. */
export function parseChallenges(header: string): Challenge[] {
  const challenges: Challenge[] = [];
  for (const [, name = '', quoted, bare] of header.matchAll(/([\w-]+)(?: ?= ?(?:"((?:[^"\\]|\\.)*)"|([^\s,]*)))?/g)) {
    const value = quoted?.replace(/\\(.)/g, '$1') ?? bare;
    if (value === undefined) challenges.push({ scheme: name.toLowerCase(), parameters: new Map() });
    else challenges.at(-1)?.parameters.set(name.toLowerCase(), value);
  }
  return challenges;
}

/** The address of the next page in a `Link` header. */
export function nextPage(header: string): string | undefined {
  const links = Array.from(header.matchAll(/<([^<>]*)>([^<]*)/g));
  return links.find(([, , parameters = '']) => /;\s*rel="?next\b/i.test(parameters))?.[1];
}
