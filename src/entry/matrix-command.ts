import { parse } from 'shell-quote';
import { messageOf, UsageError } from '../core/failures.ts';
import type { MatrixOptions } from '../plan/matrix-command.ts';
import { parseMatrixWords } from './cli/matrix.ts';

const QUOTED = /\\\r\n|\\.|'[^']*'|"(\\.|[^"\\])*"/gs;

/** Splits as a shell would, but expands nothing: `*` and `$NAME` stay as typed, and `;` or `|` is refused. */
export function splitWords(text: string): string[] {
  const joined = text.replace(QUOTED, (part) => (/^\\\r?\n$/.test(part) ? ' ' : part));
  const unclosed = joined.replace(QUOTED, '').match(/['"]/);
  if (unclosed) throw new UsageError(`the matrix command has a ${unclosed[0]} that is not closed`);
  let words;
  try {
    words = parse(joined, (name) => `$${name}`);
  } catch (error) {
    throw new UsageError(`the matrix command can't be split into words: ${messageOf(error)}`);
  }
  return words.map((word) => {
    if (typeof word === 'string') return word;
    if ('pattern' in word) return word.pattern;
    throw new UsageError(
      `the matrix command is given to no shell, so \`${'op' in word ? word.op : '#'}\` has no meaning; quote it if it is text`,
    );
  });
}

/** Reads a matrix command that comes as one text, as `generate-cli-command` does. */
export const parseMatrixCommand = (text: string): MatrixOptions => parseMatrixWords(splitWords(text));
