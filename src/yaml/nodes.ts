/** A scalar as it was typed. What it means is decided later, by a schema or by PyYAML's rules. */
export interface ScalarNode {
  kind: 'scalar';
  text: string;
  /** Unquoted, so it may mean a number, a boolean or null. */
  plain: boolean;
  /** Offsets of the text, quotes left out. */
  start: number;
  end: number;
}

export interface ListNode {
  kind: 'list';
  items: YamlNode[];
  start: number;
}

export interface Pair {
  key: ScalarNode;
  value: YamlNode;
}

export interface MapNode {
  kind: 'map';
  pairs: Map<string, Pair>;
  start: number;
}

export type YamlNode = ScalarNode | ListNode | MapNode;

/** The keys and indexes that lead from the top of a document to a value. */
export type Path = readonly (string | number)[];

export function childOf(node: YamlNode | undefined, step: string | number): YamlNode | undefined {
  if (node?.kind === 'map') return node.pairs.get(String(step))?.value;
  return node?.kind === 'list' ? node.items[Number(step)] : undefined;
}

export function nodeAt(root: YamlNode | undefined, path: Path): YamlNode | undefined {
  return path.reduce(childOf, root);
}

/** Undefined unless the node is a scalar. */
export const scalarText = (node: YamlNode | undefined): string | undefined =>
  node?.kind === 'scalar' ? node.text : undefined;

export function scalarsIn(node: YamlNode, found: ScalarNode[] = []): ScalarNode[] {
  if (node.kind === 'scalar') found.push(node);
  else if (node.kind === 'list') node.items.forEach((item) => scalarsIn(item, found));
  else node.pairs.forEach(({ value }) => scalarsIn(value, found));
  return found;
}

/** Whether two nodes have the same text in the same structure. Comments, layout and quotes do not count. */
export function sameNodes(a: YamlNode | undefined, b: YamlNode | undefined): boolean {
  if (a === b) return true;
  if (a?.kind === 'scalar') return b?.kind === 'scalar' && a.text === b.text;
  if (a?.kind === 'list') {
    if (b?.kind !== 'list' || a.items.length !== b.items.length) return false;
    return a.items.every((item, index) => sameNodes(item, b.items[index]));
  }
  if (!a || b?.kind !== 'map' || a.pairs.size !== b.pairs.size) return false;
  return [...a.pairs].every(([key, { value }]) => sameNodes(value, childOf(b, key)));
}

/** The path in `after` to the first value that differs from `before`, as far as `after` has it. */
export function firstDifference(before: YamlNode | undefined, after: YamlNode | undefined): Path {
  const steps = after?.kind === 'map' ? [...after.pairs.keys()] : after?.kind === 'list' ? [...after.items.keys()] : [];
  const step = steps.find((each) => !sameNodes(childOf(before, each), childOf(after, each)));
  return step === undefined ? [] : [step, ...firstDifference(childOf(before, step), childOf(after, step))];
}
