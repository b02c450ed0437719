import { localFiles } from '../adapters/files.ts';
import { parseJson } from '../core/json.ts';
import { valueAt, type Value } from '../core/values.ts';
import type { ChangeEvent } from '../pull-requests/event-change.ts';

/** The payload of the event that started this workflow. Empty outside one. */
export function eventPayload(): Value {
  const file = process.env.GITHUB_EVENT_PATH;
  const bytes = file ? localFiles('.').read(file) : undefined;
  return bytes ? (parseJson('the event payload', bytes) as Value) : {};
}

/** Undefined for an event that stands for no change, such as a schedule or the push of a new branch. */
export function changeEvent(payload = eventPayload()): ChangeEvent | undefined {
  const text = (...keys: string[]): string | undefined => {
    const value = valueAt(payload, ...keys);
    return typeof value === 'string' && !/^0+$/.test(value) ? value : undefined;
  };
  const [number, pullHead] = [valueAt(payload, 'pull_request', 'number'), text('pull_request', 'head', 'sha')];
  if (typeof number === 'number' && pullHead) return { kind: 'pull-request', number, head: pullHead };
  const [base, head] = [text('merge_group', 'base_sha'), text('merge_group', 'head_sha')];
  if (base && head) return { kind: 'merge-group', base, head, ref: text('merge_group', 'head_ref') ?? '' };
  const [before, after] = [text('before'), text('after')];
  return before && after ? { kind: 'push', before, after } : undefined;
}
