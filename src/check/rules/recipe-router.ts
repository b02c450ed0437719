import { finding, type Diagnostic } from '../../core/diagnostic.ts';
import type { RecipeSubject } from './rule.ts';

const DYNAMO_PINS = [
  'dynamo.version',
  'dynamo.hash',
  'dynamo.wheel',
  'dynamo.source.rev',
  'identity.frameworks.dynamo',
];

const bare = (version: string): string => version.toLowerCase().replace(/^v/, '');
const isCommit = (version: string): boolean => /^[\da-f]{7,40}$/i.test(version);

export function* checkRecipeRouter({ key, config, document, located, recipe }: RecipeSubject): Generator<Diagnostic> {
  const router = located.entry.router ?? config.router;
  if (router?.name !== 'dynamo-router') return;
  const named = bare(router.version);
  const pins = DYNAMO_PINS.map((pin) => pin.split('.')).flatMap((field) => {
    const text = recipe.text(...field);
    return text && isCommit(text) === isCommit(router.version) ? { field, text } : [];
  });
  const matches = (pin: string): boolean =>
    isCommit(pin) ? pin.startsWith(named) || named.startsWith(pin) : pin === named;
  if (!pins[0] || pins.some(({ text }) => matches(bare(text)))) return;
  const message = {
    en: `the router is given as \`${router.version}\`, but the recipe installs Dynamo \`${pins[0].text}\`; results would name a version that did not run`,
    zh: `路由器版本写的是 \`${router.version}\`，而配方安装的是 Dynamo \`${pins[0].text}\`；结果会标成并未实际运行的版本`,
  };
  const hint = {
    en: 'set `router.version` to the version that the recipe pins',
    zh: '请把 `router.version` 改为配方固定的版本',
  };
  const place = document.place([...(located.entry.router ? located.path : [key]), 'router', 'version']);
  yield finding('recipe/router', place, message, { hint, related: pins.map(({ field }) => recipe.place(...field)) });
}
