import pRetry, { AbortError } from 'p-retry';
import { InputError, messageOf, ServiceError } from '../core/failures.ts';
import type { BenchmarkApi } from '../results/baseline/api.ts';
import { errorCode } from './files.ts';
import { bodyWithin } from './http.ts';

const DEADLINE_MS = 30_000;
const LARGEST_REPLY = 16 * 2 ** 20;

async function get(url: URL): Promise<Uint8Array> {
  const reply = await fetch(url, { headers: { accept: 'application/json' }, signal: AbortSignal.timeout(DEADLINE_MS) });
  const { status } = reply;
  const body = await bodyWithin(reply, LARGEST_REPLY);
  if (!body) throw new AbortError(`${url.host} sent more than 16 MiB`);
  if (status === 200) return body;
  const answer = `${url.host} answered with HTTP ${status}`;
  throw status === 429 || status >= 500 ? new Error(answer) : new AbortError(answer);
}

export const benchmarkApi: BenchmarkApi = {
  async benchmarks(address, model, date) {
    const text = `${address.replace(/\/+$/, '')}/benchmarks`;
    if (!URL.canParse(text)) throw new InputError(`the setting \`baseline.api\` is not a web address: ${address}`);
    const url = new URL(text);
    url.search = new URLSearchParams({ model, ...(date === undefined ? {} : { date, exact: 'true' }) }).toString();
    try {
      return await pRetry(() => get(url), { retries: 2, minTimeout: 500 });
    } catch (error) {
      const detail = errorCode((error as Error).cause) ?? messageOf(error);
      throw new ServiceError(`can't get the published results of ${model}: ${detail}`);
    }
  },
};
