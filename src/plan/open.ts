import path from 'node:path';
import { InputError, orThrow, toResult, UsageError } from '../core/failures.ts';
import type { Context } from '../ports/context.ts';
import { Project, projectRoot, type ProjectOptions } from '../project/project.ts';
import { readSettings } from '../project/settings/read.ts';
import type { Settings } from '../project/settings/settings.schema.ts';
import type { Tree } from '../project/tree.ts';
import type { Change } from './change.ts';

export interface HeadOptions {
  /** A git revision. Without it, the working tree. */
  head?: string;
  /** The revision whose settings apply, where the head's own are not trusted. */
  settingsFrom?: string;
}

export interface ChangeOptions extends HeadOptions {
  /** Compared at its merge base with the head. Without it, the default branch. */
  base?: string;
  /** Read all of the head, not only what the change touches. */
  all?: boolean;
}

export interface FileOptions {
  configFiles?: string[];
  runnerConfig?: string;
}

function treeOf({ git }: Context, revision: string | undefined): Tree {
  return revision === undefined ? git.workingTree() : git.treeAt(git.commitOf(revision));
}

/** The settings of a revision, or of the working tree. */
export function openSettings(context: Context, revision?: string): Settings {
  return orThrow(readSettings(treeOf(context, revision), context.preset));
}

/** A path that the user typed, from the working directory or else from the project's folder. */
function typedFile(context: Context, tree: Tree, settings: Settings, typed: string): string {
  const { root } = context.git;
  const file = [context.cwd, path.join(root, projectRoot(tree, settings))]
    .map((folder) => path.relative(root, path.resolve(folder, typed)).replaceAll(path.sep, '/'))
    .find((candidate) => tree.stamp(candidate) !== undefined);
  if (file === undefined) throw new InputError(`there is no file ${typed}`);
  return file;
}

export function openProject(
  context: Context,
  options: HeadOptions & FileOptions = {},
  reading: ProjectOptions = {},
): Project {
  const tree = treeOf(context, options.head);
  const settings = openSettings(context, options.settingsFrom ?? options.head);
  const resolve = (typed: string): string => typedFile(context, tree, settings, typed);
  return new Project(tree, settings, {
    ...reading,
    settingsTree: options.settingsFrom === undefined ? undefined : treeOf(context, options.settingsFrom),
    masterFiles: options.configFiles && [...new Set(options.configFiles.map(resolve))],
    runnersFile: options.runnerConfig === undefined ? undefined : resolve(options.runnerConfig),
  });
}

function commitsOf({ git }: Context, options: ChangeOptions): Pick<Change, 'baseCommit' | 'headCommit'> {
  const { value: target, error } = toResult(UsageError, () => options.base ?? git.defaultBase());
  if (error) {
    const empty = options.head === undefined ? git.emptyStart() : undefined;
    if (empty === undefined) throw error;
    return { baseCommit: empty, headCommit: null };
  }
  const own = options.head ?? 'HEAD';
  git.lookAhead([target, own]);
  const tip = git.commitOf(own);
  const baseCommit = git.mergeBase(git.commitOf(target), tip, options.head === undefined);
  return { baseCommit, headCommit: options.head === undefined ? null : tip };
}

export function openChange(context: Context, options: ChangeOptions): Change {
  const { git } = context;
  const { baseCommit, headCommit } = commitsOf(context, options);
  const baseTree = git.treeAt(baseCommit);
  const head = openProject(context, options, { other: baseTree, eager: options.all });
  const base = new Project(baseTree, head.settings, { other: head.tree });
  return { base, head, baseCommit, headCommit };
}
