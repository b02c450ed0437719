import path from 'node:path';
import { sum } from 'd3-array';
import picomatch from 'picomatch';
import { OUTCOME_FILE } from '#schemas/results/outcome.schema.ts';
import { uploadablePath } from '../../core/names.ts';
import type { Files } from '../../ports/files.ts';
import { jobFile } from '../../results/commands/collect.ts';
import { evalContentOf } from '../../results/judging/eval.ts';
import { isEvalResult, isResultFile } from '../../results/rows/result-files.ts';
import { redactor } from '../launch/environment.ts';
import type { Assignment } from '../launch/launch.ts';
import { IS_LOG, LOG_LIMIT, readLog } from './logs.ts';
import type { RunSession } from './session.ts';

export const KEPT_FOLDER = 'kept';
const MOST_KEPT = 200;
const LARGEST_KEPT = 256 * 2 ** 20;
/** Keeps a name that includes a folder within what file systems allow. */
const LONGEST_FOLDER = 150;
/** Where InferenceX's launchers put srt-slurm's log folder, and so where patterns look for it. */
const OUTPUTS_FOLDER = 'LOGS';

/** A folder outside the workspace in which a driver's job leaves its files. */
export interface OutputFolder {
  path: string;
  /** The job contract's name for a file there, if it is a result. */
  resultName(file: string): string | undefined;
}

/** The paths of the files that a job wrote. */
export interface JobOutputs {
  /** By the name that each gets in the job's results folder. */
  results: Map<string, string>;
  /** Those that `launch.keep` matches. */
  others: Map<string, string>;
  /** All, by their paths in the workspace. */
  written: Map<string, string>;
}

export const noOutputs = (): JobOutputs => ({ results: new Map(), others: new Map(), written: new Map() });

/**
 * lm-eval writes `<output folder>/<model>/results_<time>.json`. Such files are results only if no top-level file has
 * scores: launchers that move them up often leave copies, and other programs use such names too. All are kept.
 */
function addNestedEvalResults(files: Files, { results, others, written }: JobOutputs): void {
  const contentOf = (source: string): string => evalContentOf(jobFile(files, source, source));
  const isAtTop = [...results].some(([name, source]) => isEvalResult(name) && contentOf(source) === 'scores');
  const nested = [...written].flatMap(([file, source]) => {
    const [, folder, rest] = /^(.+)\/results_([^/]*\.json)$/.exec(file) ?? [];
    const name = `results_${folder?.replace(/[^\w.-]/g, '_').slice(-LONGEST_FOLDER)}_${rest}`;
    return folder === undefined ? [] : { file, source, name, content: contentOf(source) };
  });
  // If no file has scores, use the unreadable ones, so that the failure names them.
  const wanted = nested.some(({ content }) => content === 'scores') ? 'scores' : 'unreadable';
  for (const { file, source, name, content } of nested) {
    if (!isAtTop && content === wanted) results.set(uploadablePath(name), source);
    else others.set(file, source);
  }
}

/** `before` lists the workspace as it was just after the copy. */
export function findOutputs(
  { context, ports: { workspaces } }: RunSession,
  { plan, job }: Assignment,
  { workspace, before, outputFolder }: { workspace: string; before: Map<string, string>; outputFolder?: OutputFolder },
): JobOutputs {
  const isKept = picomatch(plan.settings.launch.keep);
  const outputs = noOutputs();
  const add = (folder: string, file: string, result: string | undefined, prefix = ''): void => {
    // Outcomes are looked for at any depth, so a job could otherwise write its own verdict.
    if (path.basename(file) === OUTCOME_FILE) return;
    const source = path.join(folder, file);
    outputs.written.set(path.posix.join(prefix, file), source);
    if (result !== undefined) outputs.results.set(uploadablePath(result), source);
    else if (isKept(file)) outputs.others.set(file, source);
  };
  for (const [file, stamp] of workspaces.list(workspace)) {
    if (before.get(file) !== stamp) add(workspace, file, isResultFile(job, file) ? file : undefined);
  }
  if (outputFolder !== undefined) {
    for (const file of workspaces.list(outputFolder.path).keys())
      add(outputFolder.path, file, outputFolder.resultName(file), OUTPUTS_FOLDER);
  }
  if (job.kind === 'eval') addNestedEvalResults(context.files, outputs);
  return outputs;
}

/** Copies the `launch.keep` files into `folder`. Returns the texts of the first logs among them, for triage. */
export function keepOthers(
  session: RunSession,
  { plan }: Assignment,
  { others }: JobOutputs,
  folder: string,
): string[] {
  const { ports, context } = session;
  const redact = redactor(ports.env, plan.settings.launch.secrets);
  if (others.size > MOST_KEPT)
    context.log.warning(`of ${others.size} files that match \`launch.keep\`, ${MOST_KEPT} are kept`);
  const logs: string[] = [];
  for (const [name, file] of [...others].slice(0, MOST_KEPT)) {
    const target = path.join(folder, KEPT_FOLDER, uploadablePath(name));
    if (IS_LOG.test(name)) {
      const text = redact(readLog(ports.workspaces, file));
      context.files.write(target, text);
      if (sum(logs, ({ length }) => length) < 2 * LOG_LIMIT) logs.push(text);
      continue;
    }
    const { bytes, size = 0 } = ports.workspaces.slice(file, 0, LARGEST_KEPT) ?? {};
    if (size > LARGEST_KEPT) context.log.warning(`${name} is larger than 256 MiB, and is not kept`);
    else if (bytes) context.files.write(target, bytes);
  }
  return logs;
}
