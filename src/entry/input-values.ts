import { UsageError } from '../core/failures.ts';

/** The text, if it is absent or matches the pattern. `subject` and `expected` go into the error for any other text. */
export function matching(
  subject: string,
  text: string | undefined,
  pattern: RegExp,
  expected: string,
): string | undefined {
  if (text === undefined || pattern.test(text)) return text;
  throw new UsageError(`${subject} must be ${expected}, not \`${text}\``);
}

/** As `matching`, for a number. */
export function matchingNumber(...args: Parameters<typeof matching>): number | undefined {
  const text = matching(...args);
  return text === undefined ? undefined : Number(text);
}
