/** The files of one revision, or of the working tree. Paths go from the repository root, with `/`. */
export interface Tree {
  /** Every file below a folder, sorted. */
  list(folder: string): string[];
  /** Undefined when there is no such file. */
  read(file: string): Uint8Array | undefined;
  /** Equal in two trees only when the bytes are, and cheaper than reading both. */
  stamp(file: string): string | undefined;
  /** Says that these files are about to be read. */
  prefetch(files: string[]): void;
}
