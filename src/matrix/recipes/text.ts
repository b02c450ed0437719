import { stringify, type ScalarTag } from 'yaml';
import { isMap, type Value } from '../../core/values.ts';
import type { Recipe } from '../../project/recipes/recipe.ts';
import { standalone } from './fill.ts';

/** A number that is written as it was typed. PyYAML tells `1.0` from `1`, and reads `1e-7` as text. */
class TypedNumber {
  constructor(readonly text: string) {}
}

const TYPED_NUMBER: ScalarTag = {
  tag: 'tag:yaml.org,2002:float',
  default: true,
  identify: (value) => value instanceof TypedNumber,
  resolve: (text) => new TypedNumber(text),
  stringify: ({ value }) => (value as TypedNumber).text,
};

/** A recipe as a YAML file of its own, which PyYAML reads as it read the recipe's sources. */
export function recipeText(recipe: Recipe): string {
  const typed = (value: Value, keys: string[]): unknown => {
    if (typeof value === 'number') return new TypedNumber(recipe.typed(keys, value));
    if (Array.isArray(value)) return value.map((item, index) => typed(item, [...keys, String(index)]));
    if (!isMap(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, typed(inner, [...keys, key])]));
  };
  return stringify(typed(standalone(recipe), []), { version: '1.1', customTags: [TYPED_NUMBER], lineWidth: 0 });
}
