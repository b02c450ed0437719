import { sum } from 'd3-array';
import { historyFaults, type AddedEntry } from '../changelog/change.ts';
import type { LinkRepository } from '../changelog/links.ts';
import { cached } from '../core/collections.ts';
import { FindingsError, InputError, orThrow, type Result } from '../core/failures.ts';
import { formatNumber } from '../core/wording.ts';
import { evalOnly, withoutEvals } from '../matrix/evals.ts';
import { fragmentRowFaults } from '../matrix/recipes/faults.ts';
import type { SourcedRow } from '../matrix/row.ts';
import type { Project } from '../project/project.ts';
import { appendedRows } from './append-only.ts';
import { changelogChange, type Change } from './change.ts';
import { costOf } from './cost.ts';
import { entryRows, type SweepRows } from './entry-rows.ts';
import { canaryIdOf, finalRows, jobsOf } from './jobs.ts';
import type { Job, Plan, Policy } from './plan.schema.ts';
import { retirementFaults, sweepRefusals } from './refusals.ts';
import { repeatedJobs } from './repeats.ts';
import { shardsOf } from './shards.ts';
import { PLAN_VERSION } from './version.ts';

/** Eight times the whole of InferenceX. */
const MOST_JOBS = 20_000;

type PlanOrigin = Pick<Plan, 'base' | 'head' | 'entries'>;

function assemble(rows: SweepRows, project: Project, policy: Policy, origin: PlanOrigin): Plan {
  const repeats = new Map(
    rows.throughput.map(({ config: { key, config } }) => [key, Math.max(config.repeats ?? 1, policy.repeats ?? 1)]),
  );
  const count = sum(rows.throughput, ({ config }) => repeats.get(config.key)) + rows.evals.length;
  if (count > MOST_JOBS) {
    const most = formatNumber(MOST_JOBS);
    throw new InputError(`the plan has ${formatNumber(count)} jobs, above the limit of ${most}; name fewer configs`);
  }
  const known = new Map<boolean, Job[]>();
  const jobsUnder = (trim: boolean): Job[] =>
    cached(known, trim, () =>
      repeatedJobs(
        jobsOf(finalRows(rows, { ...policy, trim }, project), project),
        ({ config }) => repeats.get(config) ?? 1,
      ),
    );
  const jobs = jobsUnder(policy.trim);
  const { settings } = project;
  const plan: Omit<Plan, 'shards'> = {
    version: PLAN_VERSION,
    ...origin,
    root: project.root,
    policy,
    jobs,
    canary: canaryIdOf(jobs, policy),
    cost: costOf(jobs, settings, origin.base === null ? undefined : jobsUnder),
    // A fault in the runners file stops only a plan that has jobs.
    runners: project.runners.value?.file ?? { labels: {} },
    settings,
  };
  return { ...plan, shards: shardsOf(plan) };
}

/** The plan for entries that passed their schema. */
export function planEntries(entries: AddedEntry[], change: Change, policy: Policy): Result<Plan> {
  const retirements = entries.flatMap((added) => retirementFaults(added, change, policy));
  if (retirements.length > 0) return { error: retirements };
  const rows = entryRows(entries, change.head, policy);
  if (rows.error) return rows;
  const throughput = appendedRows(entries, rows.value.throughput, change, policy);
  if (throughput.error) return throughput;
  const refusals = sweepRefusals({ ...rows.value, throughput: throughput.value }, change.head);
  if (refusals.length > 0) return { error: refusals };
  const origin = { base: change.baseCommit, head: change.headCommit, entries: entries.map(({ entry }) => entry) };
  return { value: assemble({ ...rows.value, throughput: throughput.value }, change.head, policy, origin) };
}

/** The jobs that a change's added entries ask for. It fails only when they can't be worked out, or history was rewritten. */
export function planChange(change: Change, policy: Policy, home: LinkRepository = {}): Plan {
  const changelog = orThrow(changelogChange(change));
  const faults = [...(change.head.missingConfigs() ?? []), ...historyFaults(changelog, home), ...changelog.faults];
  if (faults.length > 0) throw new FindingsError(faults);
  return orThrow(planEntries(changelog.entries, change, policy));
}

/** The plan for the rows of a matrix command. A row that is picked for evals gives a benchmark job and an eval job. */
export function planRows(rows: SourcedRow[], project: Project, policy: Policy, headCommit: string | null): Plan {
  const throughput = rows.filter(({ row }) => !row['eval-only'] && !policy.evalsOnly).map(withoutEvals);
  const origin = { base: null, head: headCommit, entries: [] };
  const evals = evalOnly(rows);
  const faults = fragmentRowFaults([...throughput, ...evals], project);
  if (faults.length > 0) throw new FindingsError(faults);
  return assemble({ throughput, evals }, project, policy, origin);
}
