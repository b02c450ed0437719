import { bisectRight } from 'd3-array';
import type { Place } from '../core/diagnostic.ts';

/** A file's text, which turns offsets into places. */
export class SourceText {
  private lineStarts?: number[];

  constructor(
    readonly file: string,
    readonly text: string,
  ) {}

  /** The place from `start` to `end`, cut at the end of the line. */
  place(start: number, end = Infinity): Place {
    const starts = (this.lineStarts ??= [
      0,
      ...Array.from(this.text.matchAll(/\r\n?|\n/g), (at) => at.index + at[0].length),
    ]);
    const low = bisectRight(starts, start, 1) - 1;
    const lineStart = starts[low] ?? 0;
    const source = this.text.slice(lineStart, starts[low + 1]).replace(/[\r\n]+$/, '');
    const column = start - lineStart + 1;
    const endColumn = Math.max(column, Math.min(end - lineStart, source.length) + 1);
    return { file: this.file, line: low + 1, column, endColumn, source };
  }

  /** The offset at which the line containing `offset` begins. */
  lineStart(offset: number): number {
    return offset === 0 ? 0 : this.text.lastIndexOf('\n', offset - 1) + 1;
  }

  /** The offset of the line break that ends the line containing `offset`. */
  lineEnd(offset: number): number {
    const lineBreak = /[\r\n]/g;
    lineBreak.lastIndex = offset;
    return lineBreak.exec(this.text)?.index ?? this.text.length;
  }
}
