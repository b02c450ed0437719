/** The local file system. Relative paths start at the command's working directory. Errors name the file. */
export interface Files {
  /** Undefined when there is no such file. One larger than `limit` bytes is refused. */
  read(file: string, limit?: number): Uint8Array | undefined;
  /** A file of any size, piece by piece. */
  chunks(file: string): Iterable<Uint8Array>;
  /** Replaces the file in one step, so that a failed write leaves the old one whole. Makes its folder if need be. */
  write(file: string, content: string | Uint8Array | Generator<Uint8Array>): void;
  /** As `write`, for a file of any size. */
  copy(from: string, to: string): void;
  /** Every file below a folder, relative to it and sorted. Empty when there is no such folder. */
  list(folder: string): string[];
  exists(path: string): boolean;
  /** Removes a file or a whole folder, if it is there. */
  remove(path: string): void;
}
