import { finding, type Diagnostic } from '../../core/diagnostic.ts';
import { suggestion } from '../../core/suggest.ts';
import { ownValue } from '../../core/values.ts';
import { clusterLabel } from '../../project/runners/runners.ts';
import type { ConfigSubject } from './rule.ts';
import { checkLabel } from './runner-label.ts';

export function* checkRequirements(subject: ConfigSubject): Generator<Diagnostic> {
  const { key, config, document, project } = subject;
  const { value: runners } = project.runners;
  if (!runners || checkLabel(subject).length > 0) return;
  const clusters = runners.clustersOf(config.runner);
  for (const [name, needed] of Object.entries(config.requires ?? {})) {
    const place = document.place([key, 'requires', name]);
    for (const id of clusters.length > 0 ? clusters : [config.runner]) {
      const { provides } = runners.facts(clusterLabel(id));
      const has = ownValue(provides, name);
      if (!provides) {
        const message = {
          en: `\`${name}\` was not checked, since runners.yaml has no \`provides\` for \`${id}\``,
          zh: `runners.yaml 中 \`${id}\` 没有 \`provides\`，因此未检查 \`${name}\``,
        };
        yield finding('runner/requirement', place, message, { severity: 'notice' });
      } else if ((has ?? 0) < needed) {
        const message = {
          en: `this config requires ${needed} \`${name}\`, but \`${id}\` provides ${has ?? 'none'}; its jobs would fail there after taking their nodes`,
          zh: `此配置需要 ${needed} \`${name}\`，而 \`${id}\` 只提供 ${has ?? 0}；任务会在占用节点之后失败`,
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
}
