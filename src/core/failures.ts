// There are two ways to fail. Code throws a `Failure` when the command can't go on, and returns a `Result` when the
// caller is expected to carry on: to collect more findings, to try again, or to report the reason.
import { distinctFindings, type Diagnostic } from './diagnostic.ts';

/** A failure that we expect and can explain. It is shown without a stack, and decides the exit code. */
export abstract class Failure extends Error {
  abstract readonly exitCode: 1 | 2 | 3;
}

/** The user's files or the current state do not allow the request. */
export class InputError extends Failure {
  readonly exitCode = 1;
}

/** An input error with places in the user's files. */
export class FindingsError extends InputError {
  readonly diagnostics: Diagnostic[];

  constructor(diagnostics: readonly Diagnostic[]) {
    const found = distinctFindings(diagnostics);
    super(found.map(({ place, message }) => `${place.file}:${place.line}:${place.column}: ${message.en}`).join('\n'));
    this.diagnostics = found;
  }
}

/** Flags or inputs are invalid, whatever the files say. */
export class UsageError extends Failure {
  readonly exitCode = 2;
}

/** An outside service could not answer. */
export class ServiceError extends Failure {
  readonly exitCode = 3;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** For a `catch` that handles expected failures. Any other error is a bug, and is thrown again. */
export function asFailure(error: unknown): Failure {
  if (error instanceof Failure) return error;
  throw error;
}

/** A value, or why there is none. By default the reason is a list of findings in the user's files. */
export type Result<T, E = Diagnostic[]> = { value: T; error?: undefined } | { value?: undefined; error: E };

/** The value if there are no findings, else the findings without repeats. */
export const valueUnless = <T>(findings: Diagnostic[], value: T): Result<T> =>
  findings.length > 0 ? { error: distinctFindings(findings) } : { value };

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
