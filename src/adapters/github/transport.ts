import { InputError } from '../../diagnostics/failures.ts';
import { figure } from '../../diagnostics/wording.ts';

export interface Bounds {
  bytes: number;
  milliseconds: number;
  /** The reply is a download, not JSON. */
  binary: boolean;
}

export class TooLarge extends InputError {
  constructor(what: string, limit: number) {
    super(`${what} is larger than the limit of ${figure(limit / 2 ** 20)} MiB`);
  }
}

/**
 * A `fetch` that has read the whole reply when it returns. Octokit takes a body that breaks off for an empty one, and
 * would read one of any size for any time.
 */
export function boundedFetch({ bytes, milliseconds, binary }: Bounds): typeof fetch {
  return async (url, init) => {
    const response = await fetch(url, { ...init, signal: AbortSignal.timeout(milliseconds) });
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
      size += chunk.length;
      if (size > bytes) throw new TooLarge("GitHub's reply", bytes);
      chunks.push(chunk);
    }
    // Octokit would also hand on a proxy's page, or JSON that was cut short, as text.
    if (response.ok && size > 0 && !binary) JSON.parse(Buffer.concat(chunks).toString());
    const whole = new Response(size === 0 ? null : Buffer.concat(chunks), response);
    // Octokit's paging reads the address from the reply.
    return Object.defineProperty(whole, 'url', { value: response.url });
  };
}
