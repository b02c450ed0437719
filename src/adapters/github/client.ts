import { setTimeout as sleep } from 'node:timers/promises';
import { Octokit } from '@octokit/rest';
import pRetry from 'p-retry';
import { ServiceError } from '../../core/failures.ts';
import { pluralize } from '../../core/wording.ts';
import type { Log } from '../../ports/context.ts';
import { explained, isOutage, rateLimitWait } from './faults.ts';
import { boundedFetch } from './transport.ts';

/** The next version changes what a dispatch takes and returns. */
const API_VERSION = '2022-11-28';
const LARGEST_REPLY = 32 * 2 ** 20;
const DEADLINE_MS = 30_000;
const LONGEST_WAIT_MS = 15 * 60_000;
const MOST_WAITS = 3;

export interface Connection {
  /** OWNER/NAME. */
  repo: string;
  token: string | undefined;
  apiUrl: string;
  log: Log;
  deadlineMs?: number;
}

/** How one request is sent. */
interface Sending {
  /** Named when GitHub refuses. */
  permission: string;
  /** Sending it twice would do it twice, so an outage is not retried. */
  once?: boolean;
  /** For downloads, which may also take longer. */
  largestReply?: number;
}

/** The parameters that every request about the repository starts with. */
interface Scope {
  owner: string;
  repo: string;
  request: { sending: Sending };
}

/** Octokit with our rules for deadlines, limits, retries and errors. Each file beside this one builds operations on it. */
export class Client {
  readonly owner: string;
  readonly name: string;
  readonly api: Octokit;

  constructor(private readonly connection: Connection) {
    [this.owner = '', this.name = ''] = connection.repo.split('/');
    const silent = (): void => {};
    this.api = new Octokit({
      auth: connection.token,
      baseUrl: connection.apiUrl.replace(/\/+$/, ''),
      userAgent: 'sweepgate',
      log: { debug: silent, info: silent, warn: silent, error: silent },
    });
    this.api.hook.wrap('request', (send, options) => {
      const { sending } = options.request as Scope['request'];
      const binary = sending.largestReply !== undefined;
      const milliseconds = (connection.deadlineMs ?? DEADLINE_MS) * (binary ? 10 : 1);
      const fetch = boundedFetch({ bytes: sending.largestReply ?? LARGEST_REPLY, milliseconds, binary });
      options.request = { ...options.request, fetch };
      options.headers['x-github-api-version'] = API_VERSION;
      const { pathname } = new URL(this.api.request.endpoint.parse(options).url);
      return this.persist(async () => send(options), `${options.method} ${pathname}`, sending);
    });
  }

  /** Spread into a request's parameters: `api.pulls.get({ ...client.needs('pull-requests: read'), pull_number })`. */
  needs(permission: string, more: Omit<Sending, 'permission'> = {}): Scope {
    return { owner: this.owner, repo: this.name, request: { sending: { permission, ...more } } };
  }

  /** Follows the `Link` header from page to page, until `limit` items are there. */
  async all<Reply, Item>(
    first: Promise<{ data: Reply; headers: { link?: string } }>,
    scope: Scope,
    itemsOf: (reply: Reply) => Item[],
    limit = 20_000,
  ): Promise<Item[]> {
    const items: Item[] = [];
    for (let page = await first; ;) {
      const found = itemsOf(page.data);
      items.push(...found);
      const next = /<([^<>]+)>;\s*rel="next"/.exec(page.headers.link ?? '')?.[1];
      if (next === undefined || found.length === 0 || items.length >= limit) return items.slice(0, limit);
      page = await this.api.request({ method: 'GET', url: next, request: scope.request });
    }
  }

  /** Only for queries, and for mutations that may be sent twice. */
  async graphql<T>(permission: string, query: string, variables: Record<string, string> = {}): Promise<T> {
    try {
      return await this.api.graphql<T>(query, { ...variables, request: this.needs(permission).request });
    } catch (error) {
      // GraphQL reports its errors in a reply with status 200.
      const [first] = (error as { errors?: { type?: string; message: string }[] }).errors ?? [];
      if (!first) throw error;
      const status = { FORBIDDEN: 403, NOT_FOUND: 404, RATE_LIMITED: 503 }[first.type ?? ''] ?? 422;
      const fault = Object.assign(new Error(first.message), { status });
      throw explained(fault, { request: 'a GraphQL request', permission, once: false });
    }
  }

  private async persist<T>(send: () => Promise<T>, request: string, { permission, once = false }: Sending): Promise<T> {
    for (let waits = 0; ; waits++) {
      try {
        return await pRetry(send, {
          retries: once ? 0 : 3,
          minTimeout: 500,
          shouldRetry: ({ error }) => isOutage(error),
        });
      } catch (error) {
        // A request that met a rate limit was not carried out, so any kind may be sent again.
        const wait = rateLimitWait(error, waits);
        if (wait === undefined) throw explained(error, { request, permission, once });
        const time = pluralize(Math.ceil(wait / 1000), 'second');
        if (wait > LONGEST_WAIT_MS || waits === MOST_WAITS)
          throw new ServiceError(`GitHub's rate limit stops ${request}; try again in ${time}`);
        this.connection.log.info(`GitHub's rate limit is reached; waiting ${time}`);
        await sleep(wait);
      }
    }
  }
}
