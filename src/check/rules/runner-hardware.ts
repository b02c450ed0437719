import type { Diagnostic } from '../../core/diagnostic.ts';
import { tooWide } from '../../matrix/hardware.ts';
import { entriesOf, isSingleNode, workerGpus } from '../../project/configs/entries.ts';
import type { ExpandedSubject } from './rule.ts';
import { checkLabel } from './runner-label.ts';

export function* checkHardware(subject: ExpandedSubject): Generator<Diagnostic> {
  const { key, config, project } = subject;
  const { value: runners } = project.runners;
  if (!runners || checkLabel(subject).length > 0) return;
  // Expansion also finds unusable recipes, which their own rules report.
  yield* subject.expansionFaults.filter(({ rule }) => rule === 'runner/hardware' || rule === 'config/schema');

  const own = runners.facts(config.runner)['gpus-per-node'];
  const reached = runners.clusterFacts(config.runner).flatMap((facts) => facts['gpus-per-node'] ?? []);
  // The job may run on any cluster that the label reaches. If only its family is known, take the largest node there.
  const perNode = own ?? (reached.length > 0 ? Math.min(...reached) : Math.max(0, ...runners.nodeSizes(config.runner)));
  for (const located of entriesOf(key, config)) {
    const gpus = isSingleNode(located.entry) ? workerGpus(located.entry) : 0;
    if (perNode > 0 && gpus > perNode) yield tooWide(subject, located, gpus, perNode);
  }
}
