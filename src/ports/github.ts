import type { Clock } from './clock.ts';
import type { Branches, Commits } from './github/commits.ts';
import type { Comments, Pulls } from './github/pulls.ts';
import type { Artifact, Artifacts, Runs } from './github/runs.ts';

export type * from './github/commits.ts';
export * from './github/failures.ts';
export type * from './github/pulls.ts';
export type * from './github/runs.ts';

/** The login of a workflow's GITHUB_TOKEN. */
export const ACTIONS_BOT = 'github-actions[bot]';

export interface People {
  /** The login that the token acts as. An app's ends in `[bot]`. */
  viewer(): Promise<string>;
  /** Has write permission on the repository, or more. */
  mayWrite(login: string): Promise<boolean>;
  /** Logins. Undefined when the token can't see the team, which is always so for GITHUB_TOKEN. */
  teamMembers(org: string, slug: string): Promise<string[] | undefined>;
}

/**
 * One repository on GitHub, through one token. Lists are complete, rate limits are waited for, and temporary errors are
 * retried. A 4xx reply throws `GitHubRefusal`, and an outage `ServiceError`.
 */
export interface GitHub {
  /** OWNER/NAME. */
  readonly repo: string;
  /** The web address, such as https://github.com. */
  readonly server: string;
  readonly pulls: Pulls;
  readonly comments: Comments;
  readonly commits: Commits;
  readonly branches: Branches;
  readonly runs: Runs;
  readonly artifacts: Artifacts;
  readonly people: People;
  /** For loops that wait on GitHub. */
  readonly clock: Clock;
}

export const runLink = ({ server, repo }: Pick<GitHub, 'server' | 'repo'>, id: number): string =>
  `${server}/${repo}/actions/runs/${id}`;

/** One file of an artifact, without unpacking the others. Undefined when the artifact has no such file. */
export async function artifactFile(github: GitHub, artifact: Artifact, file: string): Promise<Uint8Array | undefined> {
  return (await github.artifacts.download(artifact, { wanted: (name) => name === file })).get(file);
}
