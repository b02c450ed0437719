import { finding, type Diagnostic } from '../../core/diagnostic.ts';
import type { RecipeSubject } from './rule.ts';

/** Where a recipe says which Dynamo to install. A source, a hash or a wheel overrides `version`. */
const INSTALLED = ['dynamo.source.rev', 'dynamo.source.wheel', 'dynamo.hash', 'dynamo.wheel', 'dynamo.version'];
const NOTED = 'identity.frameworks.dynamo';

const bare = (version: string): string => version.toLowerCase().replace(/^v/, '');
const isCommit = (version: string): boolean => /^[\da-f]{7,40}$/i.test(version);

export function* checkRecipeRouter({ key, config, document, located, recipe }: RecipeSubject): Generator<Diagnostic> {
  const router = located.entry.router ?? config.router;
  if (router?.name !== 'dynamo-router') return;
  const named = bare(router.version);
  const matches = (pin: string): boolean =>
    isCommit(pin) ? pin.startsWith(named) || named.startsWith(pin) : pin === named;
  const pins = [...INSTALLED, NOTED].flatMap((name) => {
    const text = recipe.text(...name.split('.'));
    return text && isCommit(text) === isCommit(router.version) ? { name, text, agrees: matches(bare(text)) } : [];
  });
  const installed = INSTALLED.find(
    (name) => recipe.get('dynamo', 'install') !== false && recipe.text(...name.split('.')),
  );
  const noneAgrees = pins.every(({ agrees }) => !agrees);
  const wrong = pins.find(({ name, agrees }) => !agrees && (noneAgrees || name === installed || name === NOTED));
  if (!wrong) return;
  const does = wrong.name === NOTED ? { en: 'records', zh: '记录' } : { en: 'installs', zh: '安装' };
  const isRightOneInstalled = pins.some(({ name, agrees }) => agrees && name === installed);
  const effect = isRightOneInstalled
    ? { en: 'that record is not what the recipe installs', zh: '该记录与配方实际安装的版本不符' }
    : { en: 'results would name a version that did not run', zh: '结果会标成并未实际运行的版本' };
  const message = {
    en: `the router is given as \`${router.version}\`, but the recipe ${does.en} Dynamo \`${wrong.text}\`; ${effect.en}`,
    zh: `router 版本写的是 \`${router.version}\`，而配方${does.zh}的是 Dynamo \`${wrong.text}\`；${effect.zh}`,
  };
  const hint = {
    en: `make \`router.version\` and the recipe's \`${wrong.name}\` the same`,
    zh: `请让 \`router.version\` 与配方的 \`${wrong.name}\` 保持一致`,
  };
  const place = document.place([...(located.entry.router ? located.path : [key]), 'router', 'version']);
  const related = [...new Set([wrong, ...pins])].map(({ name }) => recipe.place(...name.split('.')));
  yield finding('recipe/router', place, message, {
    hint,
    related,
    severity: isRightOneInstalled ? 'warning' : 'error',
  });
}
