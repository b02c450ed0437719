import pRetry, { AbortError } from 'p-retry';
import type { BenchmarkApi } from '../commands/ports/benchmark-api.ts';
import { InputError, messageOf, ServiceError } from '../diagnostics/failures.ts';
import { send } from './registry/http.ts';

const DEADLINE_MS = 30_000;

async function get(url: URL): Promise<Uint8Array> {
  const { status, body } = await send({ url, accept: 'application/json', deadlineMs: DEADLINE_MS });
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
      throw new ServiceError(`can't get the published results of ${model}: ${messageOf(error)}`);
    }
  },
};
