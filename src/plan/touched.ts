import type { Project } from '../config/project.ts';
import { referencesIn } from '../config/recipes.ts';
import { clusterLabel } from '../config/runners.ts';
import { childOf, sameNodes } from '../document/nodes.ts';
import { canonical } from '../document/values.ts';
import type { Change } from './change.ts';

function runnerFacts({ runners: { value: runners } }: Project, label: string): string {
  if (!runners) return '';
  const labels = [label, ...runners.clustersOf(label).map(clusterLabel)];
  return canonical([
    Boolean(runners.names(label)),
    runners.nodeSizes(label),
    labels.map((each) => runners.facts(each)),
  ]);
}

/** The configs whose text, recipes or runner facts differ between the revisions: the head's in order, then those that are gone. */
export function touchedKeys({ base, head }: Change): string[] {
  const sameRunners = base.tree.stamp(base.runnersFile) === head.tree.stamp(head.runnersFile);
  const touched = head.masters.keys.filter((key) => {
    const node = head.masters.node(key);
    if (!sameNodes(node, base.masters.node(key)) || head.masters.repeats(key) !== base.masters.repeats(key))
      return true;
    const runner = childOf(node, 'runner');
    if (!sameRunners && runner?.kind === 'scalar' && runnerFacts(base, runner.text) !== runnerFacts(head, runner.text))
      return true;
    return referencesIn(node).some((reference) => base.recipes.stamp(reference) !== head.recipes.stamp(reference));
  });
  return [...touched, ...base.masters.keys.filter((key) => !head.masters.has(key))];
}
