import { finding, type Diagnostic } from '../../core/diagnostic.ts';
import { suggestion } from '../../core/suggest.ts';
import type { Project } from '../../project/project.ts';
import { clusterLabel } from '../../project/runners/runners.ts';
import type { ConfigSubject } from './rule.ts';

/** Runners can carry labels that runners.yaml does not list, so a label that the base already uses is accepted. */
function usedBy({ masters }: Project, label: string): boolean {
  return masters.keysMentioning(label).some((key) => masters.quickText(key, 'runner') === label);
}

export function checkLabel({ key, document, config, project, base }: ConfigSubject<'runner'>): Diagnostic[] {
  const { runner } = config;
  const { value: runners } = project.runners;
  if (!runners || runners.names(runner) || usedBy(base, runner)) return [];
  const message = {
    en: `no runner has the label \`${runner}\`, so these jobs would wait in the queue until GitHub drops them`,
    zh: `没有 runner 带有 \`${runner}\` 标签，这些任务会一直排队，直到被 GitHub 丢弃`,
  };
  const hint = suggestion(runners.names(clusterLabel(runner)) ? clusterLabel(runner) : runner, runners.labels) ?? {
    en: `declare it under \`labels\` in ${project.runnersFile}`,
    zh: `请在 ${project.runnersFile} 的 \`labels\` 下声明它`,
  };
  return [finding('runner/unknown', document.place([key, 'runner']), message, { hint })];
}
