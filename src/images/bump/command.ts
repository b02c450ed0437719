import path from 'node:path';
import { InputError, orThrow } from '../../core/failures.ts';
import { openProject } from '../../plan/open.ts';
import type { Context } from '../../ports/context.ts';
import type { Registry } from '../../ports/registry.ts';
import type { Project } from '../../project/project.ts';
import { configKeys } from '../outdated.ts';
import { checkChoice, chosenImage, type ImageChoice } from '../targets.ts';
import type { BumpTarget } from './edits.ts';
import { planBump, type Bump } from './plan.ts';

export interface BumpOptions extends ImageChoice {
  keys: string[];
  dryRun?: boolean;
}

/**
 * Other configs' recipes with the same bytes as a file that is about to change. Each is a copy or a symbolic link, and
 * only the write shows which.
 */
function identicalRecipes(project: Project, { configs, files }: Bump): { key: string; file: string; stamp: string }[] {
  const { masters, recipes, tree } = project;
  const stamps = new Set([...files.keys()].map((file) => tree.stamp(file)));
  const others = masters.keys.filter((key) => !configs.some(({ config }) => config === key));
  return others.flatMap((key) =>
    recipes.inConfig(masters.node(key)).flatMap((reference) => {
      const { file } = recipes.locate(reference);
      const stamp = file === undefined || files.has(file) ? undefined : tree.stamp(file);
      return file !== undefined && stamp !== undefined && stamps.has(stamp) ? [{ key, file, stamp }] : [];
    }),
  );
}

/** Each write is atomic; after one that fails, the earlier ones are undone. */
function writeAll({ files, git }: Context, project: Project, planned: Bump): void {
  const watched = identicalRecipes(project, planned);
  const undo: (() => void)[] = [];
  try {
    for (const [name, bytes] of planned.files) {
      const file = path.join(git.root, name);
      const old = files.read(file);
      files.write(file, bytes);
      undo.unshift(() => (old ? files.write(file, old) : files.remove(file)));
    }
    const written = git.workingTree();
    const linked = watched.find(({ file, stamp }) => written.stamp(file) !== stamp);
    if (linked)
      throw new InputError(
        `this bump would also change ${linked.key}, whose recipe ${linked.file} is the same file through a symbolic link`,
      );
  } catch (error) {
    for (const step of undo) step();
    throw error;
  }
}

/** Gives configs in the working tree a new image. Undefined when all of them have it already. */
export async function bump(context: Context, registry: Registry, options: BumpOptions): Promise<Bump | undefined> {
  checkChoice(options);
  const project = openProject(context);
  const configs = configKeys(project, options.keys).map((key) => orThrow(project.masters.config(key)));
  const targets: BumpTarget[] = [];
  for (const named of configs) {
    const image = await chosenImage(registry, named, options);
    if (image === undefined) context.log.notice(`${named.key} already has ${named.config.image}`);
    else targets.push({ ...named, image });
  }
  if (targets.length === 0) return undefined;
  const planned = planBump(project, targets);
  if (!options.dryRun) writeAll(context, project, planned);
  for (const note of planned.notes) context.log.warning(note);
  return planned;
}
