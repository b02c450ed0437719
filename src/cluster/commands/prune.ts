import path from 'node:path';
import type { Plan } from '../../plan/plan.schema.ts';
import { containersIn } from '../../project/image.ts';
import { clusterLabel, Runners } from '../../project/runners/runners.ts';
import { launcherOf } from '../../project/launchers.ts';
import { jobsOn } from '../controls.ts';
import { imagesOf } from '../launch/images.ts';
import { homeOf, hostPath, type Assignment } from '../launch/launch.ts';
import { checkClusterIds } from '../launch/target.ts';
import { assign } from '../run/assign.ts';
import type { RunSession } from '../run/session.ts';
import { isPerNode, PLATFORM_NOTE } from '../runtimes/stage-script.ts';
import { runtimeOf } from '../runtimes/table.ts';
import { additionalSettingsOf } from '../../matrix/row.ts';

export interface UnusedImage {
  cluster: string;
  file: string;
  bytes: number;
}

/** The names of the files that a job may start: those that are staged for it, and any that it names by a path. */
function namesUsedBy({ job, target, recipe, host }: Assignment): string[] {
  const { squash, 'srt-slurm': srtSlurm } = target.facts.slurm ?? {};
  const staged = squash
    ? imagesOf(job, target, recipe).map((image) => runtimeOf(target).stagedFile(image, squash, homeOf(host)))
    : [];
  const written = [
    job.row.image,
    ...Object.values({ ...srtSlurm?.containers, ...target.facts.env, ...additionalSettingsOf(job.row) }),
    ...(recipe ? containersIn(recipe).map(({ name }) => name) : []),
  ];
  return [...staged, ...written].map((file) => path.basename(file));
}

/**
 * The images in the clusters' `squash.dir` that none of `plans` uses. Clusters may share a folder under different
 * paths, so a name that any cluster uses is kept on all.
 */
export function prune(
  session: RunSession,
  plans: [Plan, ...Plan[]],
  options: { clusters?: string[]; remove?: boolean },
): UnusedImage[] {
  const { context, ports } = session;
  const [current] = plans;
  checkClusterIds(current, options.clusters);
  const runners = new Runners(current.runners);
  const used = new Set(
    plans.flatMap((plan) =>
      plan.jobs.flatMap((job) =>
        (job.clusters.length > 0 ? job.clusters : [undefined]).flatMap((cluster) =>
          namesUsedBy(assign(session, plan, job, { cluster })),
        ),
      ),
    ),
  );
  const unused = new Map<string, UnusedImage>();
  for (const cluster of options.clusters ?? runners.clusterIds) {
    const squash = runners.facts(clusterLabel(cluster)).slurm?.squash;
    if (!squash) continue;
    const folder = hostPath(squash.dir, homeOf(ports.env));
    if (isPerNode(squash))
      context.log.notice(`each node of ${cluster} has its own ${folder}, and only this machine's is looked at`);
    const frameworks = ['', ...jobsOn(current, cluster).map(({ row }) => row.framework)];
    const extensions = frameworks.map(
      (framework) => runtimeOf(launcherOf(current.settings, cluster, framework)).extension,
    );
    for (const name of ports.workspaces.list(folder).keys()) {
      if (name.includes('/') || used.has(name) || !extensions.includes(path.extname(name))) continue;
      const file = path.join(folder, name);
      unused.set(file, { cluster, file, bytes: ports.workspaces.sizeOf(file) });
    }
  }
  for (const file of options.remove ? unused.keys() : [])
    for (const each of [file, file + PLATFORM_NOTE]) context.files.remove(each);
  return [...unused.values()];
}
