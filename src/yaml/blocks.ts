import type { Result } from '../core/failures.ts';
import { compose } from './compose.ts';
import { childOf, sameNodes, type ScalarNode, type YamlNode } from './nodes.ts';

/** A top-level key or list item with all the lines under it, up to the next. */
export interface BlockText {
  start: number;
  text: string;
  /** Undefined for a list item. */
  key: string | undefined;
}

/** Appending a block adds an empty line to the one before. That changes a value only after `|+` or `>+`. */
const withoutEmptyLastLine = (block: string): string =>
  /[|>]\d?\+/.test(block) ? block : block.replace(/\n\r?\n$/, '\n');

/** Undefined unless the text is plain keys or list items from its first line on. */
export function blocksOf(text: string): BlockText[] | undefined {
  const starts = Array.from(text.matchAll(/\n[^\s#]/g), (match) => match.index + 1);
  if (/^[^\s#]/.test(text)) starts.unshift(0);
  if (starts.length === 0 || /^[ \t]*[^\s#]/m.test(text.slice(0, starts[0]))) return undefined;
  if (text.includes('\r') && /\r(?!\n)/.test(text)) return undefined;
  const isList = text.startsWith('- ', starts[0]);
  const blocks = starts.map((start, index) => {
    const block = withoutEmptyLastLine(text.slice(start, starts[index + 1]));
    return { start, text: block, key: isList ? undefined : /^(\w[\w.-]*):\s/.exec(block)?.[1] };
  });
  return blocks.every((block) => (isList ? block.text.startsWith('- ') : block.key !== undefined)) ? blocks : undefined;
}

/** A block's value, if it can be read apart from the others. */
function composeAlone({ start, text, key }: BlockText): YamlNode | undefined {
  const { value: composed } = compose(text, start);
  if (!composed || composed.hasAnchors || composed.repeatedKeys.length > 0) return undefined;
  const { root } = composed;
  const children = root?.kind === 'list' ? root.items.length : root?.kind === 'map' && root.pairs.size;
  return children === 1 ? childOf(root, key ?? 0) : undefined;
}

/** A top-level value of a file. It may not have been parsed yet, so reading it can still give a syntax error. */
export class Block {
  private parsed?: Result<YamlNode | undefined>;

  /** `text` is known only where the file was read block by block. It answers some questions without a parse. */
  constructor(
    readonly key: ScalarNode | undefined,
    private readonly parse: () => Result<YamlNode | undefined>,
    readonly text?: string,
  ) {}

  read(): Result<YamlNode | undefined> {
    return (this.parsed ??= this.parse());
  }

  hasSameText(other: Block | undefined): boolean {
    return this.text !== undefined && this.text === other?.text;
  }

  /** Comments, layout and quotes do not count. */
  equals(other: Block | undefined): boolean {
    if (this.hasSameText(other)) return true;
    const { value: node } = this.read();
    return node !== undefined && sameNodes(node, other?.read().value);
  }

  /** False only if no scalar in the block can contain `word`. Aliases, escapes and folding could hide one. */
  mayMention(word: string): boolean {
    const { text } = this;
    if (text === undefined || text.includes(word) || /[\s'"]/.test(word)) return true;
    return (text.includes('*') && /[\s,[{]\*\S/.test(text)) || (text.includes('\\') && /\\[^"]/.test(text));
  }
}

/** By key, or by index as text. */
export type Blocks = Map<string, Block>;

/** The blocks of a file that was parsed whole. `texts` are used only if they cut it at exactly its top-level values. */
export function blocksOfNode(root: YamlNode | undefined, texts: BlockText[] = []): Blocks {
  const items = root?.kind === 'list' ? root.items.map((value) => ({ key: undefined, value })) : [];
  const values = root?.kind === 'map' ? [...root.pairs.values()] : items;
  const known = texts.length === values.length ? texts : [];
  return new Map(
    values.map(({ key, value }, index) => [
      key?.text ?? String(index),
      new Block(key, () => ({ value }), known[index]?.text),
    ]),
  );
}

/**
 * Parses the blocks that are not among `others` (the blocks of this file in another revision), and leaves the rest for
 * `Block.read`. Returns undefined for anything unusual, and the caller then parses the whole file. `fromWhole` does
 * that for a block that is found unusual later. So a fault in both revisions is seen only when its block is needed.
 */
export function readByBlocks(
  texts: BlockText[],
  others: BlockText[],
  fromWhole: (name: string) => Result<YamlNode | undefined>,
): Blocks | undefined {
  let positions: Map<string, number> | undefined;
  const positionOf = (text: string): number =>
    (positions ??= new Map(others.map((block, index) => [block.text, index]))).get(text) ?? -1;
  const blocks: Blocks = new Map();
  let latest = -1;
  for (const [index, written] of texts.entries()) {
    const { start, key, text } = written;
    const name = key ?? String(index);
    // A block that has moved up or is repeated is parsed now, since it may now come before its anchor.
    const position = others[latest + 1]?.text === text ? latest + 1 : positionOf(text);
    const node = position > latest ? undefined : composeAlone(written);
    if ((position <= latest && !node) || blocks.has(name)) return undefined;
    latest = Math.max(latest, position);
    const parse = (): Result<YamlNode | undefined> => {
      const value = node ?? composeAlone(written);
      return value ? { value } : fromWhole(name);
    };
    const keyNode =
      key === undefined ? key : ({ kind: 'scalar', text: key, plain: true, start, end: start + key.length } as const);
    blocks.set(name, new Block(keyNode, parse, text));
  }
  return blocks;
}
