import path from 'node:path';
import type { Bilingual } from '../../core/diagnostic.ts';
import { decode } from '../../core/encoding.ts';
import { asFailure, InputError, toResult } from '../../core/failures.ts';
import { resultScriptIn } from '../../project/launchers.ts';
import type { Variables } from '../../project/variables.ts';
import { jobFile } from '../../results/commands/collect.ts';
import { factsInName, processedName } from '../../results/rows/file-names.ts';
import { objectIn, UnusableFile } from '../../results/rows/read.ts';
import { launchOf } from '../launch/environment.ts';
import { notStarted } from '../launch/exits.ts';
import { workspaceOf, type Assignment, type LaunchDir } from '../launch/launch.ts';
import { resultScriptMayBeAbsent, resultScriptOf, resultScriptVariables } from '../launch/result-script.ts';
import type { Execution } from './execution.ts';
import type { RunSession } from './session.ts';

const SCRIPT_MINUTES = 10;
const LONGEST_VALUE = 2 ** 16;

/** The team's result script for a job, if it has one. Throws if the script can't be run in the folder `project`. */
export function findResultScript(
  { context, ports }: RunSession,
  { plan, job }: Assignment,
  project: string,
): string[] | undefined {
  const command = resultScriptOf(plan, job);
  if (!command) return undefined;
  const [script, program = ''] = [resultScriptIn(plan.settings), command[0]];
  if (script !== undefined && !context.files.exists(path.join(project, script))) {
    if (resultScriptMayBeAbsent(plan)) return undefined;
    throw new InputError(`the result script ${script} is not in ${project}; see \`results.process\``);
  }
  if (ports.processes.locate(program, project)) return command;
  throw new InputError(`\`results.process\` would run \`${program}\` on this machine, which has no such program`);
}

function scriptEnvironment({ ports }: RunSession, assignment: Assignment, dir: LaunchDir, name: string): Variables {
  const { plan, job } = assignment;
  const { env } = launchOf(assignment, dir);
  const fromFiles = Object.entries(plan.settings.results.processing['variable-files']).flatMap(([variable, file]) => {
    const bytes = ports.workspaces.slice(path.join(workspaceOf(dir, plan), file), 0, LONGEST_VALUE)?.bytes;
    return bytes && !env[variable] ? [[variable, decode(bytes).replace(/[\r\n\0].*/s, '')] as const] : [];
  });
  const { conc, gpus } = factsInName(job, name) ?? {};
  const ofPoint = job.row.serve && { CONC: String(conc) };
  return { ...env, ...Object.fromEntries(fromFiles), ...ofPoint, ...resultScriptVariables(name, gpus) };
}

/**
 * Runs the script on each result in the job's workspace, after the launcher. Returns the files that this added to
 * `folder`, which is the job's results folder, and a message for each result on which the script failed.
 */
export async function runResultScript(
  session: RunSession,
  assignment: Assignment,
  execution: Execution,
  folder: string,
  results: string[],
): Promise<{ files: string[]; failures: Bilingual[] }> {
  const { files } = session.context;
  const cwd = workspaceOf(execution.record, assignment.plan);
  const added: string[] = [];
  const failures: Bilingual[] = [];

  /** Returns the reason if the script failed. */
  const runOn = async (name: string): Promise<Bilingual | undefined> => {
    const argv = findResultScript(session, assignment, cwd);
    if (!argv) return undefined;
    const [input, output] = [path.join(cwd, name), path.join(cwd, processedName(name))];
    // srt-slurm leaves results in a folder of its own.
    if (!files.exists(input)) files.copy(path.join(folder, name), input);
    files.remove(output);
    const env = scriptEnvironment(session, assignment, execution.record, name);
    const exit = await execution.followUp({ argv, cwd, env, setup: [], files: {} }, SCRIPT_MINUTES);
    if (exit.verdict !== 'passed') return exit.reason;
    const { error } = toResult(UnusableFile, () => objectIn(jobFile(files, processedName(name), output)));
    if (error) return error.text;
    files.copy(output, path.join(folder, processedName(name)));
    added.push(processedName(name));
    return undefined;
  };

  for (const name of results) {
    const reason = await runOn(name).catch((error: unknown) => notStarted(asFailure(error).message).reason);
    if (!reason) continue;
    failures.push({
      en: `The result script failed on \`${name}\`, so its row lacks the script's fields: ${reason.en}`,
      zh: `结果处理脚本处理 \`${name}\` 失败，该行缺少脚本提供的字段：${reason.zh}`,
    });
  }
  return { files: added, failures };
}
