import type { Bilingual } from '../../core/diagnostic.ts';
import type { Result } from '../../core/failures.ts';
import { ARTIFACTS } from '../../core/names.ts';
import type { Plan } from '../../plan/plan.schema.ts';
import { readPlan } from '../../plan/read.ts';
import { artifactFile, type Artifact, type GitHub } from '../../ports/github.ts';
import type { Summary } from '../../results/report/summary.schema.ts';
import { readSummary } from '../../results/report/summary.ts';
import { SOURCE_FAULTS } from './messages.ts';

/** What the report job of an ended run has left. */
export interface RunReport {
  plan: Plan;
  summary: Summary;
  /** The file of the jobs that passed, if it was asked for and the run has one. */
  passed?: Uint8Array;
}

export async function newestArtifact(github: GitHub, runId: number, name: string): Promise<Artifact | undefined> {
  return (await github.artifacts.list(runId, name))[0];
}

/** One file of a run's artifact. Undefined if either is missing. */
export async function fileOfRun(
  github: GitHub,
  runId: number,
  name: string,
  file: string,
): Promise<Uint8Array | undefined> {
  const artifact = await newestArtifact(github, runId, name);
  return artifact && artifactFile(github, artifact, file);
}

/** The report of one of a pull request's runs, or why there is none. */
export async function readReport(
  github: GitHub,
  pullRequest: number,
  runId: number,
  withPassed = false,
): Promise<Result<RunReport, Bilingual>> {
  const { plan: planned, report, carried } = ARTIFACTS;
  const artifact = await newestArtifact(github, runId, report.name);
  if (!artifact) return { error: SOURCE_FAULTS.empty(runId) };
  if (artifact.run?.fork) return { error: SOURCE_FAULTS.foreign(runId) };
  if (artifact.expired) return { error: SOURCE_FAULTS.expired(runId) };
  const names = [report.file, planned.file, withPassed && carried.file];
  const files = await github.artifacts.download(artifact, { wanted: (file) => names.includes(file) });
  // The reports of earlier releases have no copy of the plan.
  const planBytes = files.get(planned.file) ?? (await fileOfRun(github, runId, planned.name, planned.file));
  const plan = planBytes && readPlan(`the plan of run ${runId}`, planBytes);
  if (!plan || plan.reusedRun !== undefined) return { error: SOURCE_FAULTS.empty(runId) };
  if (plan.pullRequest !== pullRequest) return { error: SOURCE_FAULTS.otherPull(runId) };
  // A missing file reads as an empty one, which its parser then reports.
  const summary = readSummary(`the report of run ${runId}`, files.get(report.file) ?? new Uint8Array());
  return { value: { plan, summary, passed: files.get(carried.file) } };
}
