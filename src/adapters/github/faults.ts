import type { Octokit } from '@octokit/rest';
import { Failure, InputError, messageOf, ServiceError } from '../../core/failures.ts';
import { formatNumber, pluralize, shortened } from '../../core/wording.ts';
import { GitHubRefusal, UnconfirmedRequest } from '../../ports/github.ts';

/** What Octokit throws. It has no `response` when no reply arrived. */
interface OctokitError extends Error {
  status?: number;
  response?: { headers: Record<string, string | number | undefined> };
}

/** Our own fields in the `request` option of an Octokit call. */
export interface RequestOptions {
  /** Such as `pull-requests: write`. The error names it when GitHub refuses. */
  permission: string;
  /** The request is not idempotent, so it is not retried after an outage. */
  once?: boolean;
  /** Marks a download, which need not be JSON and has a longer deadline. */
  maxDownloadBytes?: number;
  /** How often the request has waited for a rate limit. */
  waits?: number;
  /** Set when we give up on a rate limit: the seconds until it ends. */
  rateLimitedFor?: number;
}

export class TooLarge extends InputError {
  constructor(what: string, limit: number) {
    super(`${what} is larger than the limit of ${formatNumber(limit / 2 ** 20)} MiB`);
  }
}

/** An Octokit plugin that prepares errors for the retry and throttling plugins, so it must come before them. */
export function classifyErrors(octokit: Pick<Octokit, 'hook'>): void {
  octokit.hook.error('request', (error: OctokitError, { request }) => {
    // Octokit wraps what our fetch throws in an error with status 500, which would be retried.
    if (error.cause instanceof Failure) throw error.cause;
    const { status, response: { headers = {} } = {} } = error;
    if (status !== 403 && status !== 429) throw error;
    // The throttling plugin recognises a secondary limit only by these words, which not every such reply has.
    const isLimit = status === 429 || /rate limit/i.test(error.message);
    if (!headers['retry-after'] && (!isLimit || headers['x-ratelimit-remaining'] === '0')) throw error;
    error.message = `secondary rate limit: ${error.message}`;
    // GitHub asks for an exponential back-off when it names no time. The plugin would always wait one minute.
    headers['retry-after'] ??= 60 * 2 ** ((request as RequestOptions).waits ?? 0);
    throw error;
  });
}

/** `request` is such as `GET /repos/acme/bench/pulls/7`. */
export function failureOf(error: unknown, request: string, options: RequestOptions): Failure {
  if (error instanceof Failure) return error;
  const { permission, once, rateLimitedFor } = options;
  if (rateLimitedFor !== undefined)
    return new ServiceError(
      `GitHub's rate limit stops ${request}; try again in ${pluralize(rateLimitedFor, 'second')}`,
    );
  const { status = 500, response } = error as OctokitError;
  const detail = shortened(messageOf(error).replace(/ - https:\S+$/, ''), 300);
  if (status >= 500) {
    const text = `GitHub did not answer ${request}: ${response ? `HTTP ${status} ${detail}`.trim() : detail}`;
    return once ? new UnconfirmedRequest(text) : new ServiceError(text);
  }
  const advice: Record<number, string> = {
    401: '; the token is wrong or has expired',
    403: `; the token needs the permission \`${permission}\``,
    404: `; it does not exist, or the token lacks \`${permission}\``,
  };
  return new GitHubRefusal(status, `GitHub refused ${request} (HTTP ${status}: ${detail})${advice[status] ?? ''}`);
}
