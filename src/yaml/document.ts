import { finding, wholeFile, type Diagnostic, type Place } from '../core/diagnostic.ts';
import { decode, encode, encodingOf, type Encoding } from '../core/encoding.ts';
import type { Result } from '../core/failures.ts';
import type { Value } from '../core/values.ts';
import { blocksOf, blocksOfNode, readByBlocks, type Blocks, type BlockText } from './blocks.ts';
import { compose, type Composed } from './compose.ts';
import { YAML_LIMITS } from './limits.ts';
import { childOf, nodeAt, type Path, type ScalarNode, type YamlNode } from './nodes.ts';
import { valueOf } from './scalars.ts';
import { SourceText } from './source.ts';
import { badEncoding, hiddenFault, parseFault, tooLarge } from './syntax-faults.ts';

function oncePerFile<T>(work: (bytes: Uint8Array) => T): (bytes: Uint8Array) => T {
  const done = new WeakMap<Uint8Array, T>();
  return (bytes) => (done.has(bytes) ? done : done.set(bytes, work(bytes))).get(bytes) as T;
}

// Cached, because in a comparison each revision reads both its own file and the other revision's.
const decoded = oncePerFile(decode);
const blocksIn = oncePerFile((bytes) => blocksOf(decoded(bytes)));

/** A parsed YAML file, in which every value can be traced to its line. */
export class Document {
  /** The kind of the top-level value. Undefined for a file of nothing but comments. */
  readonly kind: YamlNode['kind'] | undefined;
  /** The offset of that value. */
  readonly start: number;
  readonly blocks: Blocks;
  private whole?: Result<Composed>;

  private constructor(
    readonly source: SourceText,
    readonly encoding: Encoding,
    texts: BlockText[] = [],
    others?: BlockText[],
  ) {
    const [first] = texts;
    const blocks = first && others && readByBlocks(texts, others, (name) => this.fromWhole([name]));
    const { root, hasAnchors } = (!blocks && this.parseWhole().value) || {};
    // With anchors, a block's text no longer decides its value.
    this.blocks = blocks ?? blocksOfNode(root, hasAnchors ? [] : texts);
    this.kind = blocks ? (first.key === undefined ? 'list' : 'map') : root?.kind;
    this.start = (root ?? first)?.start ?? 0;
  }

  /** `other` is the same file in another revision. Unless `eager`, what the two share is parsed only when it is needed. */
  static read(file: string, bytes: Uint8Array, other?: Uint8Array, eager = false): Result<Document> {
    if (bytes.length > YAML_LIMITS.bytes) return { error: [tooLarge('bytes', wholeFile(file))] };
    const text = decoded(bytes);
    const encoding = encodingOf(bytes);
    const source = new SourceText(file, text);
    // A file that would not be written back as it was can't be edited safely.
    const isLossy = text.includes('\ufffd') && Buffer.compare(encode(text, encoding), bytes) !== 0;
    const fault = isLossy || text.includes('\0') ? badEncoding(source) : hiddenFault(source);
    if (fault) return { error: [fault] };
    const document = new Document(
      source,
      encoding,
      other && blocksIn(bytes),
      other && !eager ? blocksIn(other) : undefined,
    );
    return document.whole?.error ? document.whole : { value: document };
  }

  private parseWhole(): Result<Composed> {
    if (this.whole) return this.whole;
    const { value, error } = compose(this.source.text);
    return (this.whole = error ? { error: [parseFault(this.source, error)] } : { value });
  }

  private fromWhole(path: Path): Result<YamlNode | undefined> {
    const whole = this.parseWhole();
    return whole.error ? whole : { value: nodeAt(whole.value.root, path) };
  }

  get file(): string {
    return this.source.file;
  }

  /** The value at a path, if there is one, or the syntax error that keeps its block from being read. */
  parse(path: Path = []): Result<YamlNode | undefined> {
    const [top, ...rest] = path;
    if (top === undefined) return this.fromWhole([]);
    const block = this.blocks.get(String(top))?.read();
    return block?.error ? block : { value: nodeAt(block?.value, rest) };
  }

  /** Like `parse`, for a caller that does not report syntax errors. */
  located(path: Path): YamlNode | undefined {
    return this.parse(path).value;
  }

  /** Where a value is written, with its key. For a missing value, the place of its nearest existing parent. */
  place([top = '', ...rest]: Path): Place {
    const block = this.blocks.get(String(top));
    let { key } = block ?? {};
    let node = block?.read().value;
    for (const step of rest) {
      const child = childOf(node, step);
      if (!child) break;
      key = node?.kind === 'map' ? node.pairs.get(String(step))?.key : undefined;
      node = child;
    }
    if (!node) return this.kind ? this.source.place(key?.start ?? this.start) : wholeFile(this.file);
    if (node.kind !== 'scalar') return key ? this.source.place(...this.span(key)) : this.source.place(node.start);
    const [start, end] = this.span(node);
    // An alias leads to a value that is written before its key.
    return key ? this.source.place(this.span(key)[0], Math.max(end, key.end)) : this.source.place(start, end);
  }

  /** The offsets of a located scalar, quotes included. */
  span({ start, end, plain }: ScalarNode): [number, number] {
    const { text } = this.source;
    return !plain && /['"]/.test(text.charAt(start - 1)) ? [start - 1, end + 1] : [start, end];
  }

  /** The keys that are written twice: all of them, or those in one top-level key or item. */
  repeatedKeys(top?: string | number): Diagnostic[] {
    // A block with a repeated key can't be read alone, so reading it parses the whole file, which finds them.
    if (!this.located(top === undefined ? [] : [top])) return [];
    return (this.whole?.value?.repeatedKeys ?? [])
      .filter(({ path, again }) => top === undefined || (path[0] ?? again.text) === top)
      .map(({ path, first, again }) => {
        const earlier = this.source.place(...this.span(first));
        const message = {
          en: `\`${again.text}\` is already set on line ${earlier.line}, and that value would be silently dropped`,
          zh: `\`${again.text}\` 已在第 ${earlier.line} 行设置，先前的值会被直接覆盖`,
        };
        const hint =
          typeof path.at(-1) === 'number'
            ? {
                en: 'keep one of them; if a new item starts here, it lacks its `- `',
                zh: '请只保留一个；若这里是新的一项，则缺少开头的 `- `',
              }
            : { en: 'keep one of them', zh: '请只保留一个' };
        const place = this.source.place(...this.span(again));
        return finding('yaml/duplicate-key', place, message, { hint, related: [earlier] });
      });
  }
}

/** A file's value, for callers that need no places. Null for an empty file. */
export function readYaml(file: string, bytes: Uint8Array): Result<Value> {
  const { value: document, error } = Document.read(file, bytes);
  const root = document?.located([]);
  return error ? { error } : { value: root ? valueOf(root) : null };
}
