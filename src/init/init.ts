import path from 'node:path';
import { readNodes } from '../cluster/capacity/sinfo.ts';
import type { SlurmNodes } from '../cluster/capacity/slurm-nodes.ts';
import { InputError, orThrow } from '../core/failures.ts';
import { matchesPattern } from '../core/wildcards.ts';
import type { Context } from '../ports/context.ts';
import type { Files } from '../ports/files.ts';
import { PRESETS, recognisePreset, type PresetName } from '../project/presets/table.ts';
import { Project } from '../project/project.ts';
import { findSettingsFile, readSettings, SETTINGS_FILE } from '../project/settings/read.ts';
import type { Settings } from '../project/settings/settings.schema.ts';
import type { Tree } from '../project/tree.ts';
import { conflictingWorkflows } from './conflicts.ts';
import * as parts from './installation.ts';
import { clusterIn } from './starter.ts';
import { firstSweepSteps, gitHubSteps } from './steps.ts';

export const EXAMPLES = ['toy', 'llama-cpp'] as const;

export interface InitOptions {
  /** The default branch. */
  branch: string;
  uses?: parts.ActionSource;
  example?: true | (typeof EXAMPLES)[number];
  force?: boolean;
  dryRun?: boolean;
}

export type FileState = 'created' | 'replaced' | 'unchanged' | 'kept' | 'removed';

export interface Installation {
  preset: PresetName;
  files: { file: string; state: FileState }[];
  /** What only a person can do. */
  steps: string[];
}

/** The user's own files: the example, the starter files where there are no configs yet, or else only settings. */
async function ownParts(
  project: Project,
  source: Files,
  { example }: InitOptions,
  slurm: SlurmNodes,
): Promise<parts.InstalledFile[]> {
  const { tree, settings, root, masterFiles } = project;
  if (example === true || example === 'toy') return parts.exampleParts(source);
  const isNew = masterFiles.length === 0 && matchesStarter(settings);
  if (!example && !isNew)
    return findSettingsFile(tree) === undefined ? [parts.settingsPart(root, settings.preset)] : [];
  const { value: nodes = [] } = await readNodes(slurm, { usesDefaultPartition: false });
  const found = clusterIn(nodes);
  if (example) return parts.engineExampleParts(source, settings, found);
  // The starter config is for the label in the starter's runners file.
  const starter = parts.starterParts(settings, found).filter(({ file }) => tree.stamp(file) === undefined);
  const hasRunners = tree.stamp(project.runnersFile) !== undefined;
  return hasRunners ? starter.filter(({ file }) => file === SETTINGS_FILE) : starter;
}

const matchesStarter = ({ preset, paths }: Settings): boolean =>
  preset === 'default' && paths.masters.some((pattern) => matchesPattern(pattern, parts.STARTER_FILE));

/** The project as it is once these files are written. */
function projectWith(tree: Tree, added: parts.InstalledFile[], preset: PresetName): Project {
  const read: Tree['read'] = (file) => tree.read(file) ?? added.find((part) => part.file === file)?.content;
  const list: Tree['list'] = (folder) => [...tree.list(folder), ...added.map(({ file }) => file)];
  const whole: Tree = { read, list, versioned: () => [], stamp: () => undefined, prefetch() {} };
  return new Project(whole, orThrow(readSettings(whole, preset)));
}

/** Installs the workflows, actions, editor schemas and settings. `source` is sweepgate's own package. */
export async function init(
  context: Context,
  source: Files,
  slurm: SlurmNodes,
  options: InitOptions,
): Promise<Installation> {
  const { git, files, log } = context;
  const absolute = (file: string): string => path.join(git.root, file);
  if (!files.exists(absolute('.git')))
    throw new InputError(`${context.cwd} is in no git repository; run \`git init\` first`);
  const tree = git.workingTree();
  const hasSettings = findSettingsFile(tree) !== undefined;
  const settings = orThrow(readSettings(tree, hasSettings ? undefined : (context.preset ?? recognisePreset(tree))));
  const hasOwnLayout = PRESETS[settings.preset].matches !== undefined;
  if (options.example && hasOwnLayout)
    throw new InputError(`the example is for a new repository, and this one has the preset ${settings.preset}`);
  if (context.preset !== undefined && context.preset !== settings.preset)
    log.warning(`the settings file is kept, with its preset ${settings.preset}; edit it to choose another`);

  const workflows = parts.workflowParts(source, settings, options.branch, options.uses);
  const ours = [...workflows, ...(options.uses ? [] : parts.actionParts(source)), ...parts.schemaParts(source)];
  // Configs, settings and the changelog are the user's data, which not even --force replaces.
  const theirs = await ownParts(new Project(tree, settings), source, options, slurm);
  const project = projectWith(tree, theirs, settings.preset);
  const isStarter = theirs.some(({ file }) => file === parts.STARTER_FILE);

  const stateOf = (part: parts.InstalledFile): FileState => {
    const old = files.read(absolute(part.file));
    if (!old) return 'created';
    if (Buffer.compare(old, part.content) === 0) return 'unchanged';
    return options.force && ours.includes(part) ? 'replaced' : 'kept';
  };
  const all = [...ours, ...theirs].map((part) => ({ ...part, state: stateOf(part), isOurs: ours.includes(part) }));
  // The bundle's files work only together, and their names change with each release.
  const isBundled = (file: string): boolean => file.startsWith(`${parts.BUNDLE}/`);
  const keepsBundle = all.some(({ file, state }) => isBundled(file) && state === 'kept');
  const found = all.filter(({ file, state }) => !(keepsBundle && isBundled(file) && state === 'created'));
  const installed = options.force && !options.uses ? tree.list(parts.BUNDLE) : [];
  const stale = installed.filter((file) => !ours.some((part) => part.file === file));
  const written = found.filter(({ state }) => state === 'created' || state === 'replaced');
  const hasOurContent = (name: string): boolean => found.some(({ file, state }) => file === name && state !== 'kept');
  const conflicts = conflictingWorkflows(tree, settings, workflows).filter(({ file }) => !hasOurContent(file));
  if (!options.dryRun) {
    for (const { file, content } of written) files.write(absolute(file), content);
    for (const file of stale) files.remove(absolute(file));
  }

  for (const { file, isOurs } of found.filter(({ state }) => state === 'kept'))
    log.warning(`${file} exists with other content and is kept${isOurs ? '; --force replaces it' : ''}`);
  for (const { file, conflict } of conflicts) log.warning(`${file} ${conflict}`);
  return {
    preset: settings.preset,
    files: [
      ...found.map(({ file, state }) => ({ file, state })),
      ...stale.map((file) => ({ file, state: 'removed' as const })),
    ],
    steps: [
      ...(isStarter ? firstSweepSteps(parts.STARTER_FILE) : []),
      ...gitHubSteps(project, workflows, options.branch),
    ],
  };
}
