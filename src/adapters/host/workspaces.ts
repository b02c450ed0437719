import fs from 'node:fs';
import path from 'node:path';
import pLimit from 'p-limit';
import type { Workspaces } from '../../cluster/ports.ts';
import { InputError, messageOf } from '../../core/failures.ts';
import { attempt, errorCode, statOf } from '../files.ts';
import { runGit } from '../git/run.ts';
import { copyTree, entriesOf, keepingLinks, sharingIgnored } from './copy-tree.ts';

function list(folder: string, prefix = ''): [file: string, stamp: string][] {
  return entriesOf(folder).flatMap((entry): [string, string][] => {
    const full = path.join(folder, entry.name);
    if (entry.isDirectory()) return list(full, `${prefix}${entry.name}/`);
    const status = entry.isFile() ? fs.lstatSync(full, { throwIfNoEntry: false }) : undefined;
    return status ? [[prefix + entry.name, `${status.size} ${status.mtimeMs}`]] : [];
  });
}

function emptySubmodules(checkout: string): string[] {
  const entries = runGit(checkout, ['ls-files', '-z', '--stage']).stdout.toString().split('\0');
  const submodules = entries.flatMap((entry) => /^160000 [^\t]*\t(.*)$/s.exec(entry)?.[1] ?? []);
  return submodules.filter((folder) => entriesOf(path.join(checkout, folder)).length === 0);
}

function makeWritable(folder: string): void {
  try {
    fs.chmodSync(folder, 0o700);
    const entries = fs.readdirSync(folder, { withFileTypes: true });
    for (const entry of entries) if (entry.isDirectory()) makeWritable(path.join(folder, entry.name));
  } catch {
    // It is another user's, or it is gone. Removing it tells which.
  }
}

function discard(folder: string): void {
  makeWritable(folder);
  fs.rmSync(folder, { recursive: true, force: true });
}

function removeIfEmpty(folder: string): void {
  try {
    fs.rmdirSync(folder);
  } catch {
    // It is in use.
  }
}

function move(from: string, to: string): void {
  fs.mkdirSync(path.dirname(to), { recursive: true });
  fs.renameSync(from, to);
}

function freeBytes(folder: string): number {
  if (!fs.existsSync(folder)) return freeBytes(path.dirname(folder));
  const { bavail, bsize } = fs.statfsSync(folder);
  return bavail * bsize;
}

const slice: Workspaces['slice'] = (file, offset, length) => {
  let handle: number | undefined;
  try {
    handle = fs.openSync(file, fs.constants.O_RDONLY | fs.constants.O_NOFOLLOW | fs.constants.O_NONBLOCK);
    const status = fs.fstatSync(handle);
    if (!status.isFile()) return undefined;
    const bytes = Buffer.alloc(Math.max(0, Math.min(length, status.size - offset)));
    return { bytes: bytes.subarray(0, fs.readSync(handle, bytes, 0, bytes.length, offset)), size: status.size };
  } catch (error) {
    if (['ENOENT', 'ENOTDIR', 'ELOOP', 'ESTALE'].includes(errorCode(error) ?? '')) return undefined;
    throw new InputError(`can't read ${file}: ${messageOf(error)}`);
  } finally {
    if (handle !== undefined) fs.closeSync(handle);
  }
};

export function hostWorkspaces(): Workspaces {
  // Two copies at a time, so that the first job of a large sweep does not wait for all the others.
  const limit = pLimit(2);
  const copy = (...args: Parameters<typeof copyTree>): ReturnType<typeof copyTree> =>
    limit(copyTree, ...args).catch((error: unknown) => {
      throw new InputError(`can't copy the repository for a job: ${messageOf(error)}`);
    });
  return {
    snapshot: (from, to, leavesOut, signal) => copy(from, to, { treat: sharingIgnored(from), leavesOut, signal }),
    async copy(from, to, leavesOut, signal) {
      await copy(from, to, { treat: keepingLinks(from), leavesOut, signal });
    },
    discard: (folder) => attempt('remove', folder, () => discard(folder)),
    move: (from, to) => attempt('move', from, () => move(from, to)),
    removeIfEmpty,
    freeBytes: (folder) => attempt('read', folder, () => freeBytes(folder)),
    emptySubmodules,
    list: (folder) => new Map(list(folder)),
    sizeOf: (file) => statOf(file)?.size ?? 0,
    slice,
  };
}
