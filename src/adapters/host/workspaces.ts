import fs from 'node:fs';
import path from 'node:path';
import pLimit from 'p-limit';
import type { Workspaces } from '../../cluster/ports.ts';
import { InputError, messageOf } from '../../core/failures.ts';
import { errorCode } from '../files.ts';
import { runGit } from '../git/run.ts';

const LARGEST_IGNORED_COPY = 16 * 2 ** 20;

/** A job's container may leave folders that we can't read. They are treated as empty. */
function entriesOf(folder: string): fs.Dirent[] {
  try {
    return fs.readdirSync(folder, { withFileTypes: true }).filter(({ name }) => name !== '.git');
  } catch {
    return [];
  }
}

function list(folder: string, prefix = ''): [file: string, stamp: string][] {
  return entriesOf(folder).flatMap((entry): [string, string][] => {
    const full = path.join(folder, entry.name);
    if (entry.isDirectory()) return list(full, `${prefix}${entry.name}/`);
    const status = entry.isFile() ? fs.lstatSync(full, { throwIfNoEntry: false }) : undefined;
    return status ? [[prefix + entry.name, `${status.size} ${status.mtimeMs}`]] : [];
  });
}

/** What git ignores is often huge: models, virtual environments, node_modules. */
function ignoredIn(checkout: string): Set<string> {
  const { stdout } = runGit(checkout, ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory']);
  return new Set(stdout.toString().split(/\/?\0/));
}

function emptySubmodules(checkout: string): string[] {
  const entries = runGit(checkout, ['ls-files', '-z', '--stage']).stdout.toString().split('\0');
  const submodules = entries.flatMap((entry) => /^160000 [^\t]*\t(.*)$/s.exec(entry)?.[1] ?? []);
  return submodules.filter((folder) => entriesOf(path.join(checkout, folder)).length === 0);
}

async function copyTree(from: string, to: string, leavesOut: (file: string) => boolean): Promise<void> {
  const ignored = ignoredIn(from);
  const visit = async (folder: string): Promise<void> => {
    await fs.promises.mkdir(path.join(to, folder), { recursive: true });
    const copies = entriesOf(path.join(from, folder)).map(async (entry) => {
      const file = path.posix.join(folder, entry.name);
      const [source, target] = [path.join(from, file), path.join(to, file)];
      if (leavesOut(file)) return;
      if (entry.isSymbolicLink()) await fs.promises.symlink(await fs.promises.readlink(source), target);
      else if (ignored.has(file) && (entry.isDirectory() || fs.statSync(source).size > LARGEST_IGNORED_COPY))
        await fs.promises.symlink(source, target);
      else if (entry.isDirectory()) await visit(file);
      else if (entry.isFile()) await fs.promises.copyFile(source, target, fs.constants.COPYFILE_FICLONE);
    });
    await Promise.all(copies);
  };
  await visit('');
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
  return {
    copy: (from, to, leavesOut) =>
      limit(copyTree, from, to, leavesOut).catch((error: unknown) => {
        throw new InputError(`can't copy the repository for a job: ${messageOf(error)}`);
      }),
    emptySubmodules,
    list: (folder) => new Map(list(folder)),
    slice,
  };
}
