import path from 'node:path';
import { cached, groupBy } from '../../core/collections.ts';
import type { Project } from '../../project/project.ts';
import { Runners } from '../../project/runners/runners.ts';
import { quickKind, type LaunchKind } from '../../project/scripts.ts';
import { readSettings, settingsFileOf } from '../../project/settings/read.ts';
import type { Settings } from '../../project/settings/settings.schema.ts';
import type { Change } from '../change.ts';
import { Inputs } from './inputs.ts';

const known = new WeakMap<Project, Inputs>();

/** A project's inputs under other settings than those that it was opened with. */
export const inputsUnder = ({ tree, root, runners }: Project, settings: Settings): Inputs =>
  new Inputs({ tree, root, settings, runners: runners.value ?? new Runners({ labels: {} }) });

export const inputsOf = (project: Project): Inputs =>
  cached(known, project, () => inputsUnder(project, project.settings));

/** Both revisions are read with one revision's settings, but jobs start as each one's own settings say. */
export function inputsAsLaunched({ base, head }: Change): [before: Inputs, after: Inputs] {
  const [before, after] = [base, head].map(({ tree }) => tree.stamp(settingsFileOf(tree)));
  const asLaunched = (project: Project): Inputs => {
    const own = before === after ? undefined : readSettings(project.tree, project.settings.preset).value;
    return own
      ? inputsUnder(project, { ...project.settings, launch: own.launch, clusters: own.clusters })
      : inputsOf(project);
  };
  return [asLaunched(base), asLaunched(head)];
}

const differences = new WeakMap<Change, string[]>();

export const stampIn = ({ tree, root }: Project, file: string): string | undefined =>
  tree.stamp(root === '.' ? file : `${root}/${file}`);

/** The project's files that a change edits, adds or deletes, from the project root. */
export const changedFiles = (change: Change): string[] =>
  cached(differences, change, () => {
    const { base, head } = change;
    const all = new Set([base, head].flatMap((project) => inputsOf(project).projectFiles));
    return [...all].filter((file) => stampIn(base, file) !== stampIn(head, file));
  });

/** The same files from the repository root, as findings and inputs name them. */
export const changedPaths = (change: Change): Set<string> =>
  new Set(changedFiles(change).map((file) => path.posix.join(change.head.root, file)));

/** The ways in which these configs' benchmarks may be started, each with its configs. None has to be parsed for it. */
export function launchKinds({ masters }: Project, keys: string[]): { kind: LaunchKind; keys: string[] }[] {
  const kinds = keys.map((key) => quickKind(masters, key));
  const groups = groupBy(kinds, ({ runner, framework, scope }) => JSON.stringify([runner, framework, scope]));
  return [...groups.values()].flatMap((group) =>
    (['fixed', 'agentic'] as const).map((work) => ({ kind: { ...group[0], work }, keys: group.map(({ key }) => key) })),
  );
}
