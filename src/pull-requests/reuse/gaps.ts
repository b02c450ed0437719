import path from 'node:path';
import ignore from 'ignore';
import { scriptsOf } from '../../cluster/drivers/table.ts';
import { resultScriptFile } from '../../cluster/launch/result-script.ts';
import { digestOf } from '../../core/digest.ts';
import { InputError, toResult } from '../../core/failures.ts';
import type { Plan } from '../../plan/plan.schema.ts';
import type { Tree } from '../../project/tree.ts';
import type { GitHubContext } from '../context.ts';
import type { PullHead } from '../pull-head.ts';
import { pointKeys, uncovered } from './coverage.ts';
import type { Gaps } from './section.ts';
import type { ReuseSource } from './sources.ts';

/** The files that the results would be published for. */
export type Merged = Pick<Tree, 'list' | 'stamp'>;

/** Predicts the merge file by file: the base's version, unless the pull request changes that file. */
export function predictedMerge({ git }: GitHubContext, pull: PullHead): Merged {
  const [head, tip, base] = [git.treeAt(pull.head), git.treeAt(pull.tip), git.treeAt(pull.mergeBase)];
  return {
    list: (folder) => [...head.list(folder), ...tip.list(folder)],
    stamp: (file) => (head.stamp(file) === base.stamp(file) ? tip : head).stamp(file),
  };
}

/** What a source lacks for a plan. The digest is equal only for the same gaps, down to the content of the files. */
export function gapsOf(source: ReuseSource, measured: Tree, plan: Plan, merged: Merged): Gaps & { digest: string } {
  const patterns = ignore({ ignorecase: false, allowRelativePaths: true }).add(plan.settings['reuse-paths']);
  const watched = [measured, merged]
    .flatMap((tree) => tree.list(plan.root))
    .filter((file) => patterns.ignores(path.posix.relative(plan.root, file)));
  // Without a launch command there is no script to compare.
  const scripts = (toResult(InputError, () => scriptsOf(plan)).value ?? []).concat(resultScriptFile(plan) ?? []);
  const changed = [...new Set([...scripts, ...watched])]
    .filter((file) => measured.stamp(file) !== merged.stamp(file))
    .sort();
  const missing = uncovered(plan, source.measured);
  const contents = changed.map((file) => [file, merged.stamp(file) ?? null]);
  const digest = digestOf([source.runId, missing.flatMap(pointKeys).sort(), contents]).slice(0, 32);
  return { missing, changed, digest };
}
