import type { Bilingual } from '../../core/diagnostic.ts';
import type { Path } from '../../yaml/nodes.ts';

/** A broken rule that spans fields, which a schema can't state with a useful message. */
export interface Violation {
  path: Path;
  message: Bilingual;
}

export const violation = (path: Path, en: string, zh: string): Violation => ({ path, message: { en, zh } });

export const tooLong = (path: Path): Violation =>
  violation(
    path,
    'this is longer than the 128 KiB that Linux allows; pass a file',
    '长度超过 Linux 允许的 128 KiB；请改用文件传递',
  );
