import { retry } from '@octokit/plugin-retry';
import { throttling } from '@octokit/plugin-throttling';
import { Octokit } from '@octokit/rest';
import Bottleneck from 'bottleneck/light.js';
import { pluralize } from '../../core/wording.ts';
import type { Log } from '../../ports/context.ts';
import { httpRequest, type HttpError, type HttpRequest } from '../http.ts';
import { classifyErrors, failureOf, TooLarge, type RequestOptions } from './faults.ts';

/** The next version changes the parameters and the reply of a dispatch. */
const API_VERSION = '2022-11-28';
const MAX_REPLY_BYTES = 32 * 2 ** 20;
const DEADLINE_MS = 30_000;
const MAX_WAIT_SECONDS = 15 * 60;
const MAX_WAITS = 3;
const CLIENT_ERRORS = Array.from({ length: 100 }, (_, index) => 400 + index);

export interface Connection {
  /** OWNER/NAME. */
  repo: string;
  token: string | undefined;
  apiUrl: string;
  log: Log;
  deadlineMs?: number;
}

type Endpoint<Params, Reply> = ((params?: Params) => Promise<{ data: Reply }>) & Pick<Octokit['request'], 'defaults'>;

/** A `fetch` for Octokit, which by itself has no limits and takes a reply that was cut off for an empty one. */
function limitedFetch({ maxDownloadBytes }: RequestOptions, deadlineMs: number) {
  return async (url: string, { method, headers, body }: Partial<HttpRequest>): Promise<object> => {
    const maxBytes = maxDownloadBytes ?? MAX_REPLY_BYTES;
    const deadline = AbortSignal.timeout(maxDownloadBytes ? deadlineMs * 10 : deadlineMs);
    const request = { method, headers, body, deadline, maxBytes };
    const reply = await httpRequest(new URL(url), request).catch(({ kind, message }: HttpError) => {
      // A plain error is retried, and a Failure is not.
      throw kind === 'too-large' ? new TooLarge("GitHub's reply", maxBytes) : new Error(message);
    });
    // Octokit would return a proxy's HTML page, or truncated JSON, as text.
    if (reply.status < 300 && reply.body.length > 0 && !maxDownloadBytes) JSON.parse(reply.body.toString());
    const text = async (): Promise<string> => reply.body.toString();
    return { ...reply, url: reply.url.href, text, arrayBuffer: async () => new Uint8Array(reply.body).buffer };
  };
}

/** Octokit with our deadlines, limits and errors. The other files in this folder build the operations on it. */
export class Client {
  readonly owner: string;
  readonly name: string;
  readonly api: Octokit;

  constructor({ repo, token, apiUrl, log, deadlineMs = DEADLINE_MS }: Connection) {
    [this.owner = '', this.name = ''] = repo.split('/');
    // GitHub did not carry out a rate-limited request, so even one marked `once` may be sent again.
    const onRateLimit = (seconds: number, { request }: { request: object }, _: unknown, waits: number): boolean => {
      const willWait = seconds <= MAX_WAIT_SECONDS && waits < MAX_WAITS;
      if (willWait) log.info(`GitHub's rate limit is reached; waiting ${pluralize(seconds, 'second')}`);
      Object.assign(request, willWait ? { waits: waits + 1 } : { rateLimitedFor: seconds });
      return willWait;
    };
    // By default the plugin spaces writes 1 s apart, and new comments 3 s. We write little, and a cancelled step has
    // only a few seconds for its last writes.
    const unspaced = new Bottleneck.Group({});
    const silent = (): void => {};
    this.api = new (Octokit.plugin(classifyErrors, retry, throttling))({
      auth: token,
      baseUrl: apiUrl,
      userAgent: 'sweepgate',
      log: { debug: silent, info: silent, warn: silent, error: silent },
      // Three retries, after 0.25, 1 and 2.25 s.
      retry: { doNotRetry: CLIENT_ERRORS, retryAfterBaseValue: 250 },
      throttle: { onRateLimit, onSecondaryRateLimit: onRateLimit, write: unspaced, notifications: unspaced },
    });
    this.api.hook.wrap('request', async (send, options) => {
      const ours = options.request as RequestOptions;
      Object.assign(ours, { fetch: limitedFetch(ours, deadlineMs) }, ours.once && { retries: 0 });
      options.headers['x-github-api-version'] = API_VERSION;
      try {
        return await send(options);
      } catch (error) {
        const { pathname } = new URL(this.api.request.endpoint.parse(options).url);
        throw failureOf(error, `${options.method} ${pathname}`, ours);
      }
    });
  }

  /** Spread into a request's parameters: `api.pulls.get({ ...client.needs('pull-requests: read'), pull_number })`. */
  needs(permission: string, more?: Partial<RequestOptions>): { owner: string; repo: string; request: RequestOptions } {
    return { owner: this.owner, repo: this.name, request: { permission, ...more } };
  }

  /** The items of all pages, up to `limit`. Octokit finds a reply's list by its `total_count`; else `itemsOf` does. */
  async all<Params, Reply, Item>(
    endpoint: Endpoint<Params, Reply>,
    params: NoInfer<Params> & { request: RequestOptions },
    itemsOf: (reply: Reply) => Item[],
    limit = 20_000,
  ): Promise<Item[]> {
    // Octokit's paging drops the `request` option, unless it is a default of the endpoint.
    const route = endpoint.defaults({ request: params.request }) as Octokit['request'] & Endpoint<object, Reply>;
    const pages = this.api.paginate.iterator(route, { ...(params as object), per_page: Math.min(limit, 100) });
    const items: Item[] = [];
    for await (const { data } of pages) {
      const page = Array.isArray(data) ? (data as Item[]) : itemsOf(data as Reply);
      items.push(...page);
      if (page.length === 0 || items.length >= limit) break;
    }
    return items.slice(0, limit);
  }

  /** Only for queries and idempotent mutations, since it retries. */
  async graphql<T>(permission: string, query: string, variables: Record<string, string> = {}): Promise<T> {
    try {
      return await this.api.graphql<T>(query, { ...variables, request: { permission } });
    } catch (error) {
      // GraphQL reports its errors in a reply with status 200.
      const [first] = (error as { errors?: { type?: string; message: string }[] }).errors ?? [];
      if (!first) throw error;
      const status = { FORBIDDEN: 403, NOT_FOUND: 404, RATE_LIMITED: 503 }[first.type ?? ''] ?? 422;
      throw failureOf(Object.assign(new Error(first.message), { status }), 'a GraphQL request', { permission });
    }
  }
}
