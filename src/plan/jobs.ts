import { digestOf } from '../core/digest.ts';
import { orThrow, UsageError } from '../core/failures.ts';
import { suggestionTail } from '../core/suggest.ts';
import { shortened } from '../core/wording.ts';
import { topologyName } from '../matrix/fields.ts';
import { nodeCount } from '../matrix/node-count.ts';
import { fillsRoles } from '../matrix/recipes/fill.ts';
import { fingerprintOf, prefetchRecipes, recipeOf } from '../matrix/recipes/point-recipe.ts';
import {
  isAgentic,
  isMultiNode,
  lowestConcurrency,
  measuredConcurrencies,
  scenarioName,
  withRowFields,
  type SourcedRow,
} from '../matrix/row.ts';
import { referenceOf } from '../matrix/traits.ts';
import { trim } from '../matrix/trim.ts';
import { variantName } from '../matrix/variants.ts';
import { roleGpus, workerGpus } from '../project/configs/entries.ts';
import type { Project } from '../project/project.ts';
import type { Recipe } from '../project/recipes/recipe.ts';
import { countIn, resourcesOf, timeLimitOf } from '../project/recipes/resources.ts';
import type { Runners } from '../project/runners/runners.ts';
import type { SweepRows } from './entry-rows.ts';
import type { Job, Plan, Policy } from './plan.schema.ts';

export const ASSUMED_GPUS_PER_NODE = 8;
const LONGEST_KEY_IN_ID = 60;

/** The rows as they run: throughput trimmed and fingerprinted, then the overrides, which change no fingerprint. */
export function finalRows({ throughput, evals }: SweepRows, policy: Policy, project: Project): SourcedRow[] {
  const benchmarks = (policy.trim ? trim(throughput) : throughput).map((sourced) =>
    withRowFields(sourced, { 'recipe-fingerprint': fingerprintOf(sourced, project) }),
  );
  const suite = {
    ...(policy.evalFramework === undefined ? {} : { 'eval-framework': policy.evalFramework }),
    ...(policy.evalSuite === undefined ? {} : { 'eval-suite': policy.evalSuite }),
  };
  return [...benchmarks, ...evals.map((sourced) => withRowFields(sourced, suite))].map((sourced) => {
    const { row } = sourced;
    const duration = policy.agenticSeconds;
    return isAgentic(row) && duration ? { ...sourced, row: { ...row, duration } } : sourced;
  });
}

const plannedRecipe = ({ origin: { document, selector, shared }, digest }: Recipe): Job['recipe'] => ({
  file: document.file,
  selector,
  shared: shared?.map((block) => block.document.file),
  digest,
});

export function jobName(sourced: SourcedRow): string {
  const { row, config } = sourced;
  const variant = variantName(sourced);
  const series = `${config.key} ${scenarioName(row)} ${topologyName(row)}`;
  const whole = variant === undefined ? series : `${shortened(series, 100)} ${variant}`;
  const name = shortened(`${whole} c${measuredConcurrencies(row).join(',')}`, variant === undefined ? 160 : 220);
  return row['eval-only'] ? `${name} eval` : name;
}

/** A multi-node job, a recipe and an `exclusive` cluster each take whole nodes, whatever the workers use of them. */
function gpusOfWholeNode({ row }: SourcedRow, recipe: Recipe | undefined, runners: Runners): number {
  const reached = runners.clusterFacts(row.runner);
  if (!isMultiNode(row) && !recipe && !reached.some(({ slurm }) => slurm?.exclusive)) return 0;
  const stated = reached.flatMap((facts) => facts['gpus-per-node'] ?? []);
  const sizes = stated.length > 0 ? stated : runners.nodeSizes(row.runner);
  return Math.max(countIn(recipe?.get('resources', 'gpus_per_node')) ?? 0, ...sizes);
}

function jobOf(sourced: SourcedRow, project: Project): Job {
  const { row, config } = sourced;
  const runners = orThrow(project.runners);
  const isEval = row['eval-only'] === true;
  const recipe = recipeOf(sourced, project);
  const counted = isMultiNode(row) ? roleGpus(row.prefill) + roleGpus(row.decode) : workerGpus(row);
  const gpus = (recipe && !fillsRoles(recipe, row) ? resourcesOf(recipe).gpus : undefined) ?? counted;
  const nodes = nodeCount(sourced, project).value;
  const held = (nodes ?? 0) * gpusOfWholeNode(sourced, recipe, runners);
  const timeLimit = recipe && timeLimitOf(recipe);

  const conc = measuredConcurrencies(row);
  const safeKey = config.key.replace(/[^\w.-]+/g, '-').replace(/^[_.-]+/, '');
  const key = safeKey.slice(0, LONGEST_KEY_IN_ID) || 'config';

  const assumed: Job['assumed'] = [];
  if (nodes === undefined) assumed.push('nodes');
  if (timeLimit === undefined) assumed.push('time-limit');
  const hash = digestOf([config.key, row, recipe?.digest ?? null]).slice(0, 10);
  return {
    id: [key, isEval && 'eval', `c${conc[0]}`, hash].filter(Boolean).join('-'),
    name: jobName(sourced),
    kind: isEval ? 'eval' : 'benchmark',
    config: config.key,
    row,
    variant: variantName(sourced),
    reference: referenceOf(config),
    thresholds: config.config.thresholds,
    latencyTarget: config.config['latency-target'],
    runsOn: [...new Set([...project.settings.jobs['runner-labels'], row.runner])],
    clusters: runners.clustersOf(row.runner),
    nodes: nodes ?? Math.max(1, Math.ceil(gpus / ASSUMED_GPUS_PER_NODE)),
    gpus,
    heldGpus: held > gpus ? held : undefined,
    timeLimitMinutes: timeLimit ?? project.settings.jobs['time-limit-minutes'],
    recipe: recipe && plannedRecipe(recipe),
    files: config.config.files,
    patches: config.config.patches,
    assumed,
  };
}

/** One job a row. No id is the start of another, so result files can be told apart by their prefix. */
export function jobsOf(rows: SourcedRow[], project: Project): Job[] {
  prefetchRecipes(rows, project);
  const taken = new Set<string>();
  return rows.map((sourced) => {
    const job = jobOf(sourced, project);
    while (taken.has(job.id)) job.id = job.id.slice(0, -10) + digestOf(job.id).slice(0, 10);
    taken.add(job.id);
    return job;
  });
}

/** The benchmark job with the lowest concurrency among those on the fewest nodes. */
export function canaryOf(jobs: Job[]): Job | undefined {
  const order = (a: Job, b: Job): number => a.nodes - b.nodes || lowestConcurrency(a.row) - lowestConcurrency(b.row);
  return jobs.filter(({ kind }) => kind === 'benchmark').sort(order)[0];
}

export const canaryIdOf = (jobs: Job[], policy: Policy): string | null =>
  (policy.canary ? canaryOf(jobs)?.id : undefined) ?? null;

export function jobWithId({ jobs }: Plan, id: string): Job {
  const job = jobs.find((planned) => planned.id === id);
  if (job) return job;
  const ids = jobs.map((planned) => planned.id);
  throw new UsageError(`the plan has no job \`${id}\`${suggestionTail(id, ids)}`);
}
