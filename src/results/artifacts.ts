import { linkTarget, pullRequestLink } from '../changelog/links.ts';
import { groupBy } from '../core/collections.ts';
import { toResult } from '../core/failures.ts';
import { toJson } from '../core/json.ts';
import { ARTIFACTS } from '../core/names.ts';
import type { ValueMap } from '../core/values.ts';
import { isAgentic, isMultiNode } from '../matrix/row.ts';
import type { Job, Plan } from '../plan/plan.schema.ts';
import type { Settings } from '../project/settings/settings.schema.ts';
import type { JobResult } from './collection.ts';
import { ranHere } from './collection.ts';
import { measuredPoints } from './points.ts';
import { evalIdentity } from './rows/eval.ts';
import { expectedFile } from './rows/file-names.ts';
import { clusterOf } from './rows/own-facts.ts';
import { objectIn, UnusableFile } from './rows/read.ts';
import { withFields } from './rows/reading.ts';
import { EVAL_META_FILE } from './rows/result-files.ts';

/** InferenceX's viewer requires these exact artifact names and file names. */
export interface ArtifactContent {
  name: string;
  files: Record<string, string | Uint8Array>;
}

function rowsOf(jobs: JobResult[], kind: Job['kind'], settings: Settings): ValueMap[] {
  const ofKind = jobs.filter(({ job }) => job.kind === kind);
  return measuredPoints(ofKind, settings).flatMap(({ row }) => (row ? [row] : []));
}

/**
 * The viewer reads an eval from lm-eval's own files and the identity file beside them. It matches that eval to our
 * row only if the two identities agree, so missing fields are added to a launcher's own identity file.
 */
function evalFiles({ job, files, measurements }: JobResult, settings: Settings): ArtifactContent['files'] {
  const scored = measurements.filter(({ row }) => row);
  const copies = files.flatMap((file): [string, Uint8Array][] => {
    const bytes = scored.some(({ file: name }) => name === file.name) && file.read();
    return bytes ? [[file.name, bytes]] : [];
  });
  const conc = Math.max(...scored.map((measurement) => measurement.conc));
  const identity = evalIdentity(job.row, conc, settings);
  const own = files.find(({ name }) => name === EVAL_META_FILE);
  const meta = own && toResult(UnusableFile, () => withFields(identity, own.name, objectIn(own))).value;
  return { [EVAL_META_FILE]: toJson(meta ?? identity), ...Object.fromEntries(copies) };
}

/** The viewer finds the traces of a multi-node agentic point by the concurrency that ends its row's file name. */
function pointFiles({ job, measurements }: JobResult): ArtifactContent['files'] {
  if (!isAgentic(job.row) || !isMultiNode(job.row)) return {};
  return Object.fromEntries(
    measurements.flatMap(({ conc, row }) => (row ? [[expectedFile(job, conc), toJson(row)]] : [])),
  );
}

/** The names that a job's rows may have: as a benchmark, an agentic benchmark and an eval. */
export const rowArtifactNames = (id: string): [string, string, string] => [
  `bmk_${id}`,
  `bmk_agentic_${id}`,
  `eval_${id}`,
];

/** Undefined for a job without rows, and for a repeat: the viewer keeps one row of a point. */
export function jobArtifact(result: JobResult, settings: Settings): ArtifactContent | undefined {
  const { id, kind, row, repeatOf } = result.job;
  const rows = rowsOf([result], kind, settings);
  if (rows.length === 0 || repeatOf !== undefined) return undefined;
  const files = { [`agg_${id}.json`]: toJson(rows) };
  const [fixed, agentic, ofEval] = rowArtifactNames(id);
  if (kind === 'eval') return { name: ofEval, files: { ...files, ...evalFiles(result, settings) } };
  return { name: isAgentic(row) ? agentic : fixed, files: { ...files, ...pointFiles(result) } };
}

/** Undefined for a targeted run, which has no entries. */
export function changelogArtifact(plan: Plan, server?: string): ArtifactContent | undefined {
  if (plan.entries.length === 0) return undefined;
  const home = { repo: plan.repo, server };
  const link = plan.repo !== undefined && plan.pullRequest !== undefined && pullRequestLink(home, plan.pullRequest);
  const entries = plan.entries.map((entry) =>
    link && linkTarget(entry['pr-link'], home) === 'placeholder' ? { ...entry, 'pr-link': link } : entry,
  );
  const metadata = { base_ref: plan.base, head_ref: plan.head, entries };
  return { name: ARTIFACTS.changelog.name, files: { [ARTIFACTS.changelog.file]: toJson(metadata) } };
}

/** The figures measure a cluster's reliability, so jobs that did not run here, or were stopped, don't count. */
function statsArtifact(jobs: JobResult[]): ArtifactContent | undefined {
  const ended = ranHere(jobs).filter(
    ({ outcome, verdict }) => outcome && (verdict === 'passed' || verdict === 'failed'),
  );
  if (ended.length === 0) return undefined;
  const stats = [...groupBy(ended, (result) => clusterOf(result) ?? result.job.row.runner)].map(([cluster, group]) => [
    cluster,
    { n_success: group.filter(({ verdict }) => verdict === 'passed').length, total: group.length },
  ]);
  return { name: ARTIFACTS.stats.name, files: { [ARTIFACTS.stats.file]: toJson(Object.fromEntries(stats)) } };
}

/** No artifact is empty: the viewer would treat an empty `results_bmk` as the complete results. */
export function sweepArtifacts(plan: Plan, jobs: JobResult[], server?: string): ArtifactContent[] {
  const rowArtifacts = (['benchmark', 'eval'] as const).flatMap((kind) => {
    const [rows, { name, file }] = [rowsOf(jobs, kind, plan.settings), ARTIFACTS[kind]];
    return rows.length === 0 ? [] : { name, files: { [file]: toJson(rows) } };
  });
  // A job that runs uploads its own.
  const carried = jobs.filter(({ job }) => job.carriedFrom).map((result) => jobArtifact(result, plan.settings));
  return [...rowArtifacts, changelogArtifact(plan, server), statsArtifact(jobs), ...carried].filter(
    (artifact) => !!artifact,
  );
}
