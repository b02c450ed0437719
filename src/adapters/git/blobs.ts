import { YAML_LIMITS } from '../../yaml/limits.ts';
import { gitOutput } from './run.ts';

export interface Blob {
  id: string;
  size: number;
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
    const ids = [...this.expected.keys()].map((id) => `${id}\n`).join('');
    const output = gitOutput(this.root, ['cat-file', '--batch', '--buffer'], ids);
    let offset = 0;
    for (const [id, size] of this.expected) {
      const start = output.indexOf('\n', offset) + 1;
      this.contents.set(id, output.subarray(start, start + size));
      offset = start + size + 1;
    }
    this.expected.clear();
  }
}
