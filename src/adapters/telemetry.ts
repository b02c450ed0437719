import { ServiceError } from '../core/failures.ts';
import { httpRequest, isLoopback } from './http.ts';

/** Errors leave the address out, since they may reach a public comment. */
export async function downloadTelemetry(address: string, givenToken: string | undefined): Promise<Uint8Array> {
  if (!URL.canParse(address)) throw new ServiceError('its address is not a valid URL');
  const url = new URL(address);
  const token = givenToken?.trim();
  if (token && url.protocol !== 'https:' && !isLoopback(url))
    throw new ServiceError('the token is sent only over https');
  if (token && /[^ -~]/.test(token)) throw new ServiceError('the token has a line break or another invalid character');
  if (url.username || url.password) throw new ServiceError('its address has a password; give a token instead');
  const { status, body } = await httpRequest(url, {
    headers: { accept: 'application/json', ...(token && { authorization: `Bearer ${token}` }) },
    redirect: 'manual',
    deadline: AbortSignal.timeout(15_000),
    maxBytes: 4 * 2 ** 20,
  });
  if (status < 300) return body;
  throw new ServiceError(`HTTP ${status}${status < 400 ? ', a redirect, which is not followed' : ''}`);
}
