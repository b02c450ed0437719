import { finding, type Diagnostic } from '../../core/diagnostic.ts';
import { suggestion } from '../../core/suggest.ts';
import { ownValue } from '../../core/values.ts';
import { expand } from '../../matrix/expand.ts';
import { tooWide } from '../../matrix/hardware.ts';
import { entriesOf, isSingleNode, workerGpus } from '../../project/configs/entries.ts';
import type { NamedConfig } from '../../project/configs/masters.ts';
import type { Project } from '../../project/project.ts';
import { clusterLabel, type Runners } from '../../project/runners/runners.ts';
import { childOf } from '../../yaml/nodes.ts';

/** Runners can carry labels that runners.yaml does not list, so one that has worked before is taken on trust. */
function usedBy({ masters }: Project, label: string): boolean {
  return masters.keysMentioning(label).some((key) => {
    const runner = childOf(masters.node(key), 'runner');
    return runner?.kind === 'scalar' && runner.text === label;
  });
}

function* checkFit(named: NamedConfig, runners: Runners): Generator<Diagnostic> {
  const { runner } = named.config;
  const own = runners.facts(runner)['gpus-per-node'];
  const reached = runners.clustersOf(runner).flatMap((id) => runners.facts(clusterLabel(id))['gpus-per-node'] ?? []);
  // The job may land on any cluster that the label reaches. Of a mere family, only the largest node is a sure bound.
  const perNode = own ?? (reached.length > 0 ? Math.min(...reached) : Math.max(0, ...runners.nodeSizes(runner)));
  for (const site of entriesOf(named.key, named.config)) {
    const gpus = isSingleNode(site.entry) ? workerGpus(site.entry) : 0;
    if (perNode > 0 && gpus > perNode) yield tooWide(named, site, gpus, perNode);
  }
}

function* checkRequirements(
  { key, config, document }: NamedConfig,
  runners: Runners,
  project: Project,
): Generator<Diagnostic> {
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

export function checkLabel(
  { key, document }: Pick<NamedConfig, 'key' | 'document'>,
  runner: string,
  project: Project,
  base: Project,
): Diagnostic[] {
  const { value: runners } = project.runners;
  if (!runners || runners.names(runner) || usedBy(base, runner)) return [];
  const message = {
    en: `no runner has the label \`${runner}\`, so these jobs would wait in the queue until GitHub drops them`,
    zh: `没有运行器带有 \`${runner}\` 标签，这些任务会一直排队，直到被 GitHub 丢弃`,
  };
  const hint = suggestion(runners.names(clusterLabel(runner)) ? clusterLabel(runner) : runner, runners.labels) ?? {
    en: `declare it under \`labels\` in ${project.runnersFile}`,
    zh: `请在 ${project.runnersFile} 的 \`labels\` 下声明它`,
  };
  return [finding('runner/unknown', document.place([key, 'runner']), message, { hint })];
}

export function* checkRunner(named: NamedConfig, project: Project, base: Project): Generator<Diagnostic> {
  const { value: runners } = project.runners;
  const unknown = checkLabel(named, named.config.runner, project, base);
  yield* unknown;
  if (!runners || unknown.length > 0) return;
  // Expansion also finds unusable recipes, which their own rules report.
  yield* (expand(project, named).error ?? []).filter(
    ({ rule }) => rule === 'runner/hardware' || rule === 'config/schema',
  );
  yield* checkFit(named, runners);
  yield* checkRequirements(named, runners, project);
}
