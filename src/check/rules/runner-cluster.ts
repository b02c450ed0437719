import { finding, wholeFile, type Diagnostic, type Place } from '../../core/diagnostic.ts';
import { valueAt, type Value } from '../../core/values.ts';
import { fabricFaults } from '../../matrix/recipes/fabric-faults.ts';
import { strayMessage, strayRunners } from '../../project/runners/partitions.ts';
import { clusterLabel, type Runners } from '../../project/runners/runners.ts';
import type { ConfigSubject } from './rule.ts';

/** The clusters that a config's label reaches, with a way to point at their fields in the runners file. */
function clustersOf({
  config,
  project,
}: ConfigSubject): { id: string; runners: Runners; placeOf: (path: string[]) => Place }[] {
  const { value: runners } = project.runners;
  return (runners?.clustersOf(config.runner) ?? []).flatMap((id) => {
    const placeOf = (path: string[]): Place =>
      project.document(project.runnersFile)?.value?.place(['clusters', id, ...path]) ?? wholeFile(project.runnersFile);
    return runners ? { id, runners, placeOf } : [];
  });
}

export const checkPartitions = (subject: ConfigSubject): Diagnostic[] =>
  clustersOf(subject).flatMap(({ id, runners, placeOf }) =>
    strayRunners(runners, id).map((stray) =>
      finding('runner/partition', placeOf(['slurm', 'partitions']), strayMessage(id, stray), { subject: stray[0] }),
    ),
  );

/** `@fabric` values in a cluster's own variables. */
export const checkClusterFabric = (subject: ConfigSubject): Diagnostic[] =>
  clustersOf(subject).flatMap(({ id, runners, placeOf }) => {
    const facts = runners.facts(clusterLabel(id));
    return [['env'], ['slurm', 'srt-slurm', 'env'], ['slurm', 'srt-slurm', 'host-setup', 'env']].flatMap((keys) =>
      fabricFaults(valueAt(facts as Value, ...keys), [[id, facts]], (path) => placeOf([...keys, ...path])),
    );
  });
