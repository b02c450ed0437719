import { GATE_ARTIFACT_PREFIX } from '../core/names.ts';
import { ownValue } from '../core/values.ts';
import { partToRun } from '../plan/carried.ts';
import type { Job, Plan } from '../plan/plan.schema.ts';
import { clusterLabel, Runners } from '../project/runners/runners.ts';
import { driverOf } from './drivers/table.ts';
import { targetOn, type PlanJobs } from './launch/target.ts';

/** What must happen for one cluster before a plan's jobs start. */
export interface Control {
  cluster: string;
  /** `telemetry` can be read from anywhere, `sinfo` only on the control runner, and `none` needs no gate. */
  capacity: 'telemetry' | 'sinfo' | 'none';
  /** Whether there are images to import or to look for, which happens on the control runner. */
  stage: boolean;
  /** The control runner's labels. */
  runsOn: string[];
}

export const jobsOn = ({ jobs }: PlanJobs, cluster: string): Job[] =>
  jobs.filter(({ clusters }) => clusters.includes(cluster));

/** One item for every cluster that the jobs' labels reach. */
export function controlsOf(sweep: PlanJobs): Control[] {
  const { settings } = sweep;
  return [...new Set(sweep.jobs.flatMap(({ clusters }) => clusters))].map((cluster) => {
    const own = ownValue(settings.clusters, cluster);
    const submits = jobsOn(sweep, cluster).some((job) => driverOf(targetOn(sweep, job, cluster)).usesSlurm);
    const squash = new Runners(sweep.runners).facts(clusterLabel(cluster)).slurm?.squash;
    return {
      cluster,
      capacity: own?.capacity ?? (submits ? 'sinfo' : 'none'),
      stage: squash !== undefined && squash.import !== 'unchecked',
      runsOn: [...new Set([...settings.jobs['runner-labels'], own?.['control-runner'] ?? clusterLabel(cluster)])],
    };
  });
}

/** The clusters whose capacity a workflow checks, each with the name of the artifact that gets the verdict. */
export const gatesOf = (plan: Plan): (Control & { artifact: string })[] =>
  controlsOf(partToRun(plan))
    .filter(({ capacity }) => capacity !== 'none')
    .map((control, index) => ({ ...control, artifact: GATE_ARTIFACT_PREFIX + (index + 1) }));
