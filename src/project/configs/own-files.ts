import path from 'node:path';
import type { Config, Patch } from './master.schema.ts';

export const OWN_FILE_FIELDS = ['files', 'patches'] as const;
export type OwnFiles = Pick<Config, (typeof OWN_FILE_FIELDS)[number]>;

export const targetOfPatch = ({ target, upstream }: Patch): NonNullable<Patch['target']> =>
  target ?? (/\/srt-slurm(\/|\.git|$)/i.test(upstream) ? 'srt-slurm' : 'job');

/** The paths that a config or a job names, from the project root. */
export const namedFiles = ({ files = [], patches = [] }: OwnFiles): string[] => [
  ...files,
  ...patches.map(({ file }) => file),
];

/** Whether `file` is the path that a config wrote, or is in that folder. */
export function isAtOrBelow(file: string, written: string): boolean {
  const folder = path.posix.join(written, '/');
  return folder === './' || `${file}/`.startsWith(folder);
}
