import { finding, type Place } from '../../core/diagnostic.ts';
import { digestOf } from '../../core/digest.ts';
import type { Result } from '../../core/failures.ts';
import { isMap, mergeOver, valueAt, type Value, type ValueMap } from '../../core/values.ts';
import { Document } from '../../yaml/document.ts';
import { childOf, scalarText, type Path } from '../../yaml/nodes.ts';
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

/** A recipe file: one recipe, or a bundle of variants. */
export class RecipeFile {
  private readonly variants: Map<string, Variant>;

  private constructor(
    readonly document: Document,
    private readonly content: ValueMap,
  ) {
    this.variants = variantsOf(content);
  }

  /** With `only`, a file that is not a bundle has just those top-level keys parsed, and has no others. */
  static read(file: string, bytes: Uint8Array, only?: (document: Document) => string[]): Result<RecipeFile> {
    const { value: document, error } = Document.read(file, bytes, only && bytes);
    if (error) return { error };
    if (document.kind !== 'map') {
      const message = {
        en: 'this recipe is empty, or is not a mapping of fields',
        zh: '此配方为空，或不是由字段组成的映射',
      };
      return { error: [finding('yaml/syntax', document.place([]), message)] };
    }
    const content: ValueMap = {};
    for (const [key, block] of document.blocks) {
      if (only && !only(document).includes(key) && !document.blocks.has('base')) continue;
      const { value: node, error } = block.read();
      if (error) return { error };
      // Worked out on first use, since most of a recipe is engine flags that few commands need.
      let value: Value | undefined;
      Object.defineProperty(content, key, { enumerable: true, get: () => (value ??= node && valueOf(node)) });
    }
    return { value: new RecipeFile(document, content) };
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
    return value === undefined || value === null ? undefined : scalarText(this.document.located(this.pathOf(keys)));
  }

  place(...keys: string[]): Place {
    return this.document.place(this.pathOf(keys));
  }

  /** The path in the file that gives this recipe the value at `keys`. */
  pathOf(keys: readonly string[]): Path {
    if (!this.variant) return keys;
    const { block, item } = this.variant;
    const path: (string | number)[] = [block];
    let node = this.document.located([block]);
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
