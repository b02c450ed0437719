import { TextDecoder } from 'node:util';
import { encodingOf } from '../../core/encoding.ts';
import { isMap, type ValueMap } from '../../core/values.ts';
import { formatNumber } from '../../core/wording.ts';
import { attemptRead, FAULTS, parsedIn, RESULT_LIMIT, UnusableFile, type ResultFile } from './read.ts';

/** A result file that can also be read piece by piece. */
export interface JobFile extends ResultFile {
  chunks(): Iterable<Uint8Array>;
}

const [QUOTE, BACKSLASH, OPEN_LIST, CLOSE_LIST, OPEN_MAP, CLOSE_MAP] = Buffer.from('"\\[]{}');
/** Enough to see a list's key. */
const RECENT_LENGTH = 100;

/**
 * Cuts text into its top-level JSON values, and empties every list that is not wanted. A client's per-request lists
 * can outgrow the longest string that Node allows, and streaming JSON parsers refuse Python's NaN and Infinity.
 */
class Pruner {
  keptLength = 0;
  private readonly values: string[] = [];
  private current = '';
  private recent = '';
  private depth = 0;
  /** The depth of the list that is being skipped, or 0. */
  private skipping = 0;
  private inString = false;
  private escaped = false;

  constructor(private readonly wantedLists: readonly string[]) {}

  add(text: string): void {
    let from = 0;
    for (let at = 0; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (this.inString) {
        this.inString = this.escaped || code !== QUOTE;
        this.escaped = !this.escaped && code === BACKSLASH;
      } else if (code === QUOTE) {
        this.inString = true;
      } else if (code === OPEN_LIST || code === OPEN_MAP) {
        this.depth++;
        if (code === OPEN_MAP || this.skipping > 0) continue;
        this.keep(text.slice(from, at + 1));
        from = at + 1;
        if (!this.wantedLists.includes(/"(\w+)"\s*:\s*\[$/.exec(this.recent)?.[1] ?? '')) this.skipping = this.depth;
      } else if (code === CLOSE_LIST || code === CLOSE_MAP) {
        if (this.skipping > 0 && this.skipping === this.depth) [this.skipping, from] = [0, at];
        if (--this.depth !== 0) continue;
        this.keep(text.slice(from, at + 1));
        from = at + 1;
        this.values.push(this.current);
        this.current = '';
      }
    }
    if (this.skipping === 0) this.keep(text.slice(from));
  }

  /** The complete values, followed by any incomplete text after the last one. */
  end(): string[] {
    return this.current.trim() === '' ? this.values : [...this.values, this.current];
  }

  private keep(text: string): void {
    this.current += text;
    this.keptLength += text.length;
    this.recent = (this.recent + text).slice(-RECENT_LENGTH);
  }
}

/** The objects in a file of JSON or JSON lines, in bounded memory: only the lists with the given keys keep their items. */
export function objectsIn(file: JobFile, wantedLists: readonly string[]): ValueMap[] {
  const { name } = file;
  const pruner = new Pruner(wantedLists);
  attemptRead(name, () => {
    let decoder: TextDecoder | undefined;
    for (const chunk of file.chunks()) {
      decoder ??= new TextDecoder(encodingOf(chunk) ?? 'utf-8');
      pruner.add(decoder.decode(chunk, { stream: true }));
      if (pruner.keptLength <= RESULT_LIMIT) continue;
      const limit = `${formatNumber(RESULT_LIMIT / 2 ** 20)} MiB`;
      throw new UnusableFile(name, { en: `holds over ${limit} outside its lists`, zh: `列表之外的内容超过 ${limit}` });
    }
  });
  const values = pruner.end().map((text) => parsedIn(name, text));
  if (values.length === 0) throw new UnusableFile(name, FAULTS.empty);
  if (values.every(isMap)) return values;
  throw new UnusableFile(name, FAULTS.noObject);
}
