import { connectGitHub } from '../adapters/github/github.ts';
import { UsageError } from '../core/failures.ts';
import type { Context } from '../ports/context.ts';
import type { GitHub } from '../ports/github.ts';

export interface GitHubOptions {
  /** By default GITHUB_REPOSITORY, else the repository that the remote `upstream` or `origin` names. */
  repo?: string;
  /** By default GH_TOKEN, else GITHUB_TOKEN. */
  token?: string;
  /** By default GITHUB_API_URL and GITHUB_SERVER_URL, else those of github.com. */
  apiUrl?: string;
  server?: string;
}

function address(given: string | undefined, name: string, fallback: string): string {
  const value = given || process.env[name] || fallback;
  if (!/^https?:\/\//.test(value) || !URL.canParse(value))
    throw new UsageError(`${name} is not a web address: ${value}`);
  return value.replace(/\/+$/, '');
}

/** Loads Octokit, so the command line imports this file only when a command needs it. */
export function openGitHub({ git, log }: Context, options: GitHubOptions = {}): GitHub {
  const { env } = process;
  const repo = options.repo ?? (env.GITHUB_REPOSITORY || git.remoteRepository());
  if (repo === undefined) throw new UsageError('no remote names a GitHub repository; give --repo OWNER/NAME');
  if (!/^[\w.-]+\/[\w.-]+$/.test(repo)) throw new UsageError(`\`${repo}\` is not a repository's OWNER/NAME`);
  const token = (options.token || env.GH_TOKEN || env.GITHUB_TOKEN)?.trim();
  if (!token) throw new UsageError('a GitHub token is needed: set GH_TOKEN, or the `token` input of an action');
  // An error about a bad header would show the token.
  if (!/^[!-~]+$/.test(token)) throw new UsageError('the GitHub token contains a space or another invalid character');
  const apiUrl = address(options.apiUrl, 'GITHUB_API_URL', 'https://api.github.com');
  const server = address(options.server, 'GITHUB_SERVER_URL', 'https://github.com');
  return connectGitHub({ repo, token, apiUrl, server, log });
}
