import fs from 'node:fs';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import pLimit from 'p-limit';
import type { LeavesOut } from '../../cluster/ports.ts';
import { IS_LOG } from '../../cluster/run/logs.ts';
import { runGit } from '../git/run.ts';

const LARGE_FILE = 16 * 2 ** 20;
const FILES_AT_ONCE = 16;
const OUTPUT_FOLDER = /(^|[/._-])(logs?|outs?|outputs?|results?|tmp)$/i;

/** A job's container may leave folders that we can't read. They are treated as empty. */
export function entriesOf(folder: string): fs.Dirent[] {
  try {
    return fs.readdirSync(folder, { withFileTypes: true }).filter(({ name }) => name !== '.git');
  } catch {
    return [];
  }
}

/** What becomes of one entry: a copy, nothing, or a symbolic link with this text. */
type Treatment = 'copy' | 'skip' | { link: string };
type Treat = (file: string, status: fs.Stats) => Treatment;

/** For a tree that is copied as it is. */
export const keepingLinks =
  (from: string): Treat =>
  (file, status) =>
    status.isSymbolicLink() ? { link: fs.readlinkSync(path.join(from, file)) } : 'copy';

/** For a checkout. What git ignores is often huge, and is shared: models, virtual environments, node_modules. */
export function sharingIgnored(checkout: string): Treat {
  const { stdout } = runGit(checkout, ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory']);
  const ignored = new Set(stdout.toString().split(/\/?\0/).filter(Boolean));
  const ownFolders = new Set<string>();
  return (file, status) => {
    const source = path.join(checkout, file);
    if (status.isSymbolicLink()) {
      // A link within the checkout leads to the copy's own file, and any other to where it led before.
      const target = path.resolve(path.dirname(source), fs.readlinkSync(source));
      const isInside = `${target}/`.startsWith(`${checkout}/`);
      return { link: isInside ? path.relative(path.dirname(source), target) || '.' : target };
    }
    const isInOwnFolder = ownFolders.has(path.posix.dirname(file));
    if (!isInOwnFolder && !ignored.has(file)) return 'copy';
    if (!status.isDirectory()) {
      const isOldLog = IS_LOG.test(file) && (status.mode & 0o111) === 0;
      return isOldLog ? 'skip' : status.size > LARGE_FILE ? { link: source } : 'copy';
    }
    // Jobs write to a folder of logs or results, so each needs its own.
    const isOwn = isInOwnFolder || OUTPUT_FOLDER.test(file) || entriesOf(source).some(({ name }) => IS_LOG.test(name));
    if (isOwn) ownFolders.add(file);
    return isOwn ? 'copy' : { link: source };
  };
}

/** `copyFile` can't be interrupted, so a large file is streamed unless the file system can share its blocks. */
async function copyFile(source: string, target: string, { size, mode }: fs.Stats, signal: AbortSignal): Promise<void> {
  if (size <= LARGE_FILE) return fs.promises.copyFile(source, target, fs.constants.COPYFILE_FICLONE);
  await fs.promises.copyFile(source, target, fs.constants.COPYFILE_FICLONE_FORCE).catch(() =>
    pipeline(fs.createReadStream(source, { highWaterMark: 2 ** 20 }), fs.createWriteStream(target, { mode }), {
      signal,
    }),
  );
}

/** Gives the bytes that were copied, by top-level name. */
export async function copyTree(
  from: string,
  to: string,
  { treat, leavesOut, signal }: { treat: Treat; leavesOut: LeavesOut; signal: AbortSignal },
): Promise<Map<string, number>> {
  const sizes = new Map<string, number>();
  const limit = pLimit(FILES_AT_ONCE);
  const visit = async (file: string): Promise<void> => {
    const [source, target] = [path.join(from, file), path.join(to, file)];
    const status = signal.aborted ? undefined : fs.lstatSync(source, { throwIfNoEntry: false });
    if (!status || leavesOut(status.isDirectory() ? `${file}/` : file)) return;
    const treatment = treat(file, status);
    if (treatment === 'skip') return;
    if (treatment !== 'copy') return fs.promises.symlink(treatment.link, target);
    if (status.isDirectory()) return visitFolder(file);
    if (!status.isFile()) return;
    const top = file.replace(/\/.*/s, '/');
    sizes.set(top, (sizes.get(top) ?? 0) + status.size);
    await limit(() => (signal.aborted ? undefined : copyFile(source, target, status, signal)));
  };
  const visitFolder = async (folder: string): Promise<void> => {
    await fs.promises.mkdir(path.join(to, folder), { recursive: true });
    // Wait for all, so that nothing still writes to a folder that the caller removes.
    const visits = entriesOf(path.join(from, folder)).map(({ name }) => visit(path.posix.join(folder, name)));
    await Promise.allSettled(visits);
    if (!signal.aborted) await Promise.all(visits);
  };
  await visitFolder('');
  return sizes;
}
