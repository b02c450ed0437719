import { finding, wholeFile, type Diagnostic, type Place } from '../core/diagnostic.ts';
import { decode, encodingOf, type Encoding } from '../core/encoding.ts';
import { FindingsError } from '../core/failures.ts';
import type { Result } from '../core/result.ts';
import { blocksOf, composeByBlocks, type Block } from './blocks.ts';
import { compose, ComposeError, type Composed } from './compose.ts';
import { YAML_LIMITS } from './limits.ts';
import { childOf, nodeAt, type Path, type ScalarNode, type YamlNode } from './nodes.ts';
import { SourceText } from './source.ts';
import { badEncoding, hiddenFault, parseFault, tooLarge } from './syntax-faults.ts';

function oncePerFile<T>(work: (bytes: Uint8Array) => T): (bytes: Uint8Array) => T {
  const done = new WeakMap<Uint8Array, T>();
  return (bytes) => (done.has(bytes) ? done : done.set(bytes, work(bytes))).get(bytes) as T;
}

// Two revisions that are compared each look at their own file and at the other's.
const decoded = oncePerFile(decode);
const blocksIn = oncePerFile((bytes) => blocksOf(decoded(bytes).text));

/** A parsed YAML file, in which every value can be traced to its line. */
export class Document {
  readonly root: YamlNode | undefined;
  private whole?: Composed;

  private constructor(
    readonly source: SourceText,
    readonly encoding: Encoding,
    blocks: Block[] | undefined,
    others: Block[] = [],
  ) {
    const byBlocks = blocks && composeByBlocks(blocks, others, (path) => nodeAt(this.parseWhole().root, path));
    this.root = (byBlocks ?? this.parseWhole()).root;
  }

  /** `other` is the same file in another revision. What the two have in common is parsed only when it is needed. */
  static read(file: string, bytes: Uint8Array, other?: Uint8Array): Result<Document> {
    if (bytes.length > YAML_LIMITS.bytes) return { error: [tooLarge('bytes', wholeFile(file))] };
    const { text, valid } = decoded(bytes);
    const source = new SourceText(file, text);
    const fault = !valid || text.includes('\0') ? badEncoding(source) : hiddenFault(source);
    if (fault) return { error: [fault] };
    try {
      return { value: new Document(source, encodingOf(bytes), other && blocksIn(bytes), other && blocksIn(other)) };
    } catch (error) {
      if (error instanceof FindingsError) return { error: error.diagnostics };
      throw error;
    }
  }

  private parseWhole(): Composed {
    try {
      return (this.whole ??= compose(this.source.text));
    } catch (error) {
      throw error instanceof ComposeError ? new FindingsError([parseFault(this.source, error)]) : error;
    }
  }

  get file(): string {
    return this.source.file;
  }

  located(path: Path): YamlNode | undefined {
    return nodeAt(this.root, path);
  }

  /** Where a value is written, with its key. For a path that leads nowhere, where the last part of it that exists is. */
  place(path: Path): Place {
    let node = this.root;
    let key: ScalarNode | undefined;
    for (const step of path) {
      const child = childOf(node, step);
      if (!child) break;
      key = node?.kind === 'map' ? node.pairs.get(String(step))?.key : undefined;
      node = child;
    }
    if (!node) return wholeFile(this.file);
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
    // A block with a repeated key is unusual, so a look at it brings on the whole parse, which finds them.
    if (top === undefined) this.parseWhole();
    else if (this.located([top])?.kind === undefined) return [];
    return (this.whole?.repeatedKeys ?? [])
      .filter(({ path, again }) => top === undefined || (path[0] ?? again.text) === top)
      .map(({ path, first, again }) => {
        const earlier = this.source.place(...this.span(first));
        const message = {
          en: `\`${again.text}\` is already set on line ${earlier.line}, and that value would be silently dropped`,
          zh: `\`${again.text}\` 已在第 ${earlier.line} 行设置，那个值会被悄悄丢弃`,
        };
        const hint =
          typeof path.at(-1) === 'number'
            ? {
                en: 'keep one of them; if a new item starts here, it lacks its `- `',
                zh: '请只保留一个；若这里是新的一项，则缺少开头的 `- `',
              }
            : { en: 'keep one of them', zh: '请只保留一个' };
        return finding('yaml/duplicate-key', this.source.place(...this.span(again)), message, {
          hint,
          related: [earlier],
        });
      });
  }
}
