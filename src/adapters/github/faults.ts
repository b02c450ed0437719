import { Failure, messageOf, ServiceError } from '../../core/failures.ts';
import { shortened } from '../../core/wording.ts';
import { GitHubRefusal, UnconfirmedRequest } from '../../ports/github.ts';

/** What Octokit throws. Without a `response`, no reply came. */
export interface Fault {
  status?: number;
  cause?: unknown;
  response?: { headers: Record<string, string | undefined> };
}

/** One request, as errors tell of it. */
export interface Attempted {
  /** Such as `GET /repos/acme/bench/pulls/7`. */
  request: string;
  /** Such as `pull-requests: write`. */
  permission: string;
  once: boolean;
}

/** The milliseconds that a rate limit asks us to wait. Undefined for any other fault. */
export function rateLimitWait(error: unknown, earlierWaits: number): number | undefined {
  const { status, response } = error as Fault;
  if (!response || (status !== 403 && status !== 429)) return undefined;
  const { headers } = response;
  const after = Number(headers['retry-after']);
  if (after >= 0) return after * 1000;
  const reset = Number(headers['x-ratelimit-reset']) * 1000;
  // The reset is a time on GitHub's clock, which ours may not match.
  const now = Date.parse(headers.date ?? '') || Date.now();
  if (headers['x-ratelimit-remaining'] === '0' && reset > 0) return Math.max(reset - now, 0) + 1000;
  return status === 429 || /rate limit/i.test(messageOf(error)) ? 60_000 * 2 ** earlierWaits : undefined;
}

export function isOutage(error: unknown): boolean {
  const { status = 500, cause } = error as Fault;
  return status >= 500 && !(cause instanceof Failure) && !(error instanceof Failure);
}

export function explained(error: unknown, { request, permission, once }: Attempted): Failure {
  const { status = 500, cause, response } = error as Fault;
  if (error instanceof Failure) return error;
  if (cause instanceof Failure) return cause;
  const said = shortened(messageOf(error).replace(/ - https:\S+$/, ''), 300);
  if (status >= 500) {
    const text = `GitHub did not answer ${request}: ${response ? `HTTP ${status} ${said}`.trim() : said}`;
    return once ? new UnconfirmedRequest(text) : new ServiceError(text);
  }
  const advice: Record<number, string> = {
    401: '; the token is wrong or has expired',
    403: `; the token needs the permission \`${permission}\``,
    404: `; it does not exist, or the token lacks \`${permission}\``,
  };
  return new GitHubRefusal(status, `GitHub refused ${request} (HTTP ${status}: ${said})${advice[status] ?? ''}`);
}
