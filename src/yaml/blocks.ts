import { compose, ComposeError, type Composed } from './compose.ts';
import { blockTexts, childOf, type MapNode, type Path, type YamlNode } from './nodes.ts';

/** A top-level key or list item with all the lines under it, up to the next. */
export interface Block {
  start: number;
  text: string;
  /** Undefined for a list item. */
  key: string | undefined;
}

/** Undefined unless the text is plain keys or list items from its first line on. */
export function blocksOf(text: string): Block[] | undefined {
  const starts = Array.from(text.matchAll(/\n[^\s#]/g), (match) => match.index + 1);
  if (/^[^\s#]/.test(text)) starts.unshift(0);
  if (starts.length === 0 || /^[ \t]*[^\s#]/m.test(text.slice(0, starts[0]))) return undefined;
  if (text.includes('\r') && /\r(?!\n)/.test(text)) return undefined;
  const isList = text.startsWith('- ', starts[0]);
  const blocks = starts.map((start, index) => {
    const block = text.slice(start, starts[index + 1]);
    return { start, text: block, key: isList ? undefined : /^(\w[\w.-]*):\s/.exec(block)?.[1] };
  });
  return blocks.every((block) => (isList ? block.text.startsWith('- ') : block.key !== undefined)) ? blocks : undefined;
}

/** A block's value, if it can be read apart from the others. */
function composeAlone({ start, text, key }: Block): YamlNode | undefined {
  try {
    const { root, hasAnchors, repeatedKeys } = compose(text, start);
    const children = root?.kind === 'list' ? root.items.length : root?.kind === 'map' && root.pairs.size;
    return hasAnchors || repeatedKeys.length > 0 || children !== 1 ? undefined : childOf(root, key ?? 0);
  } catch (error) {
    if (error instanceof ComposeError) return undefined;
    throw error;
  }
}

function onFirstUse(load: () => YamlNode | undefined): YamlNode {
  let node: YamlNode | undefined;
  return new Proxy({} as YamlNode, { get: (_, field) => (node ??= load())?.[field as keyof YamlNode] });
}

/**
 * Parses the blocks that are not among `others`, the same file's in another revision, and the rest when they are
 * first looked at. At anything unusual it gives up, and the caller parses the whole file; `fromWhole` does that for a
 * block that turns out unusual later. Only a fault that both revisions have, in a block nobody looks at, goes unseen.
 */
export function composeByBlocks(
  blocks: Block[],
  others: Block[],
  fromWhole: (path: Path) => YamlNode | undefined,
): Composed | undefined {
  let positions: Map<string, number> | undefined;
  const positionOf = (text: string): number =>
    (positions ??= new Map(others.map((block, index) => [block.text, index]))).get(text) ?? -1;
  const items: YamlNode[] = [];
  const pairs: MapNode['pairs'] = new Map();
  let latest = -1;
  for (const [index, block] of blocks.entries()) {
    const { start, key } = block;
    // A block that has moved up or come again is read now, since it may have overtaken its anchor.
    const position = others[latest + 1]?.text === block.text ? latest + 1 : positionOf(block.text);
    const node =
      position > latest ? onFirstUse(() => composeAlone(block) ?? fromWhole([key ?? index])) : composeAlone(block);
    latest = Math.max(latest, position);
    if (!node || (key !== undefined && pairs.has(key))) return undefined;
    blockTexts.set(node, block.text);
    if (key === undefined) items.push(node);
    else
      pairs.set(key, { key: { kind: 'scalar', text: key, plain: true, start, end: start + key.length }, value: node });
  }
  const start = blocks[0]?.start ?? 0;
  const root: YamlNode = items.length > 0 ? { kind: 'list', items, start } : { kind: 'map', pairs, start };
  return { root, repeatedKeys: [], hasAnchors: false };
}
