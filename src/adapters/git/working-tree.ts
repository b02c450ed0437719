import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { cached } from '../../core/collections.ts';
import { OWN_FOLDER } from '../../core/names.ts';
import type { Tree } from '../../project/tree.ts';
import { YAML_LIMITS } from '../../yaml/limits.ts';
import { attempt, localFiles, statOf } from '../files.ts';
import { runGit } from './run.ts';
import { oversized, prefixOf } from './trees.ts';

const CARRIAGE_RETURN = 13;

function readFromDisk(file: string): Uint8Array | undefined {
  const stat = statOf(file);
  if (!stat?.isFile()) return undefined;
  return stat.size > YAML_LIMITS.bytes ? oversized() : attempt('read', file, () => readFileSync(file));
}

const blobId = (bytes: Uint8Array): string =>
  createHash('sha1').update(`blob ${bytes.length}\0`).update(bytes).digest('hex');

/** The files that git does not ignore, each with its id if git knows it to be unmodified. Undefined outside git. */
function indexOf(root: string): Map<string, string | undefined> | undefined {
  if (!existsSync(path.join(root, '.git'))) return undefined;
  const { ok, stdout } = runGit(root, 'ls-files -z -v --stage --modified --others --exclude-standard'.split(' '));
  const lines = stdout.toString().matchAll(/(.) (?:(\d+) (\w+) \d\t)?([^\0]+)\0/g);
  // Git tags a tracked file `H`, and lists it again as `C` if it is modified. The later line wins.
  const entries = Array.from(lines, ([, tag, mode, id, file = '']): [string, string | undefined] => [
    file,
    tag === 'H' && mode?.startsWith('100') ? id : undefined,
  ]);
  return ok ? new Map(entries) : undefined;
}

/** The files on disk, uncommitted ones included. To see a write, ask for a new tree. */
export function workingTree(root: string): Tree {
  const files = localFiles(root);
  const contents = new Map<string, Uint8Array | undefined>();
  const stamps = new Map<string, string | undefined>();
  let known: { index: ReturnType<typeof indexOf> } | undefined;
  const index = (): ReturnType<typeof indexOf> => (known ??= { index: indexOf(root) }).index;
  const read = (file: string): Uint8Array | undefined =>
    cached(contents, file, () => readFromDisk(path.resolve(root, file)));

  /** The id that git would give the file, so that it compares with a commit's. */
  function idOf(file: string): string | undefined {
    const unmodified = index()?.get(file);
    const bytes = unmodified === undefined ? read(file) : undefined;
    if (!bytes) return unmodified;
    // A command may name a model's weights, which would take minutes to hash.
    const large = bytes.length > YAML_LIMITS.bytes ? statOf(path.resolve(root, file)) : undefined;
    if (large) return `${large.size} bytes of ${large.mtimeMs}`;
    // Git may convert line ends.
    const asked = bytes.includes(CARRIAGE_RETURN) ? runGit(root, ['hash-object', '--', file]) : undefined;
    return asked?.ok ? asked.stdout.toString().trim() : blobId(bytes);
  }
  const stamp = (file: string): string | undefined => cached(stamps, file, () => idOf(file));

  return {
    list(folder) {
      const prefix = prefixOf(folder);
      return files.list(folder).map((file) => prefix + file);
    },
    versioned: () => [...(index()?.keys() ?? files.list('.').filter((file) => !file.split('/').includes(OWN_FOLDER)))],
    read,
    stamp,
    convertsLineEnds(file) {
      const bytes = read(file);
      return bytes !== undefined && bytes.includes(CARRIAGE_RETURN) && stamp(file) !== blobId(bytes);
    },
    prefetch() {},
  };
}
