import { YAML_LIMITS } from '../../yaml/limits.ts';
import { gitOutput } from './run.ts';

export interface Blob {
  id: string;
  size: number;
}

/** In one call of git. */
export function readBlobs(root: string, blobs: Blob[]): Uint8Array[] {
  const output = gitOutput(root, ['cat-file', '--batch', '--buffer'], blobs.map(({ id }) => `${id}\n`).join(''));
  let offset = 0;
  return blobs.map(({ size }) => {
    const start = output.indexOf('\n', offset) + 1;
    offset = start + size + 1;
    return output.subarray(start, start + size);
  });
}

/** The contents of a repository's blobs, read in as few calls of git as their readers allow. */
export class Blobs {
  private readonly contents = new Map<string, Uint8Array>();
  /** Sizes by id. */
  private readonly expected = new Map<string, number>();

  constructor(private readonly root: string) {}

  /** Queues these blobs, so that the next call of git reads them too. */
  expect(blobs: Blob[]): void {
    for (const { id, size } of blobs)
      if (!this.contents.has(id) && size <= YAML_LIMITS.bytes) this.expected.set(id, size);
  }

  /** Undefined for a blob above the limit on a file's size. */
  read(blob: Blob): Uint8Array | undefined {
    this.expect([blob]);
    if (this.expected.has(blob.id)) this.readExpected();
    return this.contents.get(blob.id);
  }

  private readExpected(): void {
    const blobs = [...this.expected].map(([id, size]) => ({ id, size }));
    const contents = readBlobs(this.root, blobs);
    for (const [index, { id }] of blobs.entries()) this.contents.set(id, contents[index] ?? new Uint8Array());
    this.expected.clear();
  }
}
