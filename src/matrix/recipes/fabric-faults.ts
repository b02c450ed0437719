import { finding, type Diagnostic, type Place } from '../../core/diagnostic.ts';
import type { Value } from '../../core/values.ts';
import type { Recipe } from '../../project/recipes/recipe.ts';
import type { Cluster } from '../../project/runners/cluster.schema.ts';
import { FABRIC_PREFIX, fabricOf, fabricText, fabricUses } from '../../project/runners/fabric.ts';
import { clusterLabel, type Runners } from '../../project/runners/runners.ts';

/** The `@fabric` values in `value` that some cluster lacks. `placeOf` takes a path in `value`. */
export function fabricFaults(
  value: Value | undefined,
  clusters: [id: string, facts: Cluster][],
  placeOf: (path: string[]) => Place,
): Diagnostic[] {
  return fabricUses(value).flatMap(({ field, path }) =>
    clusters
      .filter(([, facts]) => fabricText(facts, field) === undefined)
      .map(([id, facts]) => {
        const message = {
          en: `\`${id}\` has no \`${field}\` in its fabric, so a job there would fail at launch`,
          zh: `\`${id}\` 的 fabric 中没有 \`${field}\`，任务在该集群上启动时就会失败`,
        };
        const known = Object.keys(fabricOf(facts)).join(', ');
        const hint = {
          en: `the fields are under the cluster's \`slurm.srt-slurm.fabric\` in the runners file${known && `; it has ${known}`}`,
          zh: `这些字段位于 runners.yaml 中该集群的 \`slurm.srt-slurm.fabric\` 下${known && `；现有字段：${known}`}`,
        };
        return finding('runner/fabric', placeOf(path), message, { hint, subject: `${id} ${field}` });
      }),
  );
}

export function recipeFabricFaults(recipe: Recipe, label: string, runners: Runners): Diagnostic[] {
  const files = [recipe, ...(recipe.origin.shared ?? [])];
  if (!files.some(({ document }) => document.source.text.includes(FABRIC_PREFIX))) return [];
  const clusters = runners.clustersOf(label).map((id): [string, Cluster] => [id, runners.facts(clusterLabel(id))]);
  return fabricFaults(recipe.content, clusters, (path) => recipe.place(...path));
}
