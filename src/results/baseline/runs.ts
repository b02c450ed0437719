import { InputError } from '../../core/failures.ts';
import { ROW_ARTIFACTS, WORKFLOW_FILES } from '../../core/names.ts';
import type { Plan } from '../../plan/plan.schema.ts';
import { artifactFile, runLink, type Artifact, type GitHub } from '../../ports/github.ts';
import type { JobResult } from '../collection.ts';
import { inOrder, joined, readPoints, type Baseline, type BaselineRows } from './baseline.ts';
import { matchPoints, type MatchedPoint } from './compare.ts';
import { referenceIn, REUSED_ARTIFACT } from './frozen.ts';

/** Each costs two to five requests of the token's 1,000 an hour. */
const MOST_RUNS_READ = 30;
const MOST_LISTED = 500;
const LONGEST_RUN_MS = 35 * 24 * 3600_000;

/** Undefined when the run has no results, or none that have not expired. */
async function rowsOfRun(github: GitHub, { settings }: Plan, id: number): Promise<BaselineRows | undefined> {
  const parts: BaselineRows[] = [];
  for (const { name, file } of ROW_ARTIFACTS) {
    const artifact = (await github.artifacts.list(id, name)).find(({ expired }) => !expired);
    if (!artifact) continue;
    const bytes = await artifactFile(github, artifact, file);
    const origin = { date: new Date(artifact.createdAt).toISOString(), runUrl: runLink(github, id) };
    parts.push(readPoints({ name: `run:${id}/${file}`, read: () => bytes }, origin, settings));
  }
  return parts.length > 0 ? joined(parts) : undefined;
}

export async function namedRuns(github: GitHub, plan: Plan, runs: string[]): Promise<Baseline> {
  const parts: BaselineRows[] = [];
  for (const id of runs) {
    const rows = await rowsOfRun(github, plan, Number(id));
    if (!rows) throw new InputError(`run ${id} of ${github.repo} has no results, or they have expired`);
    parts.push(rows);
  }
  return { reference: `run:${runs.join(',')}`, ...inOrder(parts) };
}

/** Targeted runs and forks' sweeps also run on the default branch, so only pushes and its schedule count. Newest first. */
async function mergedArtifacts(github: GitHub, { settings }: Plan, exceptRun: string | undefined): Promise<Artifact[]> {
  const lists = [];
  for (const name of [...ROW_ARTIFACTS.map((kind) => kind.name), REUSED_ARTIFACT])
    lists.push(await github.artifacts.named(name, MOST_LISTED));
  const live = lists.flat().filter(({ expired, run }) => !expired && String(run?.id) !== exceptRun);
  if (live.length === 0) return [];
  const branch = await github.branches.defaultName();
  const createdSince = Math.min(...live.map(({ createdAt }) => createdAt)) - LONGEST_RUN_MS;
  const runs = await github.runs.list({ event: 'push', branch, createdSince });
  if (settings.schedule.configs.length > 0)
    runs.push(...(await github.runs.list({ workflow: WORKFLOW_FILES.sweep, event: 'schedule', createdSince })));
  const runIds = new Set(runs.map(({ id }) => id));
  return live.filter(({ run }) => run && runIds.has(run.id)).sort((a, b) => b.createdAt - a.createdAt);
}

/** A merge sweeps only what it changed, so each point of the baseline comes from the newest run that has it. */
export async function newestRuns(
  github: GitHub,
  plan: Plan,
  jobs: JobResult[],
  exceptRun?: string,
): Promise<Baseline | undefined> {
  const seen = new Set<number>();
  const read: { id: number; rows: BaselineRows }[] = [];
  let points: MatchedPoint[] = [];
  for (const artifact of await mergedArtifacts(github, plan, exceptRun)) {
    const reused = artifact.name === REUSED_ARTIFACT ? await referenceIn(github, artifact) : undefined;
    const id = reused === undefined ? artifact.run?.id : Number(reused.slice('run:'.length));
    if (!id || seen.has(id)) continue;
    seen.add(id);
    const rows = await rowsOfRun(github, plan, id);
    if (rows) read.push({ id, rows });
    points = matchPoints(jobs, inOrder(read.map((run) => run.rows)), plan.settings);
    if (seen.size >= MOST_RUNS_READ || points.every(({ unmatched }) => unmatched !== 'absent')) break;
  }
  const used = new Set(points.map(({ rows }) => rows[0]?.rank));
  // An ambiguous point uses no row, and would pass as absent if its run were dropped.
  const isAmbiguous = points.some(({ unmatched }) => unmatched === 'ambiguous');
  const kept = read.filter((_, rank) => isAmbiguous || used.has(rank));
  if (kept.length === 0) return undefined;
  return { reference: `run:${kept.map(({ id }) => id).join(',')}`, ...inOrder(kept.map(({ rows }) => rows)) };
}
