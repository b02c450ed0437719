import path from 'node:path';
import type { Tree } from '../../project/tree.ts';
import { YAML_LIMITS } from '../../yaml/limits.ts';
import type { Blob, Blobs } from './blobs.ts';
import { gitOutput } from './run.ts';

const MOST_LINK_HOPS = 8;

export const prefixOf = (folder: string): string => path.posix.join(folder, '/').replace(/^\.?\/$/, '');

/** A placeholder for a file above the size limit. Readers refuse it by its length, so the real file is never loaded. */
export const oversized = (): Uint8Array => new Uint8Array(YAML_LIMITS.bytes + 1);

type Listed = Blob & { isLink: boolean };

/** A commit's files, by path. */
export function blobsAt(root: string, commit: string): Map<string, Listed> {
  const blobs = new Map<string, Listed>();
  const listing = gitOutput(root, ['ls-tree', '-r', '-l', '-z', '--full-tree', commit]).toString();
  for (const [, mode, id = '', size, file = ''] of listing.matchAll(/(\d+) blob (\w+) +(\d+)\t([^\0]+)/g))
    blobs.set(file, { id, size: Number(size), isLink: mode === '120000' });
  return blobs;
}

/** A commit's files, read as git objects: nothing is checked out, and nothing in it is run. */
export class CommitTree implements Tree {
  private readonly blobs: Map<string, Listed>;

  /** `contents` is shared by the trees of one repository. */
  constructor(
    root: string,
    commit: string,
    private readonly contents: Blobs,
  ) {
    this.blobs = blobsAt(root, commit);
  }

  list(folder: string): string[] {
    const prefix = prefixOf(folder);
    return [...this.blobs.keys()].filter((file) => file.startsWith(prefix)).sort();
  }

  versioned(): string[] {
    // Their stamps are asked for next, and that of a link needs its content.
    this.contents.expect([...this.blobs.values()].filter(({ isLink }) => isLink));
    return [...this.blobs.keys()];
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
