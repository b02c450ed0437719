import type { Bilingual, Diagnostic } from '../../core/diagnostic.ts';
import type { BuiltInRule } from '../../core/rules.ts';
import { suggestion } from '../../core/suggest.ts';
import type { RecipeFile } from './recipe-file.ts';

/** `file` is undefined for a path that leaves the project. */
export function noFile(file: string | undefined, kind: { isShared?: boolean; mayBeElsewhere: boolean }): Bilingual {
  if (file === undefined) return { en: 'this recipe path leads out of the project', zh: '此配方路径指向项目之外' };
  if (kind.isShared) {
    return {
      en: `${file}, the shared block under this fragment, does not exist, so the job would fail at launch`,
      zh: `此配方片段所依赖的共享块 ${file} 不存在，任务启动时就会失败`,
    };
  }
  if (!kind.mayBeElsewhere)
    return { en: `${file} does not exist, so the job would fail at launch`, zh: `${file} 不存在，任务启动时就会失败` };
  return {
    en: `${file} is not in this repository, so it was not checked; the job fails unless the launcher finds it elsewhere`,
    zh: `本仓库中没有 ${file}，因此未作检查；除非启动器能在别处找到它，否则任务会失败`,
  };
}

/** Why a selector, or the lack of one, does not lead to one variant of a file. */
export function noVariant(
  recipe: RecipeFile,
  selector: string | undefined,
): Pick<Diagnostic, 'message' | 'hint'> & { rule: BuiltInRule } {
  const { document, selectors } = recipe;
  const count = recipe.expand(selector).length;
  if (selector === undefined || count > 1) {
    const message = {
      en: `this reference stands for ${count} variants of ${document.file}, but a job runs exactly one`,
      zh: `此引用对应 ${document.file} 中的 ${count} 个变体，而一个任务只能运行一个`,
    };
    const example = recipe.expand(selector)[0] ?? 'base';
    const hint = { en: `name one, as in \`:${example}\``, zh: `请指定其中一个，如 \`:${example}\`` };
    return { rule: 'recipe/variant', message, hint };
  }
  const message = {
    en: `${document.file} has no variant \`${selector}\`, so the job would fail at launch`,
    zh: `${document.file} 中没有变体 \`${selector}\`，任务启动时就会失败`,
  };
  const notABundle = { en: 'the file is not a bundle; drop the selector', zh: '该文件不含变体；请去掉选择器' };
  return { rule: 'recipe/missing', message, hint: selectors.length > 0 ? suggestion(selector, selectors) : notABundle };
}
