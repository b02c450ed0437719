import { linkTarget, pullRequestLink } from '../changelog/links.ts';
import { toJson } from '../document/json.ts';
import { groupBy, type ValueMap } from '../document/values.ts';
import { isAgentic } from '../matrix/row.ts';
import type { Job, Plan } from '../plan/plan.schema.ts';
import type { JobResult } from './collection.ts';
import { EVAL_META_FILE } from './rows/eval.ts';
import { identityOf } from './rows/identity.ts';

/** Files by name. InferenceX's viewer fixes the names of both. */
export interface Artifact {
  name: string;
  files: Record<string, string | Uint8Array>;
}

export const ROW_ARTIFACTS = {
  benchmark: { name: 'results_bmk', file: 'agg_bmk.json' },
  eval: { name: 'eval_results_all', file: 'agg_eval_all.json' },
} as const;
const METADATA = 'changelog-metadata';
const STATS = 'run-stats';
export const SWEEP_ARTIFACTS = [ROW_ARTIFACTS.benchmark.name, ROW_ARTIFACTS.eval.name, METADATA, STATS];

export function rowsOf(jobs: JobResult[], kind: Job['kind']): ValueMap[] {
  const measurements = jobs.filter(({ job }) => job.kind === kind).flatMap((result) => result.measurements);
  return measurements.flatMap(({ row }) => (row ? [row] : []));
}

/** The viewer's ingest reads an eval from lm-eval's own files and the identity beside them. */
function evalFiles({ job, files, measurements }: JobResult): Artifact['files'] {
  const scored = measurements.filter(({ row }) => row);
  const kept = files.filter(({ name }) => name === EVAL_META_FILE || scored.some(({ file }) => file === name));
  const copies = kept.flatMap((file): [string, Uint8Array][] => {
    const bytes = file.read();
    return bytes ? [[file.name, bytes]] : [];
  });
  const conc = Math.max(...scored.map((measurement) => measurement.conc));
  return { [EVAL_META_FILE]: toJson(identityOf(job.row, conc)), ...Object.fromEntries(copies) };
}

/** Undefined for a job without rows. */
export function jobArtifact(result: JobResult): Artifact | undefined {
  const { id, kind, row } = result.job;
  const rows = rowsOf([result], kind);
  if (rows.length === 0) return undefined;
  const files = { [`agg_${id}.json`]: toJson(rows) };
  if (kind === 'eval') return { name: `eval_${id}`, files: { ...files, ...evalFiles(result) } };
  return { name: `bmk_${isAgentic(row) ? 'agentic_' : ''}${id}`, files };
}

/** Undefined for a targeted run, which has no entries. */
export function changelogArtifact(plan: Plan, server?: string): Artifact | undefined {
  if (plan.entries.length === 0) return undefined;
  const home = { repo: plan.repo, server };
  const link = plan.repo !== undefined && plan.pullRequest !== undefined && pullRequestLink(home, plan.pullRequest);
  const entries = plan.entries.map((entry) =>
    link && linkTarget(entry['pr-link'], home) === 'placeholder' ? { ...entry, 'pr-link': link } : entry,
  );
  const metadata = { base_ref: plan.base, head_ref: plan.head, entries };
  return { name: METADATA, files: { 'changelog_metadata.json': toJson(metadata) } };
}

/** The figures measure a cluster's reliability, so jobs that never ran, or were stopped, don't count. */
function statsArtifact(jobs: JobResult[]): Artifact | undefined {
  const ended = jobs.filter(({ outcome, verdict }) => outcome && (verdict === 'passed' || verdict === 'failed'));
  if (ended.length === 0) return undefined;
  const clusterOf = ({ job, outcome }: JobResult): string =>
    outcome?.cluster ?? (job.clusters.length === 1 ? job.clusters[0] : undefined) ?? job.row.runner;
  const stats = [...groupBy(ended, clusterOf)].map(([cluster, group]) => [
    cluster,
    { n_success: group.filter(({ verdict }) => verdict === 'passed').length, total: group.length },
  ]);
  return { name: STATS, files: { 'run_stats.json': toJson(Object.fromEntries(stats)) } };
}

/** None is empty: the viewer would take an empty `results_bmk` for all that there is. */
export function sweepArtifacts(plan: Plan, jobs: JobResult[], server?: string): Artifact[] {
  const rowArtifacts = (['benchmark', 'eval'] as const).flatMap((kind) => {
    const [rows, { name, file }] = [rowsOf(jobs, kind), ROW_ARTIFACTS[kind]];
    return rows.length === 0 ? [] : { name, files: { [file]: toJson(rows) } };
  });
  return [...rowArtifacts, changelogArtifact(plan, server), statsArtifact(jobs)].filter((artifact) => !!artifact);
}
