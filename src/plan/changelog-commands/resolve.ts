import path from 'node:path';
import { mergeChangelogs } from '../../changelog/merge.ts';
import { InputError, orThrow } from '../../core/failures.ts';
import type { Context } from '../../ports/context.ts';
import type { Stages } from '../../ports/git.ts';
import { Document } from '../../yaml/document.ts';
import { openProject } from '../open.ts';

export interface ResolveOptions {
  /** The branch that the work is meant for. */
  base?: string;
  dryRun?: boolean;
}

function merged(file: string, stages: Stages, oursIsTarget: boolean): { bytes: Uint8Array; appended: number } {
  const [ancestor, ours, theirs] = [stages.ancestor, stages.ours, stages.theirs].map(
    (bytes) => bytes && orThrow(Document.read(file, bytes)),
  );
  if (!ours || !theirs) throw new InputError(`one side deletes ${file}; resolve this conflict by hand`);
  const [target, branch] = oursIsTarget ? [ours, theirs] : [theirs, ours];
  return mergeChangelogs({ ancestor, target, branch });
}

/** Resolves the changelog's conflict in a merge or a rebase, and stages the file. */
export function resolveConflict(context: Context, options: ResolveOptions): { file: string; appended: number } {
  const { base, dryRun } = options;
  // The settings in the working tree may be in conflict themselves.
  const file = openProject(context, { settingsFrom: 'HEAD' }).changelogFile;
  const stages = context.git.merges.stages(file);
  if (!stages) throw new InputError(`${file} is not in conflict; run this when a merge or a rebase stops at it`);
  const { bytes, appended } = merged(file, stages, context.git.merges.oursIsTarget(base));
  if (!dryRun) {
    context.files.write(path.join(context.git.root, file), bytes);
    context.git.merges.markResolved(file);
  }
  return { file, appended };
}

/** As git's merge driver: the result replaces the file `ours`. */
export function driveMerge(context: Context, files: [string, string, string], { base, dryRun }: ResolveOptions): void {
  const [ancestor, ours, theirs] = files;
  const read = (file: string): Uint8Array => {
    const bytes = context.files.read(file);
    if (!bytes) throw new InputError(`there is no file ${file}`);
    return bytes;
  };
  const stages = { ancestor: read(ancestor), ours: read(ours), theirs: read(theirs) };
  try {
    const { bytes } = merged('the changelog', stages, context.git.merges.oursIsTarget(base));
    if (!dryRun) context.files.write(ours, bytes);
  } catch (error) {
    const absolute = (file: string): string => path.resolve(context.cwd, file);
    if (!dryRun) context.git.merges.markConflict(absolute(ancestor), absolute(ours), absolute(theirs));
    throw error;
  }
}
