import path from 'node:path';
import { InputError, orThrow } from '../core/failures.ts';
import { STATUS_NAMES } from '../core/names.ts';
import type { Context } from '../ports/context.ts';
import type { Files } from '../ports/files.ts';
import { PRESETS, recognisePreset, type PresetName } from '../project/presets/table.ts';
import { projectRoot } from '../project/project.ts';
import { findSettingsFile, readSettings } from '../project/settings/read.ts';
import type { Settings } from '../project/settings/settings.schema.ts';
import { conflictingWorkflows } from './conflicts.ts';
import * as parts from './installation.ts';

export interface InitOptions {
  /** The default branch. */
  branch: string;
  uses?: parts.ActionSource;
  example?: boolean;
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

function remainingSteps({ labels }: Settings, workflows: parts.Part[], branch: string): string[] {
  return [
    `Commit these files to ${branch}. That is where the workflows read their settings.`,
    `Create the labels: ${Object.keys({ ...labels.primary, ...labels.modifiers }).join(', ')}.`,
    `Make ${STATUS_NAMES.check} a required status of ${branch}, and ${STATUS_NAMES.signOff} too if owners must sign off.`,
    `Add the secrets that you need: ${parts.secretsIn(workflows).join(', ')}. ` +
      "If a secret is already in the runners' own environment, set `secret-names: { NAME: '' }` and run `init --force`, or jobs get it empty.",
    'Register self-hosted runners with the labels in runners.yaml, in a folder that the compute nodes mount.',
    "Under Settings > Actions > General, require approval for all outside contributors' runs: a pull request can " +
      "change the workflows that it runs. `/sweep` gives a commit the runner's account and its named secrets, so read the commit first.",
  ];
}

/** Installs the workflows, actions, editor schemas and settings. `source` is sweepgate's own package. */
export function init(context: Context, source: Files, options: InitOptions): Installation {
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
  const theirs = options.example ? parts.exampleParts(source) : [];
  if (!options.example && !hasSettings) theirs.push(parts.settingsPart(projectRoot(tree, settings), settings.preset));

  const stateOf = (part: parts.Part): FileState => {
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
    steps: remainingSteps(settings, workflows, options.branch),
  };
}
