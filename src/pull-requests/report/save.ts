// Uploads to the run that this step is part of.
import path from 'node:path';
import { ARTIFACTS_FOLDER, OUTCOME_FILE, OUTCOME_VERSION, outcomeValidator } from '#schemas/results/outcome.schema.ts';
import { awaitResult, InputError } from '../../core/failures.ts';
import { readVersioned } from '../../core/json.ts';
import {
  ARTIFACTS,
  logsArtifact,
  outcomeArtifact,
  OWN_FOLDER,
  REPORT_FOLDER,
  RESULTS_FOLDER,
} from '../../core/names.ts';
import { pluralize } from '../../core/wording.ts';
import type { Context } from '../../ports/context.ts';
import type { RunArtifacts } from '../../ports/run-artifacts.ts';
import { rowArtifactNames } from '../../results/artifacts.ts';
import type { PassedJob } from '../../results/passed.schema.ts';
import { passedText } from '../../results/passed.ts';

/** GitHub's limit for one job. */
const MOST_UPLOADS = 500;

/** Uploads the plan, which is in its file already, and the results that it carries over. */
export async function savePlan({ files }: Context, artifacts: RunArtifacts, carried: PassedJob[] = []): Promise<void> {
  if (carried.length > 0) {
    files.write(path.join(OWN_FOLDER, ARTIFACTS.carried.file), passedText(carried));
    await artifacts.upload(ARTIFACTS.carried.name, OWN_FOLDER, [ARTIFACTS.carried.file]);
  }
  await artifacts.upload(ARTIFACTS.plan.name, OWN_FOLDER, [ARTIFACTS.plan.file]);
}

export interface EndedJob {
  id: string;
  attempt: number;
  /** The viewer's artifact, for a job that has rows. */
  rows?: { name: string; folder: string };
}

/** The outcome goes first, since a cancelled job has only five minutes. A log or a trace that fails is a warning. */
export async function saveJob({ files, log }: Context, artifacts: RunArtifacts, job: EndedJob): Promise<void> {
  const { id, attempt, rows } = job;
  const folder = path.join(RESULTS_FOLDER, id);
  const all = files.list(folder);
  const bytes = files.read(path.join(folder, OUTCOME_FILE));
  if (!bytes) throw new InputError(`the job left no ${OUTCOME_FILE} in ${folder}`);
  const outcome = readVersioned(OUTCOME_FILE, bytes, outcomeValidator, OUTCOME_VERSION);
  const results = all.filter((file) => file === OUTCOME_FILE || outcome.files.includes(file));
  await artifacts.upload(outcomeArtifact(id, attempt), folder, results);
  if (rows) await artifacts.upload(rows.name, rows.folder, files.list(rows.folder));

  const logs = all.filter((file) => !results.includes(file) && !file.startsWith(`${ARTIFACTS_FOLDER}/`));
  // Files under a row artifact's name were uploaded with the rows. If there are no rows, do not upload them.
  const sideNames = (outcome.artifacts ?? []).filter((name) => !rowArtifactNames(id).includes(name));
  const sides = sideNames.map((name) => ({ name, from: path.join(folder, ARTIFACTS_FOLDER, name) }));
  const extras = [
    { name: logsArtifact(id, attempt), from: folder, content: logs },
    ...sides.map((side) => ({ ...side, content: files.list(side.from) })),
  ];
  for (const { name, from, content } of extras.filter((extra) => extra.content.length > 0)) {
    const { error } = await awaitResult(artifacts.upload(name, from, content));
    if (error) log.warning(error.message);
  }
}

/** Uploads each folder that the report wrote. The report itself goes last, so its presence means that all are there. */
export async function saveReport({ files, log }: Context, artifacts: RunArtifacts, baseline?: string): Promise<void> {
  const upload = (name: string): Promise<void> => {
    const folder = path.join(REPORT_FOLDER, name);
    return artifacts.upload(name === ARTIFACTS.baseline.name ? (baseline ?? name) : name, folder, files.list(folder));
  };
  const found = [...new Set(files.list(REPORT_FOLDER).map((file) => file.replace(/\/.*/s, '')))];
  const ofSweep = Object.values(ARTIFACTS).map(({ name }) => name);
  // These are the rows of carried jobs. Evals go first, since the viewer finds benchmark rows in `results_bmk` too.
  const ofJobs = found.filter((name) => !ofSweep.includes(name)).toReversed();
  const omitted = ofJobs.splice(MOST_UPLOADS - ofSweep.length);
  if (omitted.length > 0)
    log.warning(
      `no artifact is uploaded for ${pluralize(omitted.length, 'carried job')}, since a job may upload only ${MOST_UPLOADS}`,
    );
  const first = found.filter((name) => ofSweep.includes(name) && name !== ARTIFACTS.report.name);
  await Promise.all([...first, ...ofJobs].map(upload));
  if (found.includes(ARTIFACTS.report.name)) await upload(ARTIFACTS.report.name);
}
