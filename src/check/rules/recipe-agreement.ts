import { finding, type Diagnostic } from '../../core/diagnostic.ts';
import type { Value } from '../../core/values.ts';
import { concurrencies } from '../../matrix/concurrency.ts';
import { roleGpus, writtenRoles, type LocatedEntry } from '../../project/configs/entries.ts';
import type { NamedConfig } from '../../project/configs/masters.ts';
import { isImageAlias, normalImage, parseImage, RECIPE_IMAGE_FIELDS } from '../../project/image.ts';
import type { Recipe } from '../../project/recipes/recipe.ts';
import { resourcesOf } from '../../project/recipes/resources.ts';

/** An entry of a config, and a recipe that it names. */
export interface Pairing {
  named: NamedConfig;
  site: LocatedEntry;
  recipe: Recipe;
}

function* sameImage({ named: { key, config, document }, recipe }: Pairing): Generator<Diagnostic> {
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

function* sameGpus({ named: { document }, site, recipe }: Pairing): Generator<Diagnostic> {
  const roles = writtenRoles(site.entry);
  const counted = roles.reduce((sum, [, role]) => sum + roleGpus(role), 0);
  const { gpus: used, gpusField } = resourcesOf(recipe);
  if (used === counted) return;
  const [place = document.place(site.path), ...others] = roles
    .filter(([, role]) => role['num-worker'] > 0)
    .map(([name]) => document.place([...site.path, name, 'tp']));
  const related = [recipe.place(...gpusField), ...others];
  if (used === undefined) {
    const message = {
      en: 'the GPU count was not checked, since the recipe does not state its workers',
      zh: '配方未写明 worker 的数量与规格，因此未检查 GPU 数',
    };
    yield finding('recipe/gpus', place, message, { severity: 'notice', related });
    return;
  }
  const factor = Number((Math.max(used, counted) / Math.min(used, counted)).toFixed(2));
  const message = {
    en: `this entry counts ${counted} GPUs, but its recipe uses ${used}; per-GPU figures would be ${factor}× too ${used > counted ? 'high' : 'low'}`,
    zh: `此条目按 ${counted} 张 GPU 计算，而其配方使用 ${used} 张；每 GPU 指标会${used > counted ? `虚高为实际的 ${factor} 倍` : `只有实际的 1/${factor}`}`,
  };
  const hint = {
    en: 'an entry counts `num-worker` × `tp` × `pp` × `pcp-size` for each role, and `tp` includes data parallelism',
    zh: '条目中每个角色按 `num-worker` × `tp` × `pp` × `pcp-size` 计数，`tp` 包含数据并行',
  };
  yield finding('recipe/gpus', place, message, { hint, related });
}

/** From a list, a number, or text such as `4x8`. */
function concurrenciesIn(value: Value): number[] | undefined {
  const parts = [value].flat().flatMap((item) => (typeof item === 'object' ? '' : String(item).split('x')));
  return parts.every((part) => /^\s*\d+\s*$/.test(part)) ? parts.map(Number) : undefined;
}

function* sameConcurrencies({ named: { document }, site, recipe }: Pairing): Generator<Diagnostic> {
  const written = recipe.get('benchmark', 'concurrencies') ?? null;
  if (site.scenario !== 'fixed-seq-len' || written === null) return;
  const asSet = (values: number[]): string => [...new Set(values)].sort((a, b) => a - b).join(', ');
  const [listed, inRecipe] = [asSet(concurrencies(site)), concurrenciesIn(written)];
  if (inRecipe && asSet(inRecipe) === listed) return;
  const place = document.place([...site.path, site.entry['conc-list'] ? 'conc-list' : 'conc-start']);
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

const DYNAMO_PINS = [
  'dynamo.version',
  'dynamo.hash',
  'dynamo.wheel',
  'dynamo.source.rev',
  'identity.frameworks.dynamo',
];

const bare = (version: string): string => version.toLowerCase().replace(/^v/, '');
const isCommit = (version: string): boolean => /^[\da-f]{7,40}$/i.test(version);

function* sameRouter({ named: { key, config, document }, site, recipe }: Pairing): Generator<Diagnostic> {
  const router = site.entry.router ?? config.router;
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
  const place = document.place([...(site.entry.router ? site.path : [key]), 'router', 'version']);
  yield finding('recipe/router', place, message, { hint, related: pins.map(({ field }) => recipe.place(...field)) });
}

/** Where a config and its recipe, which state some facts twice, disagree. */
export function checkAgreement(pairing: Pairing): Diagnostic[] {
  return [sameImage, sameGpus, sameConcurrencies, sameRouter].flatMap((rule) => [...rule(pairing)]);
}
