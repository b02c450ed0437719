import { formatNumber } from '../../core/wording.ts';
import type { Workspaces } from '../ports.ts';

export const IS_LOG = /\.(log|out|err)$/;
/** Bytes read of each log: half from its start, which has the first error, and half from its end. */
export const LOG_LIMIT = 8 * 2 ** 20;
const MOST_SHOWN_AT_ONCE = 2 ** 20;
const LONGEST_LINE = 2 ** 16;

const text = (bytes: Uint8Array | undefined): string => new TextDecoder().decode(bytes);

/** A log, without its middle if it is above the limit. It is cut between lines, so that no secret is cut in two. */
export function readLog(workspaces: Workspaces, file: string): string {
  const { bytes, size = 0 } = workspaces.slice(file, 0, LOG_LIMIT) ?? {};
  if (size <= LOG_LIMIT) return text(bytes);
  const half = LOG_LIMIT / 2;
  const head = text(bytes?.subarray(0, half));
  const tail = text(workspaces.slice(file, size - half, half)?.bytes);
  const gap = `[sweepgate left out ${formatNumber((size - LOG_LIMIT) / 2 ** 20)} MiB]\n`;
  return head.slice(0, head.lastIndexOf('\n') + 1) + gap + tail.slice(tail.search(/[\r\n]/) + 1);
}

/** Shows the lines that are added to a file. */
export class Tail {
  private offset = 0;
  private partial = '';
  private readonly decoder = new TextDecoder();

  constructor(
    private readonly workspaces: Workspaces,
    private readonly file: string,
    private readonly show: (line: string) => void,
  ) {}

  /** With `toEnd`, also a last line that has no line break. */
  showNewLines(toEnd = false): void {
    const { bytes = new Uint8Array(), size = 0 } =
      this.workspaces.slice(this.file, this.offset, MOST_SHOWN_AT_ONCE) ?? {};
    this.offset += bytes.length;
    const lines = (this.partial + this.decoder.decode(bytes, { stream: true })).split(/\r\n?|\n/);
    this.partial = lines.pop() ?? '';
    const isBehind = size > this.offset;
    if ((toEnd && !isBehind && this.partial !== '') || this.partial.length > LONGEST_LINE) {
      lines.push(this.partial);
      this.partial = '';
    }
    lines.forEach((line) => this.show(line));
    if (size - this.offset > LOG_LIMIT) {
      this.show('[sweepgate skips ahead: the log grows faster than it can be shown]');
      const jump = size - MOST_SHOWN_AT_ONCE;
      const newline = this.workspaces.slice(this.file, jump, LONGEST_LINE)?.bytes.indexOf(10) ?? -1;
      [this.offset, this.partial] = [jump + newline + 1, ''];
    }
    if (toEnd && isBehind && bytes.length > 0) this.showNewLines(true);
  }
}
