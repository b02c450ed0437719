import type { Diagnostic } from './diagnostic.ts';
import { asFailure, FindingsError, type Failure } from './failures.ts';

// There are two ways to fail. Code throws a `Failure` when the command can't go on, and returns a `Result` when the
// caller is expected to carry on: to collect more findings, to try again, or to report the reason.

/** A value, or why there is none. By default the reason is a list of findings in the user's files. */
export type Result<T, E = Diagnostic[]> = { value: T; error?: undefined } | { value?: undefined; error: E };

export function orThrow<T>(result: Result<T>): T {
  if (result.error) throw new FindingsError(result.error);
  return result.value;
}

/** Runs `work`, and returns a failure of the given class instead of throwing it. */
export function toResult<T, E extends Failure>(
  kind: abstract new (...args: never[]) => E,
  work: () => T,
): Result<T, E> {
  try {
    return { value: work() };
  } catch (error) {
    if (error instanceof kind) return { error };
    throw error;
  }
}

/** The same for a promise, and any `Failure`. */
export const awaitResult = <T>(work: Promise<T>): Promise<Result<T, Failure>> =>
  work.then(
    (value) => ({ value }),
    (error: unknown) => ({ error: asFailure(error) }),
  );
