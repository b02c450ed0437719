import path from 'node:path';
import { InputError, orThrow } from '../../core/failures.ts';
import type { Job, Plan } from '../../plan/plan.schema.ts';
import type { Context } from '../../ports/context.ts';
import { RecipeFile, type Recipe } from '../../project/recipes/recipe.ts';
import { Document } from '../../yaml/document.ts';
import { launchOf } from '../drivers/drivers.ts';
import { commandOf, scriptOf } from '../launch/command.ts';
import type { Assignment } from '../launch/launch.ts';
import { siteOf, type Site, type Whereabouts } from '../launch/target.ts';
import { newBerth } from './launch-record.ts';
import { findResultScript } from './result-script.ts';
import type { Session } from './session.ts';

/** From the checkout, where it must be what was planned. Only srtctl and staging need it. */
function recipeOf({ repository }: Context, { recipe: planned }: Job, site: Site): Recipe | undefined {
  if (!planned || (site.driver !== 'srtctl' && !site.facts.slurm?.squash)) return undefined;
  const bytes = repository.workingTree().read(planned.file);
  const recipe = bytes && new RecipeFile(orThrow(Document.read(planned.file, bytes))).select(planned.selector);
  if (recipe?.digest === planned.digest) return recipe;
  throw new InputError(
    `${planned.file} ${bytes ? 'differs from the recipe that was planned' : `is not in ${repository.root}`}; ` +
      'check out the measured commit, or plan again',
  );
}

export function assign({ context, ports }: Session, plan: Plan, job: Job, where: Whereabouts): Assignment {
  const site = siteOf(plan, job, where);
  return { plan, job, site, recipe: recipeOf(context, job, site), runner: where.runner, host: ports.env };
}

/** Throws for a job that would fail at launch, so that none is queued beside it. */
export function checkLaunch(session: Session, assignment: Assignment): void {
  const { plan, job, site, runner } = assignment;
  const { repository, files } = session.context;
  launchOf(assignment, newBerth(session));
  findResultScript(session, assignment);
  const project = path.join(repository.root, plan.root);
  const command = site.driver === 'srtctl' ? [] : commandOf(plan, job, site, runner);
  const script = scriptOf(command);
  if (script !== undefined && !files.exists(path.join(project, script)))
    throw new InputError(`the launcher ${script} of ${job.config} is not in ${project}; see \`launch.command\``);
  // On Slurm, the command's program need only be on the nodes.
  for (const program of site.driver === 'process' ? command.slice(0, 1) : ['sbatch', 'squeue', 'scancel']) {
    if (session.ports.processes.finds(program, project)) continue;
    const fault = program.includes('/') ? 'is not an executable file' : 'is not on PATH';
    throw new InputError(`the \`${site.driver}\` driver would run \`${program}\` for ${job.config}, but it ${fault}`);
  }
}
