import type { Place } from '../../core/diagnostic.ts';
import { digestOf } from '../../core/digest.ts';
import { isMap, mergeOver, valueAt, type Value, type ValueMap } from '../../core/values.ts';
import type { Document } from '../../yaml/document.ts';
import { childOf, nodeAt, type Path, type YamlNode } from '../../yaml/nodes.ts';
import { valueOf } from '../../yaml/scalars.ts';

/** Which variant of a bundle is meant: a block over `base`, and for a zipped block, which item of its lists. */
interface Variant {
  block: string;
  item?: number;
}

function zipLength(value: Value): number {
  if (Array.isArray(value)) return value.length;
  return isMap(value) ? Math.max(0, ...Object.values(value).map(zipLength)) : 0;
}

function hasItem(value: Value, item: number): boolean {
  if (Array.isArray(value)) return value.length === 1 || item < value.length;
  return !isMap(value) || Object.values(value).every((inner) => hasItem(inner, item));
}

function unzip(value: Value, item: number): Value {
  if (Array.isArray(value)) return value[value.length === 1 ? 0 : item] ?? null;
  if (!isMap(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, unzip(inner, item)]));
}

function variantsOf(file: ValueMap): Map<string, Variant> {
  const variants = new Map<string, Variant>();
  if (!isMap(file.base)) return variants;
  for (const [block, value] of Object.entries(file)) {
    if (block === 'base' || block.startsWith('override_')) variants.set(block, { block });
    if (!block.startsWith('zip_override_')) continue;
    for (let item = 0; item < zipLength(value) && hasItem(value, item); item++) {
      variants.set(`${block}[${item}]`, { block, item });
    }
  }
  return variants;
}

/** Each top-level value is worked out when it is first read. Most of a recipe is engine flags that a row never needs. */
function contentOf(root: YamlNode | undefined): ValueMap {
  const content: ValueMap = {};
  for (const [key, { value: node }] of root?.kind === 'map' ? root.pairs : []) {
    let value: Value | undefined;
    Object.defineProperty(content, key, { enumerable: true, get: () => (value ??= valueOf(node)) });
  }
  return content;
}

/** A recipe file: one recipe, or a bundle of variants. */
export class RecipeFile {
  private readonly content: ValueMap;
  private readonly variants: Map<string, Variant>;

  constructor(readonly document: Document) {
    this.content = contentOf(document.root);
    this.variants = variantsOf(this.content);
  }

  /** Empty unless the file is a bundle. */
  get selectors(): string[] {
    return [...this.variants.keys()];
  }

  /** Undefined when there is no such variant. A bundle without a selector gives its base. */
  select(selector: string | undefined): Recipe | undefined {
    if (selector === undefined && this.variants.size === 0) return new Recipe(this.document, this.content, undefined);
    const variant = this.variants.get(selector ?? 'base');
    if (!variant) return undefined;
    const { base = {}, [variant.block]: block = null } = this.content;
    const over = variant.item === undefined ? block : unzip(block, variant.item);
    const content = variant.block === 'base' || !isMap(over) ? base : mergeOver(base, over);
    return new Recipe(this.document, content, variant);
  }
}

/** One srt-slurm recipe, whose values can be traced to the block of the bundle that sets them. */
export class Recipe {
  private knownDigest?: string;

  constructor(
    readonly document: Document,
    readonly content: Value,
    private readonly variant: Variant | undefined,
  ) {}

  /** Of the parsed content, so that comments and layout do not count. */
  get digest(): string {
    return (this.knownDigest ??= digestOf(this.content));
  }

  get(...keys: string[]): Value | undefined {
    return valueAt(this.content, ...keys);
  }

  /** A scalar as it was typed: `1.10` stays `1.10`. */
  text(...keys: string[]): string | undefined {
    const value = this.get(...keys);
    const node = value === undefined || value === null ? undefined : nodeAt(this.document.root, this.pathOf(keys));
    return node?.kind === 'scalar' ? node.text : undefined;
  }

  place(...keys: string[]): Place {
    return this.document.place(this.pathOf(keys));
  }

  /** The path in the file that gives this recipe the value at `keys`. */
  pathOf(keys: readonly string[]): Path {
    if (!this.variant) return keys;
    const { block, item } = this.variant;
    const path: (string | number)[] = [block];
    let node: YamlNode | undefined = childOf(this.document.root, block);
    let zipped = item;
    for (const key of keys) {
      node = childOf(node, key);
      path.push(key);
      if (node?.kind !== 'list' || zipped === undefined) continue;
      const index = node.items.length === 1 ? 0 : zipped;
      [node, zipped] = [node.items[index], undefined];
      path.push(index);
    }
    return node ? path : ['base', ...keys];
  }
}
