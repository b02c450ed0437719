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

  const perNode = runners.usableNodeSize(config.runner) ?? Infinity;
  for (const located of entriesOf(key, config)) {
    const gpus = isSingleNode(located.entry) ? workerGpus(located.entry) : 0;
    if (gpus > perNode) yield tooWide(subject, located, gpus, perNode);
  }
}
