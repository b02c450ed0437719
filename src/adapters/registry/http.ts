import type { Bilingual } from '../../core/diagnostic.ts';
import { InputError, ServiceError, toResult } from '../../core/failures.ts';
import { parseJson } from '../../core/json.ts';
import { isMap, type ValueMap } from '../../core/values.ts';
import { formatNumber } from '../../core/wording.ts';
import { httpRequest, isLoopback, type HttpError, type HttpReply } from '../http.ts';

const MAX_REDIRECTS = 5;
const MAX_REPLY_BYTES = 16 * 2 ** 20;

/** The registry gave no usable answer. With `lasting`, a request for any other image would fail in the same way. */
export class RegistryError extends ServiceError {
  constructor(
    readonly reason: Bilingual,
    readonly lasting = false,
  ) {
    super(reason.en);
  }
}

export interface RegistryRequest {
  method?: 'GET' | 'HEAD';
  accept?: string;
  authorization?: string;
  deadlineMs: number;
}

/** Resolves an address in a reply of `from`. Only a registry on loopback may point to loopback or to plain HTTP. */
export function nextAddress(from: URL, address: string): URL {
  const url = URL.canParse(address, from.href) ? new URL(address, from) : undefined;
  const secure = url?.protocol === 'https:';
  if (url && (isLoopback(url) ? isLoopback(from) && (secure || url.protocol === 'http:') : secure)) return url;
  throw new RegistryError({
    en: `${from.host} pointed to an address that is not a remote HTTPS one`,
    zh: `${from.host} 指向的地址不是远程 HTTPS 地址`,
  });
}

function explainHttpError({ kind, message }: HttpError, host: string, deadlineMs: number): RegistryError {
  const limit = `${MAX_REPLY_BYTES / 2 ** 20} MiB`;
  const seconds = formatNumber(deadlineMs / 1000);
  if (kind === 'too-large')
    return new RegistryError({ en: `${host} sent more than ${limit}`, zh: `${host} 的响应超过 ${limit}` });
  if (kind === 'timeout')
    return new RegistryError(
      { en: `${host} did not answer in ${seconds} s`, zh: `${host} 在 ${seconds} 秒内未响应` },
      true,
    );
  return new RegistryError({ en: `${host} can't be reached (${message})`, zh: `无法连接 ${host}（${message}）` });
}

/** One request with its redirects, under one deadline. Only the first origin gets the Authorization header. */
export async function send(first: URL, request: RegistryRequest): Promise<HttpReply> {
  const { method, accept, authorization, deadlineMs } = request;
  const deadline = AbortSignal.timeout(deadlineMs);
  const options = { method, redirect: 'manual', deadline, maxBytes: MAX_REPLY_BYTES } as const;
  let url = first;
  for (let hop = 0; hop <= MAX_REDIRECTS; hop++) {
    const headers = {
      'user-agent': 'sweepgate',
      ...(accept && { accept }),
      ...(authorization && url.origin === first.origin && { authorization }),
    };
    const reply = await httpRequest(url, { ...options, headers }).catch((error: HttpError) => {
      throw explainHttpError(error, url.host, deadlineMs);
    });
    const location = [301, 302, 303, 307, 308].includes(reply.status) ? reply.headers.get('location') : null;
    if (location === null) return reply;
    url = nextAddress(url, location);
  }
  throw new RegistryError({ en: `${first.host} redirects too many times`, zh: `${first.host} 重定向次数过多` });
}

/** The error for a status other than 200 and 404, which does not tell whether the image exists. */
export function statusError({ status, url: { host } }: HttpReply): RegistryError {
  if (status === 429) return new RegistryError({ en: `${host} is rate-limiting us`, zh: `${host} 正在限流` }, true);
  if (status !== 401 && status !== 403)
    return new RegistryError({ en: `${host} answered with HTTP ${status}`, zh: `${host} 返回了 HTTP ${status}` });
  return new RegistryError({
    en: `${host} denied access (HTTP ${status}); the repository is private or does not exist`,
    zh: `${host} 拒绝访问（HTTP ${status}）；该仓库可能是私有的，也可能不存在`,
  });
}

export const invalidReply = ({ url: { host } }: HttpReply): RegistryError =>
  new RegistryError({ en: `${host} sent a reply that is not a registry's`, zh: `${host} 的响应不符合镜像仓库协议` });

export function jsonOf(reply: HttpReply): ValueMap {
  const { value } = toResult(InputError, () => parseJson('the reply', reply.body));
  if (!isMap(value)) throw invalidReply(reply);
  return value;
}
