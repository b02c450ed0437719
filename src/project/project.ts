import path from 'node:path';
import { runnersValidator } from '#schemas/project/runners/runners.schema.ts';
import { cached } from '../core/collections.ts';
import { finding, wholeFile, type Diagnostic } from '../core/diagnostic.ts';
import type { Result } from '../core/failures.ts';
import { matchesPattern } from '../core/wildcards.ts';
import { Document } from '../yaml/document.ts';
import { readFileAs } from '../yaml/typed.ts';
import { Masters } from './configs/masters.ts';
import { Recipes } from './recipes/recipes.ts';
import { Runners } from './runners/runners.ts';
import type { Settings } from './settings/settings.schema.ts';
import type { Tree } from './tree.ts';

export interface ProjectOptions {
  /** Paths from the repository root, in place of those in the settings. */
  masterFiles?: string[];
  runnersFile?: string;
  /** Where the settings were read, if not in this revision. */
  settingsTree?: Tree;
  /** The revision that this one is compared with. What both have is parsed only when it is needed. */
  other?: Tree;
  /** Parse everything at once even with `other`, to find every fault. */
  eager?: boolean;
  /** For a command that needs only a recipe's node count, and does not check the recipe. */
  skimRecipes?: boolean;
}

/** The folder that holds the configs and the changelog in this revision. */
export function projectRoot(tree: Tree, settings: Settings): string {
  const hasConfigs = (root: string): boolean => tree.list(path.posix.join(root, 'configs')).length > 0;
  return settings.paths.roots.find((root) => root === '.' || hasConfigs(root)) ?? '.';
}

/** One revision's master configs, runners, recipes and changelog. Each is read when it is first needed. */
export class Project {
  readonly root: string;
  readonly masterFiles: string[];
  readonly runnersFile: string;
  readonly changelogFile: string;
  readonly recipes: Recipes;
  private readonly documents = new Map<string, Result<Document>>();
  private knownMasters?: Masters;
  private knownRunners?: Result<Runners>;

  constructor(
    readonly tree: Tree,
    readonly settings: Settings,
    private readonly options: ProjectOptions = {},
  ) {
    this.root = projectRoot(tree, settings);
    this.masterFiles = options.masterFiles ?? [
      ...new Set(settings.paths.masters.flatMap((glob) => this.matching(glob))),
    ];
    this.runnersFile = options.runnersFile ?? path.posix.join(this.root, settings.paths.runners);
    this.changelogFile = path.posix.join(this.root, settings.paths.changelog);
    this.recipes = new Recipes(tree, this.root, settings.recipes, options.skimRecipes);
    for (const each of [tree, options.other])
      each?.prefetch([...this.masterFiles, this.runnersFile, this.changelogFile]);
  }

  /** Files that the settings name are as trusted as the settings, and so come from the same revision. */
  get settingsTree(): Tree {
    return this.options.settingsTree ?? this.tree;
  }

  get masters(): Masters {
    return (this.knownMasters ??= new Masters(this.masterFiles.flatMap((file) => this.document(file) ?? [])));
  }

  /** Without a runners file, no label is declared. */
  get runners(): Result<Runners> {
    return (this.knownRunners ??= this.readRunners());
  }

  /** Undefined when there is no such file. */
  document(file: string): Result<Document> | undefined {
    const bytes = this.tree.read(file);
    if (!bytes) return undefined;
    const { other, eager } = this.options;
    return cached(this.documents, file, () => Document.read(file, bytes, other?.read(file), eager));
  }

  /** The recipes that a config names, found without validating it. */
  referencesOf(key: string): string[] {
    return this.recipes.inConfig(this.masters.node(key));
  }

  /** No master files nearly always means the wrong folder or preset, so it is an error, not an empty project. */
  missingConfigs(): Diagnostic[] | undefined {
    if (this.masterFiles.length > 0) return undefined;
    const patterns = this.settings.paths.masters.join(', ');
    const message = { en: `no master config matches ${patterns}`, zh: `没有与 ${patterns} 匹配的主配置文件` };
    const hint = {
      en: 'run in the repository that holds the configs, or choose its layout with `--preset` or `paths.masters`',
      zh: '请在存放配置的仓库中运行，或用 `--preset`、`paths.masters` 指定目录结构',
    };
    return [finding('config/schema', wholeFile(path.posix.join(this.root, 'configs')), message, { hint })];
  }

  private matching(pattern: string): string[] {
    const { dir, base } = path.posix.parse(path.posix.join(this.root, pattern));
    const inFolder = this.tree.list(dir).filter((file) => path.posix.dirname(file) === (dir || '.'));
    return inFolder.filter((file) => matchesPattern(base, path.posix.basename(file)));
  }

  private readRunners(): Result<Runners> {
    const bytes = this.tree.read(this.runnersFile);
    if (!bytes) return { value: new Runners({ labels: {} }) };
    const read = readFileAs(this.runnersFile, bytes, runnersValidator);
    return read.error ? read : { value: new Runners(read.value) };
  }
}
