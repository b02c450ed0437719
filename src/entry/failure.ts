import { Failure, messageOf } from '../core/failures.ts';

/** What to say about an error that ends a command, and the exit code. */
export function explain(error: unknown): { text: string; exitCode: number } {
  if (error instanceof Failure) return { text: error.message, exitCode: error.exitCode };
  const detail = process.env.SWEEPGATE_DEBUG && error instanceof Error ? error.stack : messageOf(error);
  return { text: `this is a bug in sweepgate; SWEEPGATE_DEBUG=1 shows where: ${detail}`, exitCode: 1 };
}
