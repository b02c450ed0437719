// The one answer to "did this point change?", for `diff`, the changelog rules, resume and reuse.
import { distinctBy } from '../../core/collections.ts';
import { canonical, digestOf } from '../../core/digest.ts';
import type { Row } from '../../matrix/row.schema.ts';
import { isAgentic, scopeOf, topologyOf, workOf } from '../../matrix/row.ts';
import type { OwnFiles } from '../../project/configs/own-files.ts';
import { Runners, type RunnerGroup } from '../../project/runners/runners.ts';
import type { LaunchKind, PointKind } from '../../project/scripts.ts';
import type { Tree } from '../../project/tree.ts';
import type { Plan } from '../plan.schema.ts';
import { Inputs, type Input } from './inputs.ts';

/** A row with what its config adds to it. A job is one. */
export interface PointSource extends OwnFiles {
  config: string;
  row: Row;
  recipe?: { digest: string };
}

export const kindOf = ({ config, row }: PointSource): PointKind => ({
  key: config,
  'model-prefix': row['model-prefix'],
  precision: row.precision,
  framework: row.framework,
  runner: row.runner,
  'spec-decoding': row['spec-decoding'],
  scope: scopeOf(row),
  scenario: isAgentic(row) ? 'agentic-coding' : 'fixed-seq-len',
  work: workOf(row),
  serve: row.serve,
});

/** The inputs of a plan's jobs, if they were to run on these files. */
export const inputsOfPlan = ({ root, settings, runners }: Plan, tree: Tree): Inputs =>
  new Inputs({ tree, root, settings, runners: new Runners(runners) });

const identityOf = ({ role, stamp }: Input): string => `${role}\0${stamp}`;

/**
 * Equal for two points of one concurrency exactly if neither has changed against the other, whatever their configs are
 * called. It covers the row, the recipe and the own files; and with the runners that take the job, the shared things.
 */
export function pointDigest(point: PointSource, inputs: Inputs, group?: RunnerGroup): string {
  const kind = kindOf(point);
  const all = [...inputs.own(kind, point), ...(group ? inputs.shared(kind, group) : [])];
  return digestOf([topologyOf(point.row), point.recipe?.digest ?? null, all.map(identityOf).sort()]);
}

const distinct = (inputs: Input[]): Input[] => distinctBy(inputs, ({ name }) => name);

/** The inputs that make two digests differ: those that were edited, added, or removed and so have no stamp. */
export function changedInputs(before: Input[], after: Input[]): Input[] {
  const unchanged = new Set(before.map(identityOf));
  const roles = new Set(after.map(({ role }) => role));
  const removed = before.filter(({ role }) => !roles.has(role)).map((input) => ({ ...input, stamp: '' }));
  return distinct([...after.filter((input) => !unchanged.has(identityOf(input))), ...removed]);
}

/** The same for shared things. A label that only gains or loses runners changes nothing for those that it keeps. */
export function changedShared(kind: LaunchKind, before: Inputs, after: Inputs): Input[] {
  const [old = [], current = []] = [before, after].map(({ revision }) => revision.runners.groupsOf(kind.runner));
  const kept = current.filter((group) => old.some((other) => canonical(other) === canonical(group)));
  // A label that is not declared has runners that nothing is known of.
  const isDeclared = [before, after].every(({ revision }) => revision.runners.names(kind.runner));
  if (kept.length === 0 && !isDeclared) return [];
  const pairs = kept.length > 0 ? kept.map((group) => [group, group]) : current.map((group) => [old[0], group]);
  return distinct(
    pairs.flatMap(([then, now]) =>
      then && now ? changedInputs(before.shared(kind, then), after.shared(kind, now)) : [],
    ),
  );
}
