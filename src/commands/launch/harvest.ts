import path from 'node:path';
import picomatch from 'picomatch';
import { isMap } from '../../document/values.ts';
import { redactor } from '../../launch/environment.ts';
import type { Assignment } from '../../launch/launch.ts';
import { isResultFile } from '../../launch/result-files.ts';
import { contractName } from '../../launch/srtctl.ts';
import { orUnusable } from '../../results/measurement.ts';
import { OUTCOME_FILE } from '../../results/outcome.schema.ts';
import { isEvalResult } from '../../results/rows/file-names.ts';
import { objectIn, Unusable } from '../../results/rows/read.ts';
import { jobFile } from '../collect.ts';
import type { Files } from '../ports/files.ts';
import { LOG_LIMIT, readLog } from './logs.ts';
import type { Session } from './session.ts';

export const KEPT_FOLDER = 'kept';
const MOST_KEPT = 200;
export const IS_LOG = /\.(log|out|err)$/;
const LARGEST_KEPT = 256 * 2 ** 20;
/** Keeps a name that includes a folder within what file systems allow. */
const LONGEST_FOLDER = 150;
/** Where InferenceX's launchers put srt-slurm's log folder, and so where patterns look for it. */
const OUTPUTS_FOLDER = 'LOGS';

/** Where the files are that a job wrote. */
export interface Harvest {
  /** By the name that each gets in the job's results folder. */
  results: Map<string, string>;
  /** Those that `launch.keep` matches. */
  others: Map<string, string>;
  /** All, by their paths in the workspace. */
  written: Map<string, string>;
}

export const emptyHarvest = (): Harvest => ({ results: new Map(), others: new Map(), written: new Map() });

/** lm-eval writes `<output folder>/<model>/results_<time>.json`. Other programs in a workspace use such names too. */
function nestedEvalResults(files: Files, written: Harvest['written']): [name: string, source: string][] {
  return [...written].flatMap(([file, source]): [string, string][] => {
    const [, folder, rest] = /^(.+)\/results_([^/]*\.json)$/.exec(file) ?? [];
    if (folder === undefined) return [];
    const content = orUnusable(() => objectIn(jobFile(files, file, source)));
    if (content instanceof Unusable || !isMap(content.results)) return [];
    return [[`results_${folder.replace(/[^\w.-]/g, '_').slice(-LONGEST_FOLDER)}_${rest}`, source]];
  });
}

/** `before` lists the workspace as it was copied. `outputs` is srt-slurm's log folder. */
export function findHarvest(
  { context, ports: { workspaces } }: Session,
  { plan, job }: Assignment,
  { workspace, before, outputs }: { workspace: string; before: Map<string, string>; outputs: string | undefined },
): Harvest {
  const isKept = picomatch(plan.settings.launch.keep);
  const harvest = emptyHarvest();
  const add = (folder: string, file: string, result: string | undefined, prefix = ''): void => {
    // Outcomes are looked for at any depth, so a job could otherwise write its own verdict.
    if (path.basename(file) === OUTCOME_FILE) return;
    const source = path.join(folder, file);
    harvest.written.set(path.posix.join(prefix, file), source);
    if (result !== undefined) harvest.results.set(result, source);
    else if (isKept(file)) harvest.others.set(file, source);
  };
  for (const [file, stamp] of workspaces.list(workspace)) {
    if (before.get(file) !== stamp) add(workspace, file, isResultFile(job, file) ? file : undefined);
  }
  if (outputs !== undefined) {
    for (const file of workspaces.list(outputs).keys()) add(outputs, file, contractName(job, file), OUTPUTS_FOLDER);
  }
  // Launchers that move lm-eval's files to the top often leave copies below.
  if (job.kind === 'eval' && ![...harvest.results.keys()].some(isEvalResult)) {
    for (const [name, source] of nestedEvalResults(context.files, harvest.written)) harvest.results.set(name, source);
  }
  return harvest;
}

/** Copies the files beside the results into `folder`, and gives the start of the logs among them, for triage. */
export function keepOthers(
  { ports, context }: Session,
  { plan }: Assignment,
  { others }: Harvest,
  folder: string,
): string {
  const redact = redactor(ports.env, plan.settings.launch.secrets);
  if (others.size > MOST_KEPT)
    context.log.warning(`of ${others.size} files that match \`launch.keep\`, ${MOST_KEPT} are kept`);
  let logs = '';
  for (const [name, file] of [...others].slice(0, MOST_KEPT)) {
    const target = path.join(folder, KEPT_FOLDER, name);
    if (IS_LOG.test(name)) {
      const text = redact(readLog(ports.workspaces, file));
      context.files.write(target, text);
      if (logs.length < 2 * LOG_LIMIT) logs += `${text}\n`;
      continue;
    }
    const { bytes, size = 0 } = ports.workspaces.slice(file, 0, LARGEST_KEPT) ?? {};
    if (size > LARGEST_KEPT) context.log.warning(`${name} is larger than 256 MiB, and is not kept`);
    else if (bytes) context.files.write(target, bytes);
  }
  return logs;
}
