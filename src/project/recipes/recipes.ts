import path from 'node:path';
import { cached, groupBy } from '../../core/collections.ts';
import { finding, type Bilingual, type Diagnostic } from '../../core/diagnostic.ts';
import type { Result } from '../../core/failures.ts';
import { suggestion } from '../../core/suggest.ts';
import type { Document } from '../../yaml/document.ts';
import type { YamlNode } from '../../yaml/nodes.ts';
import type { LocatedEntry } from '../configs/entries.ts';
import type { Settings } from '../settings/settings.schema.ts';
import type { Tree } from '../tree.ts';
import type { EntryRecipe, RecipeBinding } from './bindings/binding.ts';
import { configFileBinding } from './bindings/config-file.ts';
import { RecipeFile, type Recipe } from './recipe.ts';
import { resourceKeys } from './resources.ts';

const BINDINGS: RecipeBinding[] = [configFileBinding];

export interface RecipeReference {
  /** From the repository root. Undefined when the path would leave the project. */
  file: string | undefined;
  selector: string | undefined;
}

export type Resolution =
  | { state: 'found'; recipe: Recipe }
  | { state: 'no-file' }
  | { state: 'no-variant'; file: RecipeFile }
  | { state: 'unreadable'; faults: Diagnostic[] }
  /** The framework's recipes are not srt-slurm's. */
  | { state: 'foreign' };

/** The one place where a config's reference to a recipe becomes a file and a variant. */
export class Recipes {
  /** From the repository root, with a final `/`. */
  readonly folder: string;

  private readonly files = new Map<string, Result<RecipeFile>>();
  private byPart?: Map<string, [folderOrName: string, file: string][]>;
  private readonly located = new Map<string, RecipeReference>();
  private readonly resolved = new Map<string, Resolution>();

  constructor(
    private readonly tree: Tree,
    private readonly projectRoot: string,
    private readonly settings: Settings['recipes'],
    /** Parse only what a recipe says about its nodes and GPUs. */
    private readonly resourcesOnly = false,
  ) {
    this.folder = path.posix.join(projectRoot, settings.root, '/').replace(/^\.\/$/, '');
  }

  ofEntry(located: LocatedEntry): EntryRecipe[] {
    return BINDINGS.flatMap((binding) => binding.ofEntry(located, this.settings));
  }

  /** The recipe of an entry's benchmark jobs, or of its eval jobs. */
  ofJob(located: LocatedEntry, isEval = false): EntryRecipe | undefined {
    const named = this.ofEntry(located);
    return named.findLast(({ forEvals }) => forEvals && isEval) ?? named.findLast(({ forEvals }) => !forEvals);
  }

  /** The references of a config, found without validating it. */
  inConfig(config: YamlNode | undefined): string[] {
    return config ? BINDINGS.flatMap((binding) => binding.inConfig(config, this.settings)) : [];
  }

  locate(reference: string): RecipeReference {
    return cached(this.located, reference, () => this.parse(reference));
  }

  private parse(reference: string): RecipeReference {
    const colon = reference.indexOf(':');
    const written = colon < 0 ? reference : reference.slice(0, colon);
    const joined = path.posix.normalize(written);
    const leaves = written.startsWith('/') || /^\.\.(\/|$)/.test(joined);
    return {
      file: leaves ? undefined : path.posix.join(this.projectRoot, joined),
      selector: colon < 0 ? undefined : reference.slice(colon + 1),
    };
  }

  /** Reads many recipes in one batch, since reading them one by one is slow. */
  prefetch(references: string[]): void {
    this.tree.prefetch(references.flatMap((reference) => this.locate(reference).file ?? []));
  }

  /** Equal in two revisions when the file's bytes are. */
  stamp(reference: string): string | undefined {
    const { file } = this.locate(reference);
    return file === undefined ? undefined : this.tree.stamp(file);
  }

  resolve(reference: string, framework: string): Resolution {
    if (this.settings['foreign-frameworks'].includes(framework)) return { state: 'foreign' };
    return cached(this.resolved, reference, () => this.select(this.locate(reference)));
  }

  /** Why a reference in `document` gives no recipe. */
  faults(used: EntryRecipe, resolution: Resolution, document: Document): Diagnostic[] {
    const { reference, written: recipe, path: at } = used;
    const place = document.place(at);
    const { file, selector = '' } = this.locate(reference);
    if (resolution.state === 'unreadable') return resolution.faults;
    if (resolution.state === 'no-variant') {
      const message = {
        en: `${file} has no variant \`${selector}\`, so the job would fail at launch`,
        zh: `${file} 中没有变体 \`${selector}\`，任务启动时就会失败`,
      };
      const { selectors } = resolution.file;
      const notABundle = { en: 'the file is not a bundle; drop the selector', zh: '该文件不含变体；请去掉选择器' };
      const hint = selectors.length > 0 ? suggestion(selector, selectors) : notABundle;
      return [finding('recipe/missing', place, message, { hint, recipe })];
    }
    if (resolution.state !== 'no-file') return [];
    if (file === undefined) {
      const message = { en: 'this recipe path leads out of the project', zh: '此配方路径指向项目之外' };
      return [finding('recipe/missing', place, message, { recipe })];
    }
    const hint = this.nearestFile(file);
    const elsewhere = this.settings['may-be-external'];
    const message = elsewhere
      ? {
          en: `${file} is not in this repository, so it was not checked; the job fails unless the launcher finds it elsewhere`,
          zh: `本仓库中没有 ${file}，因此未作检查；除非启动器能在别处找到它，否则任务会失败`,
        }
      : { en: `${file} does not exist, so the job would fail at launch`, zh: `${file} 不存在，任务启动时就会失败` };
    return [finding('recipe/missing', place, message, { hint, recipe, severity: elsewhere ? 'warning' : undefined })];
  }

  /** Compares only with files of the same name or folder. Comparing with all would take longer than the check. */
  private nearestFile(file: string): Bilingual | undefined {
    const { dir, base } = path.posix.parse(file.toLowerCase());
    const keysOf = (known: string): [string, string][] =>
      [path.posix.dirname(known), path.posix.basename(known)].map((part) => [part.toLowerCase(), known]);
    const byPart = (this.byPart ??= groupBy(this.tree.list(this.folder).flatMap(keysOf), ([part]) => part));
    const candidates = [dir, base].flatMap((part) => byPart.get(part) ?? []);
    const near = candidates.map(([, known]) => known.slice(this.folder.length));
    return suggestion(file.slice(this.folder.length), near);
  }

  private select({ file, selector }: RecipeReference): Resolution {
    if (file === undefined) return { state: 'no-file' };
    const bytes = this.tree.read(file);
    if (!bytes) return { state: 'no-file' };
    const only = this.resourcesOnly ? resourceKeys : undefined;
    const { value: found, error } = cached(this.files, file, () => RecipeFile.read(file, bytes, only));
    if (error) return { state: 'unreadable', faults: error };
    const recipe = found.select(selector);
    return recipe ? { state: 'found', recipe } : { state: 'no-variant', file: found };
  }
}
