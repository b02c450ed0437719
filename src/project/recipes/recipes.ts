import path from 'node:path';
import { cached, groupBy } from '../../core/collections.ts';
import { finding, type Bilingual, type Diagnostic } from '../../core/diagnostic.ts';
import type { Result } from '../../core/failures.ts';
import { suggestion } from '../../core/suggest.ts';
import type { Document } from '../../yaml/document.ts';
import type { YamlNode } from '../../yaml/nodes.ts';
import type { LocatedEntry } from '../configs/entries.ts';
import type { Config, Entry } from '../configs/master.schema.ts';
import { splitReference } from '../configs/reference-rules.ts';
import type { Settings } from '../settings/settings.schema.ts';
import type { Tree } from '../tree.ts';
import type { EntryRecipe, RecipeBinding, RecipeUse } from './bindings/binding.ts';
import { configFileBinding } from './bindings/config-file.ts';
import { srtRecipeBinding } from './bindings/srt-recipe.ts';
import { noFile, noVariant } from './messages.ts';
import { RecipeFile } from './recipe-file.ts';
import type { Recipe } from './recipe.ts';
import { resourceKeys } from './resources.ts';

const BINDINGS: RecipeBinding[] = [configFileBinding, srtRecipeBinding];

export const BINDING_MARKERS = BINDINGS.flatMap(({ marker }) => marker ?? []);

export interface RecipeReference {
  /** From the repository root. Undefined when the path would leave the project. */
  file: string | undefined;
  selector: string | undefined;
}

export type Resolution =
  /** Only a use that `bundleMeans` the matching variant can have several recipes. */
  | { state: 'found'; file: RecipeFile; recipes: [Recipe, ...Recipe[]] }
  | { state: 'no-file'; file: string | undefined; isShared?: boolean }
  | { state: 'no-variant'; file: RecipeFile }
  | { state: 'unreadable'; faults: Diagnostic[] }
  /** The framework's recipes are not srt-slurm's. */
  | { state: 'foreign' };

/** The one place where a config's reference to a recipe becomes a file and a variant. */
export class Recipes {
  /** All folders of recipes and shared blocks, from the repository root and with a final `/`. The first is `recipes.root`. */
  readonly folders: string[];

  private readonly files = new Map<string, Result<RecipeFile>>();
  private readonly byPart = new Map<string, Map<string, [folderOrName: string, file: string][]>>();
  private readonly byEntry = new Map<Entry, EntryRecipe[]>();
  private readonly located = new Map<string, RecipeReference>();
  private readonly resolved = new Map<string, Resolution>();

  constructor(
    private readonly tree: Tree,
    private readonly projectRoot: string,
    private readonly settings: Settings['recipes'],
    /** Parse only what a recipe says about its nodes and GPUs. */
    private readonly resourcesOnly = false,
  ) {
    const roots = [settings.root, settings['single-node-root'], settings['multi-node-root'], settings['shared-blocks']];
    this.folders = [...new Set(roots.map((root) => path.posix.join(projectRoot, root, '/').replace(/^\.\/$/, '')))];
  }

  ofEntry(config: Config, located: LocatedEntry): EntryRecipe[] {
    return cached(this.byEntry, located.entry, () =>
      BINDINGS.flatMap((binding) => binding.ofEntry(config, located, this.settings)),
    );
  }

  /** The recipe of an entry's benchmark jobs, or of its eval jobs. */
  ofJob(config: Config, located: LocatedEntry, isEval = false): EntryRecipe | undefined {
    const named = this.ofEntry(config, located);
    const used = named.findLast(({ forEvals }) => forEvals && isEval) ?? named.findLast(({ forEvals }) => !forEvals);
    return used?.shared && isEval ? { ...used, shared: used.shared.filter(({ isOptional }) => !isOptional) } : used;
  }

  /** The references of a config, found without validating it. */
  inConfig(config: YamlNode | undefined): string[] {
    return config ? [...new Set(BINDINGS.flatMap((binding) => binding.inConfig(config, this.settings)))] : [];
  }

  locate(reference: string): RecipeReference {
    return cached(this.located, reference, () => this.parse(reference));
  }

  private parse(reference: string): RecipeReference {
    const { file: written, selector } = splitReference(reference);
    const joined = path.posix.normalize(written);
    const leaves = written.startsWith('/') || /^\.\.(\/|$)/.test(joined);
    return {
      file: leaves ? undefined : path.posix.join(this.projectRoot, joined),
      selector,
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

  resolve(use: RecipeUse, framework: string): Resolution {
    if (this.settings['foreign-frameworks'].includes(framework)) return { state: 'foreign' };
    const key = [use.bundleMeans, use.reference, ...(use.shared ?? []).map(({ reference }) => reference)].join('\n');
    return cached(this.resolved, key, () => this.select(use));
  }

  /** Why a reference in `document` gives no recipe. */
  faults(used: EntryRecipe, resolution: Resolution, document: Document): Diagnostic[] {
    if (resolution.state === 'unreadable') return resolution.faults;
    const [place, recipe] = [document.place(used.path), used.written];
    if (resolution.state === 'no-variant') {
      const { rule, message, hint } = noVariant(resolution.file, this.locate(used.reference).selector);
      return [finding(rule, place, message, { hint, recipe })];
    }
    if (resolution.state !== 'no-file') return [];
    const { file, isShared } = resolution;
    // A fragment is of no use without this repository's configs and shared blocks.
    const mayBeElsewhere = this.settings['may-be-external'] && file !== undefined && !used.shared;
    const hint = file === undefined ? undefined : this.nearestFile(file);
    const severity = mayBeElsewhere ? 'warning' : undefined;
    return [finding('recipe/missing', place, noFile(file, { isShared, mayBeElsewhere }), { hint, recipe, severity })];
  }

  /** Compares only with files of the same name or folder. Comparing with all would take longer than the check. */
  private nearestFile(file: string): Bilingual | undefined {
    const folder = this.folders.find((root) => file.startsWith(root));
    if (folder === undefined) return undefined;
    const { dir, base } = path.posix.parse(file.toLowerCase());
    const keysOf = (known: string): [string, string][] =>
      [path.posix.dirname(known), path.posix.basename(known)].map((part) => [part.toLowerCase(), known]);
    const byPart = cached(this.byPart, folder, () => groupBy(this.tree.list(folder).flatMap(keysOf), ([part]) => part));
    const near = [dir, base].flatMap((part) => byPart.get(part) ?? []).map(([, known]) => known.slice(folder.length));
    return suggestion(file.slice(folder.length), new Set(near));
  }

  /** Undefined when there is no such file. */
  file(reference: string, skim = false): Result<RecipeFile> | undefined {
    const { file } = this.locate(reference);
    const bytes = file === undefined ? undefined : this.tree.read(file);
    if (file === undefined || !bytes) return undefined;
    return cached(this.files, `${skim} ${file}`, () => RecipeFile.read(file, bytes, skim ? resourceKeys : undefined));
  }

  private select({ reference, bundleMeans, shared: blocks }: RecipeUse): Resolution {
    const { file: name, selector } = this.locate(reference);
    const read = this.file(reference, this.resourcesOnly && bundleMeans === 'base');
    if (!read) return { state: 'no-file', file: name };
    if (read.error) return { state: 'unreadable', faults: read.error };
    const shared: Recipe[] = [];
    for (const block of blocks ?? []) {
      const under = this.file(block.reference);
      if (under?.error) return { state: 'unreadable', faults: under.error };
      if (under) shared.push(under.value.whole);
      else if (!block.isOptional) return { state: 'no-file', file: this.locate(block.reference).file, isShared: true };
    }
    const { value: file } = read;
    const selectors = bundleMeans === 'base' ? [selector] : file.expand(selector);
    const [first, ...others] = selectors.flatMap((each) => file.select(each, blocks && shared) ?? []);
    const isUsable = first && (others.length === 0 || bundleMeans === 'matching-variant');
    return isUsable ? { state: 'found', file, recipes: [first, ...others] } : { state: 'no-variant', file };
  }
}
