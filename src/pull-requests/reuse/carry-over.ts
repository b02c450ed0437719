import { canonical } from '../../core/digest.ts';
import { awaitResult, ServiceError } from '../../core/failures.ts';
import { withCarried } from '../../plan/carried.ts';
import type { Plan } from '../../plan/plan.schema.ts';
import { whyShortened } from '../../plan/policy.ts';
import type { PassedJob } from '../../results/passed.schema.ts';
import { readPassed } from '../../results/passed.ts';
import type { RunRecord } from '../comment/runs.schema.ts';
import type { GitHubContext } from '../context.ts';
import { canRead } from '../links-only.ts';
import { changesSince } from './gaps.ts';
import { readReport, type RunReport } from './run-report.ts';

/** A plan of which some jobs do not run, with their results. */
export interface CarryOver {
  plan: Plan;
  carried: PassedJob[];
}

/** What decides whether a job passes, and what its rows hold. */
const judgedBy = ({ settings, policy }: Plan): string =>
  canonical([settings.results, settings.baseline.metrics, policy.env ?? null]);

/** Why none of a run's results fit a plan, if that is so. It continues "that run". */
function whyUnfit(context: GitHubContext, { plan: earlier, passed }: RunReport, plan: Plan): string | undefined {
  const { git } = context;
  if (!passed) return 'was made without carry-over';
  if (judgedBy(earlier) !== judgedBy(plan)) return 'judged its results by other settings';
  if (earlier.head === null || !canRead(context, earlier.head)) return 'measured a commit that is gone';
  // A point does not cover a submodule's content, and a tree has no stamp for one.
  const trees = [earlier.head, plan.head ?? ''].map((commit) => git.treeAt(commit));
  const moved = git
    .changedPaths(earlier.head, plan.head ?? '')
    .find((file) => trees.every((tree) => tree.stamp(file) === undefined));
  return moved === undefined ? whyShortened(earlier.policy)?.en : `had another commit of ${moved}`;
}

function carryFrom(context: GitHubContext, runId: number, report: RunReport, plan: Plan): CarryOver | undefined {
  const { git, log } = context;
  const { plan: earlier, passed = new Uint8Array() } = report;
  const unfit = whyUnfit(context, report, plan);
  if (unfit !== undefined) {
    log.notice(`nothing is carried over, since run ${runId} ${unfit}`);
    return undefined;
  }
  const changesOf = changesSince(earlier, git.treeAt(earlier.head ?? ''), plan, git.treeAt(plan.head ?? ''));
  // A job's id covers its config, its row and its recipe.
  const unchanged = new Map(plan.jobs.filter((job) => changesOf(job).length === 0).map((job) => [job.id, job]));
  const carried = readPassed(`the results of run ${runId}`, passed).filter(({ outcome: { id, cluster } }) => {
    const job = unchanged.get(id);
    return job && (cluster === undefined || job.clusters.includes(cluster));
  });
  const measuredIn = new Map(earlier.jobs.map(({ id, carriedFrom }) => [id, carriedFrom]));
  const origins = new Map(carried.map(({ outcome: { id } }) => [id, measuredIn.get(id) ?? runId]));
  return carried.length > 0 ? { plan: withCarried(plan, origins), carried } : undefined;
}

async function findCarryOver(context: GitHubContext, plan: Plan, records: RunRecord[]): Promise<CarryOver | undefined> {
  const last = records.find(({ runId, jobs, state }) => runId < context.run.runId && jobs && state !== 'reused');
  // A sweep's report has what it carried over too. If it left no report, look where it carried from.
  for (const runId of [last?.runId, last?.carriedFrom].filter((id) => id !== undefined)) {
    const { value: report } = await readReport(context.github, plan.pullRequest ?? 0, runId, true);
    if (report) return carryFrom(context, runId, report, plan);
  }
  return undefined;
}

/** Takes the jobs that passed in a pull request's last sweep, and have not changed since, out of those that run. */
export async function carryOver(context: GitHubContext, plan: Plan, records: RunRecord[]): Promise<CarryOver> {
  if (!plan.settings['pull-requests']['carry-over'] || whyShortened(plan.policy)) return { plan, carried: [] };
  const { value, error } = await awaitResult(findCarryOver(context, plan, records));
  // During an outage, fail rather than spend GPU time on results that exist.
  if (error instanceof ServiceError) throw error;
  if (error) context.log.warning(`nothing is carried over: ${error.message}`);
  return value ?? { plan, carried: [] };
}
