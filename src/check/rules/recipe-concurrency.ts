import { finding, type Diagnostic } from '../../core/diagnostic.ts';
import type { Value } from '../../core/values.ts';
import { concurrencies } from '../../matrix/concurrency.ts';
import { isSingleNode } from '../../project/configs/entries.ts';
import type { RecipeSubject } from './rule.ts';

/** From a list, a number, or text such as `4x8`. */
function concurrenciesIn(value: Value): number[] | undefined {
  const parts = [value].flat().flatMap((item) => (typeof item === 'object' ? '' : String(item).split('x')));
  return parts.every((part) => /^\s*\d+\s*$/.test(part)) ? parts.map(Number) : undefined;
}

export function* checkRecipeConcurrencies({ document, located, recipe }: RecipeSubject): Generator<Diagnostic> {
  const written = recipe.get('benchmark', 'concurrencies') ?? null;
  if (located.scenario !== 'fixed-seq-len' || isSingleNode(located.entry) || written === null) return;
  const asSet = (values: number[]): string => [...new Set(values)].sort((a, b) => a - b).join(', ');
  const listed = asSet(concurrencies(located));
  const inRecipe = concurrenciesIn(written);
  if (inRecipe && asSet(inRecipe) === listed) return;
  const place = document.place([...located.path, located.entry['conc-list'] ? 'conc-list' : 'conc-start']);
  const related = [recipe.place('benchmark', 'concurrencies')];
  if (!inRecipe) {
    const message = {
      en: "the concurrencies were not checked, since the recipe's are not numbers",
      zh: '配方中的并发不是数字，因此未检查并发',
    };
    yield finding('recipe/concurrency', place, message, { severity: 'notice', related });
    return;
  }
  const message = {
    en: `this entry lists concurrency ${listed}, but its recipe runs ${asSet(inRecipe)}; the sweep would measure other points than it plans`,
    zh: `此条目列出的并发为 ${listed}，而其配方运行的是 ${asSet(inRecipe)}；实际测量的测点将与计划不符`,
  };
  const hint = {
    en: "make the entry and the recipe's `benchmark.concurrencies` the same",
    zh: '请让条目与配方的 `benchmark.concurrencies` 保持一致',
  };
  yield finding('recipe/concurrency', place, message, { hint, related });
}
