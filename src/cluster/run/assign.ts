import path from 'node:path';
import { InputError, orThrow } from '../../core/failures.ts';
import { filledIn, onCluster } from '../../matrix/recipes/fill.ts';
import type { Job, Plan } from '../../plan/plan.schema.ts';
import type { Context } from '../../ports/context.ts';
import { namedFiles } from '../../project/configs/own-files.ts';
import { scriptOf } from '../../project/launchers.ts';
import { RecipeFile } from '../../project/recipes/recipe-file.ts';
import type { Recipe } from '../../project/recipes/recipe.ts';
import { Runners } from '../../project/runners/runners.ts';
import { driverOf } from '../drivers/table.ts';
import { commandOf } from '../launch/command.ts';
import { launchOf } from '../launch/environment.ts';
import type { Assignment } from '../launch/launch.ts';
import { targetOf, type HostHint, type LaunchTarget } from '../launch/target.ts';
import { newLaunchDir } from './launch-record.ts';
import { findResultScript } from './result-script.ts';
import type { RunSession } from './session.ts';
import { excludedFiles } from './snapshot.ts';
import { sourcedFiles } from './sourced.ts';

/** Reads the recipe from the checkout, where it must match the plan, and fills it in. Only srtctl and staging need it. */
function launchedRecipe(
  { files }: Context,
  root: string,
  plan: Plan,
  { recipe: planned, row }: Job,
  target: LaunchTarget,
): Recipe | undefined {
  if (!planned || (target.runs !== 'recipe' && !target.facts.slurm?.squash)) return undefined;
  const refusal = (problem: string): InputError =>
    new InputError(`${problem}; check out the measured commit, or plan again`);
  const read = (file: string): RecipeFile => {
    const bytes = files.read(path.join(root, file));
    if (!bytes) throw refusal(`${file} is not in ${root}`);
    return orThrow(RecipeFile.read(file, bytes));
  };
  const recipe = read(planned.file).select(
    planned.selector,
    planned.shared?.map((file) => read(file).whole),
  );
  if (recipe?.digest !== planned.digest)
    throw refusal(
      `${[planned.file, ...(planned.shared ?? [])].join(' over ')} differs from the recipe that was planned`,
    );
  const filled = filledIn(recipe, row, { runners: new Runners(plan.runners), settings: plan.settings });
  return onCluster(filled, row, target.facts);
}

/** `root` is the checkout, or a copy of it. */
export function assign(
  { context, ports }: RunSession,
  plan: Plan,
  job: Job,
  where: HostHint,
  root = context.git.root,
): Assignment {
  const target = targetOf(plan, job, where);
  const recipe = launchedRecipe(context, root, plan, job, target);
  const locate = (program: string): string | undefined => ports.processes.locate(program, context.git.root);
  return { plan, job, target, recipe, runner: where.runner, host: ports.env, locate };
}

/** Throws for a job that would fail at launch, before any other job is queued. */
export function checkLaunch(session: RunSession, assignment: Assignment): void {
  const { plan, job, target, runner } = assignment;
  const { git, files } = session.context;
  launchOf(assignment, newLaunchDir(session));
  const project = path.join(git.root, plan.root);
  const resultScript = findResultScript(session, assignment, project);
  const sourced = sourcedFiles(session, assignment, project);
  const driver = driverOf(target);
  const command = target.runs === 'recipe' ? [] : commandOf(plan, job, target, runner);
  const script = job.row.serve ? undefined : scriptOf(command);
  if (script !== undefined && !files.exists(path.join(project, script)))
    throw new InputError(`the launcher ${script} of ${job.config} is not in ${project}; see \`launch.command\``);
  const absent = namedFiles(job).find((file) => !files.exists(path.join(project, file)));
  if (absent !== undefined) throw new InputError(`${job.config} names the file ${absent}, which is not in ${project}`);
  const recipe = job.recipe && path.posix.relative(plan.root, job.recipe.file);
  const needed = [script, recipe, scriptOf(resultScript ?? []), ...sourced, ...namedFiles(job)].flatMap(
    (file) => file ?? [],
  );
  const excluded = needed.find(excludedFiles(plan));
  if (excluded !== undefined)
    throw new InputError(`${job.config} needs ${excluded}, which \`launch.exclude-files\` leaves out`);
  // On Slurm, the command's program need only be on the nodes.
  for (const program of driver.usesSlurm ? ['sbatch', 'squeue', 'scancel'] : command.slice(0, 1)) {
    if (session.ports.processes.locate(program, project)) continue;
    const fault = program.includes('/') ? 'is not an executable file' : 'is not on PATH';
    throw new InputError(`the \`${target.driver}\` driver would run \`${program}\` for ${job.config}, but it ${fault}`);
  }
}
