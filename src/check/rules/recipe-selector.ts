import { finding, type Diagnostic } from '../../core/diagnostic.ts';
import type { RecipeSubject } from './rule.ts';

export function* checkRecipeSelector({ document, used, recipe }: RecipeSubject): Generator<Diagnostic> {
  if (!recipe.origin.variant || recipe.origin.selector !== undefined) return;
  const message = {
    en: `${recipe.document.file} is a bundle; without a selector srtctl runs each of its overrides, and not the base that was planned and checked`,
    zh: `${recipe.document.file} 含有多个变体；不带选择器时 srtctl 会运行其中每个 override，而不是已检查并列入计划的 base`,
  };
  const hint = { en: 'name one variant, as in `:base`', zh: '请指定一个变体，如 `:base`' };
  yield finding('recipe/selector', document.place(used.path), message, { hint });
}
