import type { Dispatcher, Headers } from 'undici';
import { messageOf, ServiceError } from '../core/failures.ts';
import { formatNumber } from '../core/wording.ts';

type Undici = typeof import('undici');

const PROXY_DEADLINE_MS = 15_000;

export interface HttpRequest {
  method?: string;
  headers?: Record<string, string>;
  body?: string;
  redirect?: 'manual';
  /** Such as `AbortSignal.timeout(ms)`. It also covers reading the body. */
  deadline: AbortSignal;
  maxBytes: number;
}

export interface HttpReply {
  /** The address that answered, after any redirects. */
  url: URL;
  status: number;
  headers: Headers;
  body: Buffer;
}

/** A failed request. From `httpRequest`, the message quotes neither the address nor a header. */
export class HttpError extends ServiceError {
  constructor(
    readonly kind: 'timeout' | 'too-large' | 'unavailable' | 'rejected',
    message: string,
  ) {
    super(message);
  }
}

export const isLoopback = ({ hostname }: URL): boolean => /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);

/** As in curl, the lower-case variable wins, and `http://` may be left out. */
function proxyAddress(variable: string): string {
  const value = process.env[variable.toLowerCase()] || process.env[variable] || '';
  const address = value === '' || value.includes('://') ? value : `http://${value}`;
  if (address === '' || (/^https?:/i.test(address) && URL.canParse(address))) return address;
  throw new HttpError('rejected', `${variable} is not an http or https address`);
}

/** The connections to a proxy, on which undici asks for tunnels. */
function proxyPool({ Pool }: Undici, origin: URL, options: object): Dispatcher {
  // A request's deadline does not end its CONNECT, which would keep the process alive for 5 minutes.
  const pool = new Pool(origin, { ...options, headersTimeout: PROXY_DEADLINE_MS });
  const connect = pool.connect.bind(pool);
  // After UND_ERR_SOCKET, undici 6 reconnects at once and forever. Any other error fails the request.
  const fail = (error: NodeJS.ErrnoException): never => {
    throw error.code === 'UND_ERR_SOCKET' ? new Error('the proxy closed the connection') : error;
  };
  return Object.assign(pool, { connect: (request: Dispatcher.ConnectOptions) => connect(request).catch(fail) });
}

function createProxyAgent(undici: Undici): Dispatcher {
  // undici 6 warns on stderr that this class is experimental, and has no option to turn the warning off.
  const emitWarning = process.emitWarning.bind(process);
  process.emitWarning = () => {};
  try {
    return new undici.EnvHttpProxyAgent({
      httpProxy: proxyAddress('HTTP_PROXY'),
      httpsProxy: proxyAddress('HTTPS_PROXY'),
      // Many proxies allow CONNECT only to port 443, so plain HTTP is not tunnelled.
      proxyTunnel: false,
      clientFactory: (origin, options) => proxyPool(undici, origin, options),
    });
  } finally {
    process.emitWarning = emitWarning;
  }
}

function httpErrorOf(error: unknown): HttpError {
  // Without a cause, fetch rejected the request itself, and its message may quote a password or a token.
  if ((error as Error).cause === undefined) return new HttpError('rejected', 'invalid request');
  let root = error as NodeJS.ErrnoException;
  while (root.cause) root = root.cause as NodeJS.ErrnoException;
  // The message of UND_ERR_ABORTED has the status with which a proxy refused. Other messages may have the address.
  return new HttpError('unavailable', root.code && root.code !== 'UND_ERR_ABORTED' ? root.code : messageOf(root));
}

let loading: Promise<{ default: unknown }> | undefined;
let proxyAgent: Dispatcher | undefined;

/** Sends one request and reads the whole reply, whatever its status. Honours HTTPS_PROXY, HTTP_PROXY and NO_PROXY. */
export async function httpRequest(url: URL, { deadline, maxBytes, ...init }: HttpRequest): Promise<HttpReply> {
  // In the bundle, a CommonJS package that is imported on demand has only a default export.
  const undici = (await (loading ??= import('undici'))).default as Undici;
  // A proxy would reach its own loopback instead of ours, and would see tokens that we send there over plain HTTP.
  const dispatcher = isLoopback(url) ? undefined : (proxyAgent ??= createProxyAgent(undici));
  try {
    const response = await undici.fetch(url, { ...init, dispatcher, signal: deadline });
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
      size += chunk.length;
      if (size > maxBytes)
        throw new HttpError('too-large', `the reply is larger than ${formatNumber(maxBytes / 2 ** 20)} MiB`);
      chunks.push(chunk);
    }
    const { status, headers } = response;
    return { url: new URL(response.url), status, headers, body: Buffer.concat(chunks) };
  } catch (error) {
    if (error instanceof HttpError) throw error;
    throw deadline.aborted ? new HttpError('timeout', 'no reply before the timeout') : httpErrorOf(error);
  }
}
