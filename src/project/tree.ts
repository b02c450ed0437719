/** The files of one revision, or of the working tree. Paths go from the repository root, with `/`. */
export interface Tree {
  /** Every file below a folder, sorted. */
  list(folder: string): string[];
  /** Every path that a commit has or would have, so none that git ignores. One that was deleted has no stamp. */
  versioned(): string[];
  /** Undefined when there is no such file. */
  read(file: string): Uint8Array | undefined;
  /** Equal in two trees only when the committed bytes are, and cheaper than reading both. */
  stamp(file: string): string | undefined;
  /** Whether a commit would have LF where the file has CRLF, as with `core.autocrlf`. */
  convertsLineEnds?(file: string): boolean;
  /** Says that these files are about to be read. */
  prefetch(files: string[]): void;
}
