import { compose, ComposeError, type Composed } from './compose.ts';
import type { MapNode, YamlNode } from './nodes.ts';

/** A top-level key or list item with all the lines under it, up to the next. */
export interface Block {
  start: number;
  text: string;
}

export function topLevelBlocks(text: string): Block[] {
  const starts = Array.from(`\n${text}`.matchAll(/\n[^\s#]/g), (match) => match.index);
  return starts.map((start, index) => ({ start, text: text.slice(start, starts[index + 1]) }));
}

const isUsual = ({ hasAnchors, repeatedKeys }: Composed): boolean => !hasAnchors && repeatedKeys.length === 0;

/** Splits the top level of a document into one collection per child, with the offset of that child. */
function children(root: YamlNode | undefined): { start: number; alone: YamlNode }[] {
  if (root?.kind === 'list')
    return root.items.map((item) => ({ start: item.start, alone: { ...root, items: [item] } }));
  if (root?.kind !== 'map') return [];
  return [...root.pairs].map((pair) => ({ start: pair[1].key.start, alone: { ...root, pairs: new Map([pair]) } }));
}

/** The blocks of a text, provided that each starts as a plain key or a list item, with only comments before them. */
function plainBlocks(text: string): Block[] | undefined {
  const blocks = topLevelBlocks(text);
  const plain = blocks.every((block) => /^(\w|- )/.test(block.text));
  return plain && !/^[ \t]*[^\s#]/m.test(text.slice(0, blocks[0]?.start)) ? blocks : undefined;
}

function composeAlone(block: Block): YamlNode | undefined {
  try {
    const composed = compose(block.text);
    return isUsual(composed) && children(composed.root).length === 1 ? composed.root : undefined;
  } catch (error) {
    if (error instanceof ComposeError) return undefined;
    throw error;
  }
}

/**
 * Reads `text` by taking over the nodes of the blocks that it shares with a text already read. The offsets in the
 * result are not those of `text`. At anything unusual it gives up, and the caller parses the whole file.
 */
export function composeLike(text: string, knownText: string, known: Composed): Composed | undefined {
  const [blocks, knownBlocks, knownChildren] = [plainBlocks(text), plainBlocks(knownText), children(known.root)];
  if (!isUsual(known) || !blocks?.length || knownBlocks?.length !== knownChildren.length) return undefined;

  const shared = new Map<string, YamlNode>();
  for (const [index, block] of knownBlocks.entries()) {
    const child = knownChildren[index];
    if (!child || child.start < block.start || child.start >= block.start + block.text.length) return undefined;
    shared.set(block.text, child.alone);
  }

  const items: YamlNode[] = [];
  const pairs: MapNode['pairs'] = new Map();
  for (const block of blocks) {
    const part = shared.get(block.text) ?? composeAlone(block);
    if (part?.kind === 'list') items.push(...part.items);
    else if (part?.kind === 'map') part.pairs.forEach((pair, key) => pairs.set(key, pair));
    else return undefined;
  }
  const whole = (root: YamlNode): Composed => ({ root, repeatedKeys: [], hasAnchors: false });
  if (items.length === blocks.length) return whole({ kind: 'list', items, start: 0 });
  return pairs.size === blocks.length ? whole({ kind: 'map', pairs, start: 0 }) : undefined;
}
