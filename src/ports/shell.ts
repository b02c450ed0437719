import type { Result } from '../core/failures.ts';

export interface ShellFault {
  line: number;
  /** As bash words it. */
  message: string;
}

export interface Shell {
  /** Parses a script without running any of it. The value is its first syntax error, and the error is why bash can't say. */
  parse(script: string): Result<ShellFault | undefined, string>;
}
