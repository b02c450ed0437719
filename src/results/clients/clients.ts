import type { Validator } from '../../core/schema/validator.ts';
import type { ValueMap } from '../../core/values.ts';
import { UnusableFile } from '../rows/read.ts';
import { objectsIn, type JobFile } from '../rows/stream.ts';
import { aiperf } from './aiperf.ts';
import { guidellm } from './guidellm.ts';
import { sglang } from './sglang.ts';
import { vllm } from './vllm.ts';

/** The first client that recognises a result reads it. If none does, the result must have vLLM's format, our own. */
const CLIENTS = [guidellm, aiperf, vllm, sglang];
const LISTS = CLIENTS.flatMap(({ lists = [] }) => lists);

/** One measurement of a client. */
export interface Run {
  saved: ValueMap;
  /** Validates `saved`. */
  validator: Validator<unknown>;
  /** By the names of schemas/result.json. */
  result: ValueMap;
}

/** In the order in which they were written. */
export function clientRunsIn(file: JobFile): Run[] {
  const runs = objectsIn(file, LISTS).flatMap((object) => {
    const client = CLIENTS.find((known) => known.recognises(object)) ?? vllm;
    const savedRuns = client.runsIn?.(object) ?? [object];
    return savedRuns.map((saved) => ({ saved, validator: client.validator, result: client.translate(saved) }));
  });
  if (runs.length === 0) throw new UnusableFile(file.name, { en: 'holds no benchmark', zh: '中没有任何基准测试结果' });
  return runs;
}
