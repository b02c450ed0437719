import path from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { cached, without } from '../../core/collections.ts';
import { canonical } from '../../core/digest.ts';
import { isAtOrBelow, targetOfPatch, type OwnFiles } from '../../project/configs/own-files.ts';
import { commandOn, launcherOf, pathsIn, resultScriptIn } from '../../project/launchers.ts';
import { clusterLabel, type Runners, type RunnerGroup } from '../../project/runners/runners.ts';
import { fitsTemplates, scriptCandidates, type LaunchKind, type PointKind } from '../../project/scripts.ts';
import { variablesFor } from '../../project/settings/environment.ts';
import type { Settings } from '../../project/settings/settings.schema.ts';
import type { Tree } from '../../project/tree.ts';
import { servePaths } from '../../project/configs/serve.ts';

/** A file or a setting that shapes a measurement. */
export interface Input {
  /** What it is to the point. A script or a patch keeps its role when it is renamed. */
  role: string;
  stamp: string;
  source: 'file' | 'runners' | 'settings';
  /** A file's path from the repository root, or a setting's keys joined by dots. */
  name: string;
  /** A setting's keys in its file. */
  keys?: string[];
}

interface Revision {
  tree: Tree;
  root: string;
  settings: Settings;
  runners: Runners;
}

/** These say who pays, which nodes are out of order and where images are kept. Editing them must not cost a rerun. */
const NOT_MEASURED = ['account', 'exclude', 'squash'];

function settingInputs(source: Input['source'], parent: string[], values: object): Input[] {
  return Object.entries(values).flatMap(([key, value]) => {
    const keys = [...parent, key];
    const stamp = canonical(value ?? {});
    return stamp === '{}' || stamp === '[]' ? [] : { role: keys.join('.'), name: keys.join('.'), keys, source, stamp };
  });
}

/** Shared between revisions, since a matcher remembers its answers. */
const matchers = new WeakMap<string[], Ignore>();

/** Finds the files and settings behind the points of one revision. */
export class Inputs {
  private readonly ownByKind = new Map<string, Input[]>();
  private readonly sharedByKind = new Map<string, Input[]>();
  private readonly byTemplates = new Map<string, boolean>();
  private readonly watched: Ignore;
  private knownFiles?: string[];
  private knownWatched?: string[];

  constructor(readonly revision: Revision) {
    const patterns = revision.settings['reuse-paths'];
    this.watched = cached(matchers, patterns, () =>
      ignore({ ignorecase: false, allowRelativePaths: true }).add(patterns),
    );
  }

  /** The project's files, from its root. */
  get projectFiles(): string[] {
    const { tree, root } = this.revision;
    const prefix = root === '.' ? '' : path.posix.join(root, '/');
    return (this.knownFiles ??= tree
      .versioned()
      .filter((file) => file.startsWith(prefix))
      .map((file) => file.slice(prefix.length)));
  }

  /** Whether a path from the project root matches the setting `reuse-paths`. */
  isWatched(file: string): boolean {
    return this.watched.ignores(file);
  }

  /** A repository in which no file fits the templates of its scripts is taken to keep them elsewhere. */
  hasFileFitting(templates: string[]): boolean {
    return cached(this.byTemplates, templates.join('\n'), () => this.projectFiles.some(fitsTemplates(templates)));
  }

  /** Empty if there is no such file. */
  file(fromRoot: string, role = fromRoot): Input[] {
    const name = path.posix.join(this.revision.root, fromRoot);
    const stamp = this.revision.tree.stamp(name);
    return stamp === undefined ? [] : [{ role, stamp, source: 'file', name }];
  }

  /** A file, or the files of a folder. */
  filesAt(written: string): Input[] {
    const itself = this.file(path.posix.normalize(written));
    if (itself.length > 0) return itself;
    return this.projectFiles.filter((file) => isAtOrBelow(file, written)).flatMap((file) => this.file(file));
  }

  script(kind: PointKind): Input | undefined {
    return scriptCandidates(kind, this.revision.settings).flatMap((file) => this.file(file, '\0script'))[0];
  }

  /** What belongs to one config: its script, the files that `serve` names, its `files` and its `patches`. */
  own(kind: PointKind, { files = [], patches = [] }: OwnFiles): Input[] {
    const id = JSON.stringify([kind.key, kind.runner, kind.scenario, kind['spec-decoding']]);
    return cached(this.ownByKind, id, () => [
      ...[this.script(kind) ?? []].flat(),
      // Not those that git ignores, such as a model's weights.
      ...servePaths(kind.serve).flatMap((file) => (this.projectFiles.includes(file) ? this.file(file) : [])),
      ...files.flatMap((file) => this.filesAt(file)),
      ...patches.flatMap((patch, index) => this.file(patch.file, `\0patch ${index} ${targetOfPatch(patch)}`)),
    ]);
  }

  /** What a job has in common with other configs' jobs on these runners. */
  shared({ framework, scope, work }: LaunchKind, group: RunnerGroup): Input[] {
    return cached(this.sharedByKind, JSON.stringify([framework, scope, work, group.cluster, group.family]), () => {
      const { settings, runners } = this.revision;
      const { launch, results } = settings;
      const isProcessed = results.processing.jobs.some((kind) => kind === work);
      const files = new Set([
        ...pathsIn(commandOn(settings, group, framework)),
        ...launch.source.flatMap(({ file, jobs = scope }) => (jobs === scope ? file : [])),
        ...[(isProcessed && resultScriptIn(settings)) || []].flat(),
        ...(this.knownWatched ??= this.projectFiles.filter((file) => this.isWatched(file))),
      ]);
      const { cluster = '' } = group;
      const { env, models, slurm = {} } = runners.facts(clusterLabel(cluster));
      return [
        ...[...files].flatMap((file) => this.file(file)),
        ...settingInputs('runners', ['clusters', cluster], { env, models }),
        ...settingInputs('runners', ['clusters', cluster, 'slurm'], without(slurm, ...NOT_MEASURED)),
        ...settingInputs('settings', ['launch'], {
          ...without(launcherOf(settings, group.cluster, framework), 'runs'),
          env: variablesFor(settings, scope, {}),
          'derived-env': launch['derived-env'],
          'random-range-ratio': launch['random-range-ratio'],
        }),
      ];
    });
  }
}
