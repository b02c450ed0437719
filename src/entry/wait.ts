import ms, { type StringValue } from 'ms';
import { LONGEST_WAIT_MS } from '../cluster/capacity/gate.ts';
import { UsageError } from '../core/failures.ts';

/** The gate's wait in milliseconds. A unit is demanded, as a bare number could mean seconds or minutes. */
export function parseWait(text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  const hasUnit = /^(0|\d[\d.]{0,9} ?[a-z]{1,10})$/.test(text);
  const length = hasUnit ? (ms(text as StringValue) as number | undefined) : undefined;
  if (length === undefined) throw new UsageError(`\`${text}\` is not a time to wait; give one such as 90s, 20m or 2h`);
  if (length > LONGEST_WAIT_MS) throw new UsageError(`the gate waits 5 hours at most, not ${text}`);
  return length;
}
