import fs from 'node:fs';
import path from 'node:path';
import { InputError, messageOf } from '../core/failures.ts';
import { formatNumber } from '../core/wording.ts';
import type { Files } from '../ports/files.ts';

const DEFAULT_LIMIT = 64 * 2 ** 20;
const FIRST_CHUNK_BYTES = 2 ** 11;
const CHUNK_BYTES = 2 ** 20;

export const errorCode = (error: unknown): string | undefined => (error as NodeJS.ErrnoException | undefined)?.code;

const isAbsence = (error: unknown): boolean => ['ENOENT', 'ENOTDIR', 'ENAMETOOLONG'].includes(errorCode(error) ?? '');

/** Undefined when nothing is at the path. */
export function statOf(file: string): fs.Stats | undefined {
  try {
    return fs.statSync(file, { throwIfNoEntry: false });
  } catch (error) {
    if (isAbsence(error)) return undefined;
    throw new InputError(`can't read ${file}: ${messageOf(error)}`);
  }
}

/** Links to files count; links to folders are not followed, as they may loop. */
function filesBelow(folder: string, prefix = ''): string[] {
  return fs.readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const full = folder + path.sep + entry.name;
    if (entry.isDirectory()) return entry.name === '.git' ? [] : filesBelow(full, `${prefix}${entry.name}/`);
    return entry.isFile() || (entry.isSymbolicLink() && statOf(full)?.isFile()) ? [prefix + entry.name] : [];
  });
}

function* chunksOf(absolute: string, file: string): Generator<Uint8Array> {
  const handle = attempt('read', file, () => fs.openSync(absolute, 'r'));
  try {
    // Most files are small, and a large buffer for each keeps the garbage collector busy.
    for (let size = FIRST_CHUNK_BYTES; ;) {
      const chunk = Buffer.allocUnsafe(size);
      const length = attempt('read', file, () => fs.readSync(handle, chunk));
      if (length === 0) return;
      if (length === size) size = CHUNK_BYTES;
      yield chunk.subarray(0, length);
    }
  } finally {
    fs.closeSync(handle);
  }
}

type Content = Parameters<Files['write']>[1];

function writeWhole(file: string, content: Content, flag: 'w' | 'wx'): void {
  const handle = fs.openSync(file, flag);
  try {
    const pieces = typeof content === 'string' || ArrayBuffer.isView(content) ? [content] : content;
    for (const piece of pieces) fs.writeFileSync(handle, piece);
    if (flag === 'wx') fs.fsyncSync(handle);
  } finally {
    fs.closeSync(handle);
  }
}

function replaceFile(file: string, content: Content): void {
  const old = statOf(file);
  // Renaming over /dev/stdout or a pipe would replace the device instead of writing to it.
  if (old && !old.isFile()) return writeWhole(file, content, 'w');
  const target = old ? fs.realpathSync(file) : file;
  const temporary = path.join(path.dirname(target), `.sweepgate-${process.pid}-${process.hrtime.bigint()}.tmp`);
  fs.mkdirSync(path.dirname(target), { recursive: true });
  try {
    writeWhole(temporary, content, 'wx');
    if (old) fs.chmodSync(temporary, old.mode);
    fs.renameSync(temporary, target);
  } finally {
    fs.rmSync(temporary, { force: true });
  }
}

/** Turns a failure of the file system into an error that names the file. */
export function attempt<T>(verb: string, file: string, act: () => T): T {
  try {
    return act();
  } catch (error) {
    throw error instanceof InputError ? error : new InputError(`can't ${verb} ${file}: ${messageOf(error)}`);
  }
}

export function localFiles(cwd: string): Files {
  const on = <T>(verb: string, file: string, act: (absolute: string) => T): T =>
    attempt(verb, file, () => act(path.resolve(cwd, file)));
  return {
    read: (file, limit = DEFAULT_LIMIT) =>
      on('read', file, (absolute) => {
        const size = statOf(absolute)?.size;
        if (size === undefined) return undefined;
        if (size > limit)
          throw new InputError(`${file} is larger than the limit of ${formatNumber(limit / 2 ** 20)} MiB`);
        return fs.readFileSync(absolute);
      }),
    write: (file, content) => on('write', file, (absolute) => replaceFile(absolute, content)),
    chunks: (file) => chunksOf(path.resolve(cwd, file), file),
    copy: (from, to) => on('write', to, (absolute) => replaceFile(absolute, chunksOf(path.resolve(cwd, from), from))),
    list: (folder) =>
      on('list', folder, (absolute) => (statOf(absolute)?.isDirectory() ? filesBelow(absolute).sort() : [])),
    exists: (file) => on('read', file, statOf) !== undefined,
    remove: (file) => on('remove', file, (absolute) => fs.rmSync(absolute, { recursive: true, force: true })),
  };
}
