import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { cached } from '../../core/collections.ts';
import type { Tree } from '../../project/tree.ts';
import { YAML_LIMITS } from '../../yaml/limits.ts';
import { attempt, localFiles, statOf } from '../files.ts';
import type { Blob, Blobs } from './blobs.ts';
import { gitOutput } from './run.ts';

const MOST_LINK_HOPS = 8;

const prefixOf = (folder: string): string => path.posix.join(folder, '/').replace(/^\.?\/$/, '');

/** A placeholder for a file above the size limit. Readers refuse it by its length, so the real file is never loaded. */
const oversized = (): Uint8Array => new Uint8Array(YAML_LIMITS.bytes + 1);

/** A commit's files, read as git objects: nothing is checked out, and nothing in it is run. */
export class CommitTree implements Tree {
  private readonly blobs = new Map<string, Blob & { isLink: boolean }>();

  /** `contents` is shared by the trees of one repository. */
  constructor(
    root: string,
    commit: string,
    private readonly contents: Blobs,
  ) {
    const listing = gitOutput(root, ['ls-tree', '-r', '-l', '-z', '--full-tree', commit]).toString();
    for (const [, mode, id = '', size, file = ''] of listing.matchAll(/(\d+) blob (\w+) +(\d+)\t([^\0]+)/g)) {
      this.blobs.set(file, { id, size: Number(size), isLink: mode === '120000' });
    }
  }

  list(folder: string): string[] {
    const prefix = prefixOf(folder);
    return [...this.blobs.keys()].filter((file) => file.startsWith(prefix)).sort();
  }

  read(file: string): Uint8Array | undefined {
    const blob = this.blobOf(file);
    return blob && this.contentOf(blob);
  }

  stamp(file: string): string | undefined {
    return this.blobOf(file)?.id;
  }

  prefetch(files: string[]): void {
    this.contents.expect(files.flatMap((file) => this.blobOf(file) ?? []));
  }

  private contentOf(blob: Blob): Uint8Array {
    return this.contents.read(blob) ?? oversized();
  }

  private blobOf(file: string, hops = 0): Blob | undefined {
    const blob = this.blobs.get(file);
    if (!blob?.isLink) return blob;
    const target = path.posix.join(path.posix.dirname(file), Buffer.from(this.contentOf(blob)).toString());
    return hops < MOST_LINK_HOPS ? this.blobOf(target, hops + 1) : undefined;
  }
}

function readFromDisk(file: string): Uint8Array | undefined {
  const stat = statOf(file);
  if (!stat?.isFile()) return undefined;
  return stat.size > YAML_LIMITS.bytes ? oversized() : attempt('read', file, () => readFileSync(file));
}

/** The files on disk, uncommitted ones included. To see a write, ask for a new tree. */
export function workingTree(root: string): Tree {
  const files = localFiles(root);
  // Each file is read once, so that its stamp and its content agree even while an editor saves it.
  const known = new Map<string, Uint8Array | undefined>();
  const read = (file: string): Uint8Array | undefined =>
    cached(known, file, () => readFromDisk(path.resolve(root, file)));
  return {
    list(folder) {
      const prefix = prefixOf(folder);
      return files.list(folder).map((file) => prefix + file);
    },
    read,
    stamp(file) {
      // The id that git would give the file, so that it compares with a commit's.
      const bytes = read(file);
      return bytes && createHash('sha1').update(`blob ${bytes.length}\0`).update(bytes).digest('hex');
    },
    prefetch() {},
  };
}
