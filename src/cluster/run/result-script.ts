import path from 'node:path';
import type { Bilingual } from '../../core/diagnostic.ts';
import { decode } from '../../core/encoding.ts';
import { asFailure, InputError, toResult } from '../../core/failures.ts';
import type { Variables } from '../../project/variables.ts';
import { jobFile } from '../../results/commands/collect.ts';
import { factsInName, processedName } from '../../results/rows/file-names.ts';
import { objectIn, UnusableFile } from '../../results/rows/read.ts';
import { scriptOf } from '../launch/command.ts';
import { launchOf } from '../launch/environment.ts';
import { notStarted } from '../launch/exits.ts';
import { workspaceOf, type Assignment, type LaunchDir } from '../launch/launch.ts';
import { resultScriptMayBeAbsent, resultScriptOf, resultScriptVariables } from '../launch/result-script.ts';
import type { Execution } from './execution.ts';
import type { RunSession } from './session.ts';

const SCRIPT_MINUTES = 10;
const LONGEST_VALUE = 2 ** 16;

/** The team's result script for a job, if it has one. Throws for one that could not start in the checkout. */
export function findResultScript({ context, ports }: RunSession, { plan, job }: Assignment): string[] | undefined {
  const command = resultScriptOf(plan, job);
  if (!command) return undefined;
  const project = path.join(context.git.root, plan.root);
  const [script, program = ''] = [scriptOf(command), command[0]];
  if (script !== undefined && !context.files.exists(path.join(project, script))) {
    if (resultScriptMayBeAbsent(plan)) return undefined;
    throw new InputError(`the result script ${script} is not in ${project}; see \`results.process\``);
  }
  if (ports.processes.finds(program, project)) return command;
  throw new InputError(`\`results.process\` would run \`${program}\` on this machine, which has no such program`);
}

/** Runs the script in a job's workspace, after the launcher. `folder` is the job's own in the results. */
export class ResultScript {
  private readonly workspace: string;

  constructor(
    private readonly session: RunSession,
    private readonly assignment: Assignment,
    private readonly dir: LaunchDir,
    private readonly execution: Execution,
    private readonly folder: string,
  ) {
    this.workspace = workspaceOf(dir, assignment.plan);
  }

  /** Gives the files that it added to the folder, and a text for each result on which it failed. */
  async run(results: string[]): Promise<{ files: string[]; failures: Bilingual[] }> {
    const files: string[] = [];
    const failures: Bilingual[] = [];
    for (const name of results) {
      const reason = await this.process(name, files).catch(
        (error: unknown) => notStarted(asFailure(error).message).reason,
      );
      if (!reason) continue;
      failures.push({
        en: `The result script failed on \`${name}\`, so its row lacks the script's fields: ${reason.en}`,
        zh: `结果处理脚本处理 \`${name}\` 失败，该行缺少脚本提供的字段：${reason.zh}`,
      });
    }
    return { files, failures };
  }

  private variablesFor(name: string): Variables {
    const { plan, job } = this.assignment;
    const { env } = launchOf(this.assignment, this.dir);
    const fromFiles = Object.entries(plan.settings.results.processing['variable-files']).flatMap(([variable, file]) => {
      const bytes = this.session.ports.workspaces.slice(path.join(this.workspace, file), 0, LONGEST_VALUE)?.bytes;
      return bytes && !env[variable] ? [[variable, decode(bytes).replace(/[\r\n\0].*/s, '')] as const] : [];
    });
    return { ...env, ...Object.fromEntries(fromFiles), ...resultScriptVariables(name, factsInName(job, name)?.gpus) };
  }

  /** Says why it failed, if it did. */
  private async process(name: string, added: string[]): Promise<Bilingual | undefined> {
    const { files } = this.session.context;
    const argv = findResultScript(this.session, this.assignment);
    if (!argv) return undefined;
    const [input, output] = [path.join(this.workspace, name), path.join(this.workspace, processedName(name))];
    // srt-slurm leaves results in a folder of its own.
    if (!files.exists(input)) files.copy(path.join(this.folder, name), input);
    files.remove(output);

    const launch = { argv, cwd: this.workspace, env: this.variablesFor(name), setup: [], files: {} };
    const exit = await this.execution.followUp(launch, SCRIPT_MINUTES);
    if (exit.verdict !== 'passed') return exit.reason;
    const { error } = toResult(UnusableFile, () => objectIn(jobFile(files, processedName(name), output)));
    if (error) return error.text;
    files.copy(output, path.join(this.folder, processedName(name)));
    added.push(processedName(name));
    return undefined;
  }
}
