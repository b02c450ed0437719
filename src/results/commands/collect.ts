import path from 'node:path';
import { ARTIFACTS_FOLDER, OUTCOME_FILE, OUTCOME_VERSION, outcomeValidator } from '#schemas/results/outcome.schema.ts';
import { InputError } from '../../core/failures.ts';
import { ARTIFACTS, ROW_ARTIFACTS } from '../../core/names.ts';
import { jobWithId } from '../../plan/jobs.ts';
import type { Plan } from '../../plan/plan.schema.ts';
import type { Context } from '../../ports/context.ts';
import type { Files } from '../../ports/files.ts';
import { jobArtifact, sweepArtifacts, type ArtifactContent } from '../artifacts.ts';
import { collectionOf, type Collection, type JobFolder } from '../collection.ts';
import { readPassed } from '../passed.ts';
import { objectIn, RESULT_LIMIT, UnusableFile, validatedResult } from '../rows/read.ts';
import type { JobFile } from '../rows/stream.ts';

const OUTCOME_LIMIT = 2 ** 20;

export interface CollectOptions {
  plan: Plan;
  /** A folder with outcome.json files at any depth. */
  results: string;
  /** True explains jobs without an outcome. With false, a job that was cancelled has timed out. Absent if unknown. */
  cancelled?: boolean;
}

/** The result file `name`, stored at the path `file`. */
export const jobFile = (files: Files, name: string, file: string): JobFile => ({
  name,
  read: () => files.read(file, RESULT_LIMIT),
  chunks: () => files.chunks(file),
});

function readFolder(files: Files, results: string, file: string, present: Set<string>): JobFolder {
  const folder = path.posix.dirname(file);
  try {
    const value = objectIn({ name: file, read: () => files.read(path.join(results, file), OUTCOME_LIMIT) });
    if (typeof value.version === 'number' && value.version > OUTCOME_VERSION)
      throw new UnusableFile(file, { en: 'is from a newer sweepgate', zh: '由更新版本的 sweepgate 写入' });
    const outcome = validatedResult(file, value, outcomeValidator);
    // An outcome comes from a cluster job, so the names in it may lead only to files in its own folder.
    const own = [...new Set(outcome.files)].filter(
      (name) => !/[/\\]/.test(name) && present.has(path.posix.join(folder, name)),
    );
    return { path: file, outcome, files: own.map((name) => jobFile(files, name, path.join(results, folder, name))) };
  } catch (error) {
    if (!(error instanceof UnusableFile)) throw error;
    return { path: file, fault: error.text };
  }
}

/** The result of each job of a plan. A missing folder counts as having no outcomes. */
export function collect({ files }: Context, { plan, results, cancelled }: CollectOptions): Collection {
  const present = new Set(files.list(results));
  const outcomes = [...present].filter((file) => path.posix.basename(file) === OUTCOME_FILE);
  const folders = outcomes.map((file) => readFolder(files, results, file, present));
  const carried = path.join(results, ARTIFACTS.carried.name, ARTIFACTS.carried.file);
  const bytes = files.read(carried);
  return collectionOf(plan, folders, cancelled, bytes && readPassed(carried, bytes));
}

/** Returns its folder. */
export function writeArtifact(files: Files, output: string, artifact: ArtifactContent): string {
  const folder = path.join(output, artifact.name);
  for (const [name, content] of Object.entries(artifact.files)) files.write(path.join(folder, name), content);
  return folder;
}

/** Writes a folder for each of the viewer's artifacts that has content, and removes one that an earlier call left. */
export function writeSweepArtifacts(
  files: Files,
  output: string,
  plan: Plan,
  { jobs }: Collection,
  server?: string,
): string[] {
  const artifacts = sweepArtifacts(plan, jobs, server);
  const folders = artifacts.map((artifact) => writeArtifact(files, output, artifact));
  const stale = [...ROW_ARTIFACTS, ARTIFACTS.changelog, ARTIFACTS.stats].filter(
    ({ name }) => !artifacts.some((artifact) => artifact.name === name),
  );
  for (const { name } of stale) files.remove(path.join(output, name));
  return folders;
}

/** Writes one job's artifact for the viewer below `output`. Undefined when the job has no rows. */
export function collectJob(
  context: Context,
  options: CollectOptions,
  id: string,
  output: string,
): { name: string; folder: string } | undefined {
  const { files, log } = context;
  const { plan, results } = options;
  const job = jobWithId(plan, id);
  const [result] = collect(context, { ...options, plan: { ...plan, jobs: [job], canary: null } }).jobs;
  for (const fault of result?.faults ?? []) log.warning(fault.en);
  const artifact = result && jobArtifact(result, plan.settings);
  if (!artifact) return undefined;
  // What `results.artifacts` keeps under the same name belongs in it, such as an eval's samples.
  const beside = path.join(results, id, ARTIFACTS_FOLDER, artifact.name);
  for (const file of files.list(beside)) files.copy(path.join(beside, file), path.join(output, artifact.name, file));
  return { name: artifact.name, folder: writeArtifact(files, output, artifact) };
}

/** On the command line, a missing folder is more likely a typing mistake than a sweep without outcomes. */
export function requireResults({ files }: Context, { plan, results }: CollectOptions): void {
  if (plan.jobs.length > 0 && !files.exists(results))
    throw new InputError(`there is no folder ${results}; \`sweepgate run\` writes one`);
}
