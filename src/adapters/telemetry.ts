import { messageOf, ServiceError } from '../core/failures.ts';
import { bodyWithin, isLoopback } from './http.ts';

const DEADLINE_MS = 15_000;
const LARGEST_REPLY = 4 * 2 ** 20;

async function get(url: URL, token: string | undefined): Promise<Uint8Array> {
  if (token && url.protocol !== 'https:' && !isLoopback(url)) throw new Error('the token is sent only over https');
  // fetch would quote a bad header's value, or the address with its password, in its error.
  if (token && /[^ -~]/.test(token)) throw new Error('the token has a line break or another odd character');
  if (url.username || url.password) throw new Error('its address has a password; give a token instead');
  const reply = await fetch(url, {
    headers: { accept: 'application/json', ...(token ? { authorization: `Bearer ${token}` } : {}) },
    redirect: 'manual',
    signal: AbortSignal.timeout(DEADLINE_MS),
  });
  if (!reply.ok) {
    await reply.body?.cancel();
    throw new Error(`HTTP ${reply.status}${reply.status < 400 ? ', a redirect, which is not followed' : ''}`);
  }
  const body = await bodyWithin(reply, LARGEST_REPLY);
  if (!body) throw new Error('the reply is larger than 4 MiB');
  return body;
}

/** Errors leave the address out, since they may reach a public comment. */
export async function downloadTelemetry(url: string, token: string | undefined): Promise<Uint8Array> {
  try {
    return await get(new URL(url), token?.trim());
  } catch (error) {
    const code = ((error as Error).cause as NodeJS.ErrnoException | undefined)?.code;
    throw new ServiceError(code ?? messageOf(error));
  }
}
