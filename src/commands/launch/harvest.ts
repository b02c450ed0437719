import path from 'node:path';
import picomatch from 'picomatch';
import { redactor } from '../../launch/environment.ts';
import type { Assignment } from '../../launch/launch.ts';
import { isResultFile } from '../../launch/result-files.ts';
import { contractName } from '../../launch/srtctl.ts';
import { OUTCOME_FILE } from '../../results/outcome.schema.ts';
import { LOG_LIMIT, readLog } from './logs.ts';
import type { Session } from './session.ts';

export const KEPT_FOLDER = 'kept';
const MOST_KEPT = 200;
const IS_LOG = /\.(log|out|err)$/;
const LARGEST_KEPT = 256 * 2 ** 20;

/** What a job wrote: where each file is, by the name that it gets in the job's results folder. */
export interface Harvest {
  results: Map<string, string>;
  others: Map<string, string>;
}

/** `before` lists the workspace as it was copied. `outputs` is srt-slurm's log folder. */
export function findHarvest(
  { ports: { workspaces } }: Session,
  { plan, job }: Assignment,
  { workspace, before, outputs }: { workspace: string; before: Map<string, string>; outputs: string | undefined },
): Harvest {
  const isKept = picomatch(plan.settings.launch.keep);
  const harvest: Harvest = { results: new Map(), others: new Map() };
  const add = (folder: string, file: string, result: string | undefined): void => {
    if (result !== undefined) harvest.results.set(result, path.join(folder, file));
    // Outcomes are looked for at any depth, so a job could otherwise write its own verdict.
    else if (isKept(file) && path.basename(file) !== OUTCOME_FILE) harvest.others.set(file, path.join(folder, file));
  };
  for (const [file, stamp] of workspaces.list(workspace)) {
    if (before.get(file) !== stamp) add(workspace, file, isResultFile(job, file) ? file : undefined);
  }
  if (outputs !== undefined) {
    for (const file of workspaces.list(outputs).keys()) add(outputs, file, contractName(job, file));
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
