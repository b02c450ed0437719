import { finding, type Bilingual, type Diagnostic, type Place } from '../../core/diagnostic.ts';
import { suggestion } from '../../core/suggest.ts';
import { ownValue } from '../../core/values.ts';
import type { Project } from '../../project/project.ts';
import { hugePagesOf } from '../../project/recipes/huge-pages.ts';
import { clusterLabel } from '../../project/runners/runners.ts';
import type { ConfigSubject, RecipeSubject } from './rule.ts';
import { checkLabel } from './runner-label.ts';

const HUGE_PAGES = 'hugepages-gib';

interface Requirement {
  name: string;
  needed: number;
  place: Place;
  /** Who requires it, as the subject of a sentence. */
  asker: Bilingual;
  /** Nobody wrote this name, so a cluster that does not list it may still have enough. */
  isImplied?: true;
}

function* unmet(requirement: Requirement, label: string, project: Project): Generator<Diagnostic> {
  const { name, needed, place, asker, isImplied } = requirement;
  const { value: runners } = project.runners;
  const clusters = runners?.clustersOf(label) ?? [];
  for (const id of clusters.length > 0 ? clusters : [label]) {
    const { provides } = runners?.facts(clusterLabel(id)) ?? {};
    const has = ownValue(provides, name);
    if (!provides || (isImplied && has === undefined)) {
      const message = {
        en: `\`${name}\` was not checked, since runners.yaml has no \`provides\` for it on \`${id}\``,
        zh: `runners.yaml 中 \`${id}\` 的 \`provides\` 未写明 \`${name}\`，因此未作检查`,
      };
      yield finding('runner/requirement', place, message, { severity: 'notice' });
    } else if ((has ?? 0) < needed) {
      const message = {
        en: `${asker.en} ${needed} \`${name}\`, but \`${id}\` provides ${has ?? 'none'}; its jobs would fail there after taking their nodes`,
        zh: `${asker.zh} ${needed} \`${name}\`，而 \`${id}\` 只提供 ${has ?? 0}；任务会在占用节点之后失败`,
      };
      const stated = project.document(project.runnersFile)?.value?.place(['clusters', id, 'provides', name]);
      const hint = (has === undefined ? suggestion(name, Object.keys(provides)) : undefined) ?? {
        en: 'choose another cluster, or have its operator provide more',
        zh: '请改用其他集群，或请运维人员增加资源',
      };
      yield finding('runner/requirement', place, message, { hint, related: stated && [stated] });
    }
  }
}

export function* checkRequirements(subject: ConfigSubject): Generator<Diagnostic> {
  const { key, config, document, project } = subject;
  if (project.runners.error || checkLabel(subject).length > 0) return;
  const asker = { en: 'this config requires', zh: '此配置需要' };
  for (const [name, needed] of Object.entries(config.requires ?? {}))
    yield* unmet({ name, needed, asker, place: document.place([key, 'requires', name]) }, config.runner, project);
}

export function* checkHugePages({ config, recipe, project }: RecipeSubject): Generator<Diagnostic> {
  const store = hugePagesOf(recipe);
  if (!store || project.runners.error || store.gib <= (ownValue(config.requires, HUGE_PAGES) ?? 0)) return;
  const asker = {
    en: 'this Mooncake store is on huge pages, and needs at least',
    zh: '此 Mooncake 存储使用大页，至少需要',
  };
  const place = recipe.place(...store.keys);
  yield* unmet({ name: HUGE_PAGES, needed: store.gib, asker, place, isImplied: true }, config.runner, project);
}
