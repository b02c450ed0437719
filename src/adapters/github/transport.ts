import { InputError } from '../../core/failures.ts';
import { formatNumber } from '../../core/wording.ts';
import { bodyWithin } from '../http.ts';

export interface Bounds {
  bytes: number;
  milliseconds: number;
  /** The reply is a download, not JSON. */
  binary: boolean;
}

export class TooLarge extends InputError {
  constructor(what: string, limit: number) {
    super(`${what} is larger than the limit of ${formatNumber(limit / 2 ** 20)} MiB`);
  }
}

/**
 * A `fetch` that has read the whole reply when it returns. Octokit takes a body that breaks off for an empty one, and
 * would read one of any size for any time.
 */
export function boundedFetch({ bytes, milliseconds, binary }: Bounds): typeof fetch {
  return async (url, init) => {
    const response = await fetch(url, { ...init, signal: AbortSignal.timeout(milliseconds) });
    const body = await bodyWithin(response, bytes);
    if (!body) throw new TooLarge("GitHub's reply", bytes);
    // Octokit would also hand on a proxy's page, or JSON that was cut short, as text.
    if (response.ok && body.length > 0 && !binary) JSON.parse(body.toString());
    const whole = new Response(body.length === 0 ? null : body, response);
    // Octokit's paging reads the address from the reply.
    return Object.defineProperty(whole, 'url', { value: response.url });
  };
}
