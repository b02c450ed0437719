import { cached, groupBy } from '../../core/collections.ts';
import { digestOf } from '../../core/digest.ts';
import { changedInputs, changedShared, inputsOfPlan, kindOf } from '../../plan/inputs/compare.ts';
import type { Input } from '../../plan/inputs/inputs.ts';
import { inputsOf } from '../../plan/inputs/project.ts';
import type { Job, Plan } from '../../plan/plan.schema.ts';
import { Project } from '../../project/project.ts';
import type { Tree } from '../../project/tree.ts';
import type { GitHubContext } from '../context.ts';
import type { PullHead } from '../pull-head.ts';
import { pointKeys, uncovered } from './coverage.ts';
import type { Gaps } from './section.ts';
import type { ReuseSource } from './sources.ts';

/** Predicts the merge file by file: the base's version, unless the pull request changes that file. */
export function predictedMerge({ git }: GitHubContext, pull: PullHead): Tree {
  const [head, tip, base] = [git.treeAt(pull.head), git.treeAt(pull.tip), git.treeAt(pull.mergeBase)];
  const sideOf = (file: string): Tree => (head.stamp(file) === base.stamp(file) ? tip : head);
  return {
    list: (folder) => [...new Set([...head.list(folder), ...tip.list(folder)])].sort(),
    versioned: () => [...new Set([...head.versioned(), ...tip.versioned()])],
    read: (file) => sideOf(file).read(file),
    stamp: (file) => sideOf(file).stamp(file),
    prefetch: (files) => head.prefetch(files),
  };
}

/** For a job of `plan`, gives its files and settings that are not as they were for the earlier plan. */
export function changesSince(earlier: Plan, measured: Tree, plan: Plan, present: Tree): (job: Job) => Input[] {
  // Which files count is for today's settings to say.
  const { paths, results, 'reuse-paths': watched } = plan.settings;
  const settings = { ...earlier.settings, paths, results, 'reuse-paths': watched };
  const before = inputsOfPlan({ ...earlier, settings }, measured);
  const after = inputsOf(new Project(present, plan.settings));
  const byConfig = groupBy(earlier.jobs, ({ config }) => config);
  const byKind = new Map<string, Input[]>();
  return (job) => {
    const kind = kindOf(job);
    const [then] = byConfig.get(job.config) ?? [];
    return cached(byKind, JSON.stringify(kind), () => [
      ...(then ? changedInputs(before.own(kind, then), after.own(kind, job)) : []),
      ...changedShared(kind, before, after),
    ]);
  };
}

/** What a source lacks for a plan. The digest is equal only for the same gaps, down to the content of the files. */
export function gapsOf(source: ReuseSource, measured: Tree, plan: Plan, merged: Tree): Gaps & { digest: string } {
  const changes = plan.jobs.flatMap(changesSince(source.plan, measured, plan, merged));
  const inputs = new Map(changes.map((input) => [input.name, input]));
  const changed = [...inputs.keys()].sort();
  const missing = uncovered(plan, source.measured);
  const contents = changed.map((name) => [name, inputs.get(name)?.stamp || null]);
  const digest = digestOf([source.runId, missing.flatMap(pointKeys).sort(), contents]).slice(0, 32);
  return { missing, changed, digest };
}
