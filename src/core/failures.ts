import { distinctFindings, type Diagnostic } from './diagnostic.ts';

/** A failure that we expect and can explain. It is shown without a stack, and decides the exit code. */
export abstract class Failure extends Error {
  abstract readonly exitCode: 1 | 2 | 3;
}

/** The user's files or the state of things do not allow the request. */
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

/** Flags or inputs are wrong in themselves. */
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
