const LINK = /^https:\/\/[^/\s]+\/([\w.-]+\/[\w.-]+)\/pull\/([1-9]\d*|XXX)$/;
const GITHUB = 'https://github.com';

/** The repository whose pull requests the links must name. Without a name, any will do. */
export interface LinkRepository {
  repo?: string;
  /** The web address of a GitHub Enterprise Server. */
  server?: string;
}

export function pullRequestLink(home: LinkRepository, number: number | string): string {
  const { repo = '<owner>/<repo>', server = GITHUB } = home;
  return `${server}/${repo}/pull/${number}`;
}

/** What a link points to: a pull request of this repository, a placeholder, or neither. */
export function linkTarget(link: string, home: LinkRepository): number | 'placeholder' | undefined {
  const { repo, server = GITHUB } = home;
  if (link === 'XXX') return 'placeholder';
  const [, named, number] = LINK.exec(link) ?? [];
  if (named === undefined || !link.startsWith(`${server}/`)) return undefined;
  if (repo !== undefined && named.toLowerCase() !== repo.toLowerCase()) return undefined;
  return number === 'XXX' ? 'placeholder' : Number(number);
}

export const repositoryIn = (link = ''): string | undefined => LINK.exec(link)?.[1];
