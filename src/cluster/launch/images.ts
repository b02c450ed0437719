import { ownValue } from '../../core/values.ts';
import type { Job } from '../../plan/plan.schema.ts';
import { containersIn, isImageAlias, isImageReference, isImageVariable } from '../../project/image.ts';
import type { Recipe } from '../../project/recipes/recipe.ts';
import type { LaunchTarget } from './target.ts';
import { additionalSettingsOf } from '../../matrix/row.ts';

const DEFAULT_NGINX = 'nginx:1.27.4';

function imageNamed(name: string, { row }: Job, { facts }: LaunchTarget, recipe?: Recipe): string | undefined {
  if (!isImageAlias(name)) return isImageReference(name) ? name : undefined;
  const { containers, ...lists } = facts.slurm?.['srt-slurm'] ?? {};
  const stated = ownValue(containers, name);
  if (stated !== undefined) return stated;
  if (name === recipe?.text('model', 'container') || lists['container-aliases']?.includes(name)) return row.image;
  const isNginx = name === recipe?.text('frontend', 'nginx_container') || lists['nginx-aliases']?.includes(name);
  return isNginx ? (containers?.nginx ?? DEFAULT_NGINX) : undefined;
}

/** Every name by which a job asks for a container, with the image behind it. Files and unknown aliases have none. */
export function containersOf(job: Job, target: LaunchTarget, recipe: Recipe | undefined): Map<string, string> {
  const settings = Object.entries(additionalSettingsOf(job.row));
  const ofSettings = settings.flatMap(([name, value]) => (isImageVariable(name) ? value : []));
  const ofRecipe = recipe ? containersIn(recipe).map(({ name }) => name) : [];
  const named = [...ofSettings, ...ofRecipe].flatMap((name): [string, string][] => {
    const image = imageNamed(name, job, target, recipe);
    return image === undefined ? [] : [[name, image]];
  });
  const own: [string, string][] = job.row.image.startsWith('/') ? [] : [[job.row.image, job.row.image]];
  return new Map([...own, ...named]);
}

export const imagesOf = (job: Job, target: LaunchTarget, recipe: Recipe | undefined): string[] => [
  ...new Set(containersOf(job, target, recipe).values()),
];
