import type { Place } from '../../core/diagnostic.ts';
import { digestOf } from '../../core/digest.ts';
import { leavesIn, overlay, valueAt, type Leaf, type Value, type ValueMap } from '../../core/values.ts';
import type { Document } from '../../yaml/document.ts';
import { childOf, type Path, type YamlNode } from '../../yaml/nodes.ts';
import { valueOf } from '../../yaml/scalars.ts';

/** Which variant of a bundle is meant: a block over `base`, and for a zipped block, which item of its lists. */
export interface Variant {
  block: string;
  item?: number;
}

/** Where a recipe's values come from. */
export interface RecipeOrigin {
  document: Document;
  /** Undefined for a file that is one recipe. */
  variant?: Variant;
  /** Undefined also for a bundle's base that was taken without a selector. */
  selector?: string;
  /** A `schema` at a bundle's root, which holds for all its variants. */
  rootSchema?: Value;
  /** The shared blocks under a fragment, the lowest first. */
  shared?: Recipe[];
}

/** One srt-slurm recipe, whose values can be traced to the block of the bundle, or the shared block, that sets them. */
export class Recipe {
  private knownDigest?: string;
  readonly document: Document;

  constructor(
    readonly content: Value,
    readonly origin: RecipeOrigin,
  ) {
    this.document = origin.document;
  }

  /** Of the parsed content, so that comments and layout do not count. */
  get digest(): string {
    return (this.knownDigest ??= digestOf(this.content));
  }

  get isFragment(): boolean {
    return this.origin.shared !== undefined;
  }

  get schema(): Value | undefined {
    return this.get('schema') ?? this.origin.rootSchema;
  }

  get(...keys: string[]): Value | undefined {
    return valueAt(this.content, ...keys);
  }

  /** The scalars at any depth whose key is one of these. */
  leavesNamed(...names: string[]): Leaf[] {
    const layers = [this, ...(this.origin.shared ?? [])];
    const mayHaveAny = layers.some(({ document }) => names.some((name) => document.source.text.includes(name)));
    return mayHaveAny ? leavesIn(this.content, (key) => names.includes(key)) : [];
  }

  /** A scalar as it was typed: `1.10` stays `1.10`. */
  text(...keys: string[]): string | undefined {
    const value = this.get(...keys);
    return value === undefined || typeof value === 'object' ? undefined : this.typed(keys, value);
  }

  /** How the scalar at `keys` was typed, unless `value` has replaced it. */
  typed(keys: readonly string[], value: string | number | boolean): string {
    if (typeof value === 'string') return value;
    const node = this.nodeAt(keys);
    return node?.kind === 'scalar' && valueOf(node) === value ? node.text : String(value);
  }

  /** What a file has at `keys`, before anything is filled in. */
  nodeAt(keys: readonly string[]): YamlNode | undefined {
    const source = this.sourceOf(keys);
    return source.document.located(source.pathOf(keys));
  }

  place(...keys: string[]): Place {
    const source = this.sourceOf(keys);
    return source.document.place(source.pathOf(keys));
  }

  /** This recipe with these values laid over it. */
  with(values: ValueMap): Recipe {
    return new Recipe(overlay(this.content, values), this.origin);
  }

  /** The path in its own file that gives this recipe the value at `keys`. */
  pathOf(keys: readonly string[]): Path {
    if (!this.origin.variant) return keys;
    const { block, item } = this.origin.variant;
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

  private sourceOf(keys: readonly string[]): Recipe {
    const layers = [...(this.origin.shared ?? []), this];
    return layers.findLast((layer) => layer.document.located(layer.pathOf(keys))) ?? this;
  }
}
