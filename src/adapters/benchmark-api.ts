import pRetry from 'p-retry';
import { InputError, messageOf, ServiceError } from '../core/failures.ts';
import type { BenchmarkApi } from '../results/baseline/api.ts';
import { HttpError, httpRequest } from './http.ts';

async function get(url: URL): Promise<Uint8Array> {
  const limits = { deadline: AbortSignal.timeout(30_000), maxBytes: 16 * 2 ** 20 };
  const { status, body } = await httpRequest(url, { headers: { accept: 'application/json' }, ...limits });
  if (status === 200) return body;
  const kind = status === 429 || status >= 500 ? 'unavailable' : 'rejected';
  throw new HttpError(kind, `${url.host} answered with HTTP ${status}`);
}

const shouldRetry = ({ error }: { error: Error }): boolean =>
  ['unavailable', 'timeout'].includes((error as HttpError).kind);

export const benchmarkApi: BenchmarkApi = {
  async benchmarks(address, model, date) {
    const text = `${address.replace(/\/+$/, '')}/benchmarks`;
    if (!URL.canParse(text)) throw new InputError(`the setting \`baseline.api\` is not a web address: ${address}`);
    const url = new URL(text);
    url.search = new URLSearchParams({ model, ...(date === undefined ? {} : { date, exact: 'true' }) }).toString();
    try {
      return await pRetry(() => get(url), { retries: 2, minTimeout: 500, shouldRetry });
    } catch (error) {
      throw new ServiceError(`can't get the published results of ${model}: ${messageOf(error)}`);
    }
  },
};
