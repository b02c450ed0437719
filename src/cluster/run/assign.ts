import path from 'node:path';
import { InputError, orThrow } from '../../core/failures.ts';
import type { Job, Plan } from '../../plan/plan.schema.ts';
import type { Context } from '../../ports/context.ts';
import { RecipeFile, type Recipe } from '../../project/recipes/recipe.ts';
import { driverOf } from '../drivers/table.ts';
import { commandOf, scriptOf } from '../launch/command.ts';
import { launchOf } from '../launch/environment.ts';
import type { Assignment } from '../launch/launch.ts';
import { targetOf, type HostHint, type LaunchTarget } from '../launch/target.ts';
import { newLaunchDir } from './launch-record.ts';
import { findResultScript } from './result-script.ts';
import type { RunSession } from './session.ts';

/** Reads the recipe from the checkout, where it must match the plan. Only srtctl and staging need it. */
function recipeOf({ git }: Context, { recipe: planned }: Job, target: LaunchTarget): Recipe | undefined {
  if (!planned || (driverOf(target).runs !== 'recipe' && !target.facts.slurm?.squash)) return undefined;
  const bytes = git.workingTree().read(planned.file);
  const recipe = bytes && orThrow(RecipeFile.read(planned.file, bytes)).select(planned.selector);
  if (recipe?.digest === planned.digest) return recipe;
  throw new InputError(
    `${planned.file} ${bytes ? 'differs from the recipe that was planned' : `is not in ${git.root}`}; ` +
      'check out the measured commit, or plan again',
  );
}

export function assign({ context, ports }: RunSession, plan: Plan, job: Job, where: HostHint): Assignment {
  const target = targetOf(plan, job, where);
  return { plan, job, target, recipe: recipeOf(context, job, target), runner: where.runner, host: ports.env };
}

/** Throws for a job that would fail at launch, before any other job is queued. */
export function checkLaunch(session: RunSession, assignment: Assignment): void {
  const { plan, job, target, runner } = assignment;
  const { git, files } = session.context;
  launchOf(assignment, newLaunchDir(session));
  findResultScript(session, assignment);
  const project = path.join(git.root, plan.root);
  const driver = driverOf(target);
  const command = driver.runs === 'recipe' ? [] : commandOf(plan, job, target, runner);
  const script = scriptOf(command);
  if (script !== undefined && !files.exists(path.join(project, script)))
    throw new InputError(`the launcher ${script} of ${job.config} is not in ${project}; see \`launch.command\``);
  // On Slurm, the command's program need only be on the nodes.
  for (const program of driver.usesSlurm ? ['sbatch', 'squeue', 'scancel'] : command.slice(0, 1)) {
    if (session.ports.processes.finds(program, project)) continue;
    const fault = program.includes('/') ? 'is not an executable file' : 'is not on PATH';
    throw new InputError(`the \`${target.driver}\` driver would run \`${program}\` for ${job.config}, but it ${fault}`);
  }
}
