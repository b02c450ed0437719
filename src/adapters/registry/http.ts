import type { Bilingual } from '../../core/diagnostic.ts';
import { messageOf } from '../../core/failures.ts';
import { isMap, type ValueMap } from '../../core/values.ts';
import { formatNumber } from '../../core/wording.ts';
import { errorCode } from '../files.ts';
import { bodyWithin, isLoopback } from '../http.ts';

const MOST_REDIRECTS = 5;
const LARGEST_REPLY = 16 * 2 ** 20;

/** Why a registry gave no answer. `lasting` means that asking about another image would end the same way. */
export class NoAnswer extends Error {
  constructor(
    readonly reason: Bilingual,
    readonly lasting = false,
  ) {
    super(reason.en);
  }
}

export interface RegistryRequest {
  url: URL;
  method?: 'GET' | 'HEAD';
  accept?: string;
  authorization?: string;
  deadlineMs: number;
}

export interface Reply {
  /** Where it came from, after redirects. */
  url: URL;
  status: number;
  headers: Headers;
  body: Buffer;
}

/** An address that `from` named in a reply. Only a registry on this machine may lead to this machine or to plain HTTP. */
export function nextAddress(from: URL, address: string): URL {
  const url = URL.canParse(address, from.href) ? new URL(address, from) : undefined;
  const secure = url?.protocol === 'https:';
  if (url && (isLoopback(url) ? isLoopback(from) && (secure || url.protocol === 'http:') : secure)) return url;
  throw new NoAnswer({
    en: `${from.host} pointed to an address that is not a remote HTTPS one`,
    zh: `${from.host} 指向的地址不是远程 HTTPS 地址`,
  });
}

async function bodyOf(response: Response, host: string): Promise<Buffer> {
  const body = await bodyWithin(response, LARGEST_REPLY);
  if (body) return body;
  const limit = `${LARGEST_REPLY / 2 ** 20} MiB`;
  throw new NoAnswer({ en: `${host} sent more than ${limit}`, zh: `${host} 的响应超过 ${limit}` });
}

async function follow(
  { url: first, method, accept, authorization }: RegistryRequest,
  signal: AbortSignal,
): Promise<Reply> {
  let url = first;
  for (let hop = 0; hop <= MOST_REDIRECTS; hop++) {
    const headers = {
      'user-agent': 'sweepgate',
      ...(accept && { accept }),
      ...(authorization && url.origin === first.origin && { authorization }),
    };
    const response = await fetch(url, { method, headers, signal, redirect: 'manual' });
    const body = await bodyOf(response, url.host);
    const location = [301, 302, 303, 307, 308].includes(response.status) ? response.headers.get('location') : null;
    if (location === null) return { url, status: response.status, headers: response.headers, body };
    url = nextAddress(url, location);
  }
  throw new NoAnswer({ en: `${first.host} redirects without end`, zh: `${first.host} 不断重定向` });
}

/** One request with its redirects, under one deadline. Authorization stays with the first host. */
export async function send(request: RegistryRequest): Promise<Reply> {
  const { host } = request.url;
  const signal = AbortSignal.timeout(request.deadlineMs);
  try {
    return await follow(request, signal);
  } catch (error) {
    if (error instanceof NoAnswer) throw error;
    if (signal.aborted) {
      const seconds = formatNumber(request.deadlineMs / 1000);
      throw new NoAnswer(
        { en: `${host} did not answer in ${seconds} s`, zh: `${host} 在 ${seconds} 秒内未响应` },
        true,
      );
    }
    // Without a cause, the request itself was refused, and the message may quote its Authorization header.
    const { cause } = error as Error;
    const detail = cause === undefined ? 'invalid request' : (errorCode(cause) ?? messageOf(cause));
    throw new NoAnswer({ en: `${host} can't be reached (${detail})`, zh: `无法连接 ${host}（${detail}）` });
  }
}

/** Why a reply that is neither a success nor a 404 settles nothing. */
export function refusal({ status, url: { host } }: Reply): NoAnswer {
  if (status === 429) return new NoAnswer({ en: `${host} is rate-limiting us`, zh: `${host} 正在限流` }, true);
  if (status !== 401 && status !== 403)
    return new NoAnswer({ en: `${host} answered with HTTP ${status}`, zh: `${host} 返回了 HTTP ${status}` });
  return new NoAnswer({
    en: `${host} denied access (HTTP ${status}); the repository is private or does not exist`,
    zh: `${host} 拒绝访问（HTTP ${status}）；该仓库可能是私有的，也可能不存在`,
  });
}

export const invalidReply = ({ url: { host } }: Reply): NoAnswer =>
  new NoAnswer({ en: `${host} sent a reply that is not a registry's`, zh: `${host} 的响应不符合镜像仓库协议` });

export function jsonOf(reply: Reply): ValueMap {
  let value: unknown;
  try {
    value = JSON.parse(reply.body.toString());
  } catch {
    throw invalidReply(reply);
  }
  if (!isMap(value)) throw invalidReply(reply);
  return value;
}
