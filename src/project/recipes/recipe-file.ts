import { min } from 'd3-array';
import { finding } from '../../core/diagnostic.ts';
import type { Result } from '../../core/failures.ts';
import { isMap, mergeOver, overlay, type Value, type ValueMap } from '../../core/values.ts';
import { Document } from '../../yaml/document.ts';
import { YAML_LIMITS } from '../../yaml/limits.ts';
import { valueOf } from '../../yaml/scalars.ts';
import { tooLarge } from '../../yaml/syntax-faults.ts';
import { Recipe, type Variant } from './recipe.ts';

const leavesOf = (value: Value): Value[] => (isMap(value) ? Object.values(value).flatMap(leavesOf) : [value]);

/** The length of a zipped block's shortest list. A list of one item fits any length. */
function zipLength(leaves: Value[]): number {
  const lengths = leaves.flatMap((leaf) => (Array.isArray(leaf) ? leaf.length : []));
  return min(lengths.filter((length) => length !== 1)) ?? Math.min(lengths.length, 1);
}

function unzip(value: Value, item: number): Value {
  if (Array.isArray(value)) return value[value.length === 1 ? 0 : item] ?? null;
  if (!isMap(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, unzip(inner, item)]));
}

function variantsOf(file: ValueMap, document: Document): Result<Map<string, Variant>> {
  const variants = new Map<string, Variant>();
  let zippedValues = 0;
  for (const [block, value] of isMap(file.base) ? Object.entries(file) : []) {
    if (block === 'base' || block.startsWith('override_')) variants.set(block, { block });
    const leaves = block.startsWith('zip_override_') ? leavesOf(value) : [];
    const length = zipLength(leaves);
    zippedValues += length * leaves.length;
    if (variants.size + length > YAML_LIMITS.variants)
      return { error: [tooLarge('variants', document.place([block]))] };
    if (zippedValues > YAML_LIMITS.zippedValues) return { error: [tooLarge('zippedValues', document.place([block]))] };
    for (let item = 0; item < length; item++) variants.set(`${block}[${item}]`, { block, item });
  }
  return { value: variants };
}

/** A recipe file: one recipe, or a bundle of variants. */
export class RecipeFile {
  private constructor(
    readonly document: Document,
    private readonly content: ValueMap,
    private readonly variants: Map<string, Variant>,
  ) {}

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
    const variants = variantsOf(content, document);
    return variants.error ? variants : { value: new RecipeFile(document, content, variants.value) };
  }

  /** Empty unless the file is a bundle. */
  get selectors(): string[] {
    return [...this.variants.keys()];
  }

  /** The whole file, as if it were one recipe. */
  get whole(): Recipe {
    return new Recipe(this.content, { document: this.document });
  }

  /**
   * The selectors of the variants that srtctl runs for a selector. None means every override by name, and then every
   * zipped variant, but not the base. A zipped block without an index means all its items.
   */
  expand(selector: string | undefined): (string | undefined)[] {
    if (this.variants.size === 0 || this.variants.has(selector ?? '')) return [selector];
    const meant = [...this.variants].filter(([, { block }]) => (selector ? block === selector : block !== 'base'));
    return meant.sort(([, a], [, b]) => Number(a.block > b.block) - Number(a.block < b.block)).map(([name]) => name);
  }

  /** Undefined when there is no such variant. A bundle without a selector gives its base. */
  select(selector: string | undefined, shared?: Recipe[]): Recipe | undefined {
    const { document, content } = this;
    const overShared = (own: Value): Value => [...(shared ?? []).map((block) => block.content), own].reduce(overlay);
    if (selector === undefined && this.variants.size === 0)
      return new Recipe(overShared(content), { document, shared });
    const variant = this.variants.get(selector ?? 'base');
    if (!variant) return undefined;
    const { base = {}, [variant.block]: block = null, schema: rootSchema } = content;
    const over = variant.item === undefined ? block : unzip(block, variant.item);
    const merged = variant.block === 'base' || !isMap(over) ? overShared(base) : mergeOver(overShared(base), over);
    return new Recipe(merged, { document, variant, selector, rootSchema, shared });
  }
}
