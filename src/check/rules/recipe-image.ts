import { finding, type Diagnostic } from '../../core/diagnostic.ts';
import { isImageAlias, normalImage, parseImage, RECIPE_IMAGE_FIELDS } from '../../project/image.ts';
import type { RecipeSubject } from './rule.ts';

export function* checkRecipeImage({ key, config, document, recipe }: RecipeSubject): Generator<Diagnostic> {
  const stale = RECIPE_IMAGE_FIELDS.filter((field) => {
    const value = recipe.text(...field);
    return value !== undefined && !isImageAlias(value) && normalImage(value) !== normalImage(config.image);
  });
  const [first, ...others] = stale;
  if (!first || !parseImage(config.image).value) return;
  const message = {
    en: `this recipe names \`${recipe.text(...first)}\`, but its config has \`${config.image}\`; results would be published under an image that did not run`,
    zh: `此配方使用 \`${recipe.text(...first)}\`，而其配置写的是 \`${config.image}\`；发布的结果会标成并未实际运行的镜像`,
  };
  const hint = {
    en: 'use one image in both; `sweepgate bump` changes a config and its recipes together',
    zh: '两处请使用同一镜像；`sweepgate bump` 可同时修改配置及其配方',
  };
  const related = [document.place([key, 'image']), ...others.map((field) => recipe.place(...field))];
  yield finding('recipe/image', recipe.place(...first), message, { hint, related });
}
