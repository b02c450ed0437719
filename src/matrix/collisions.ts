import { EVAL_FIELDS, type Row, type SingleNodeRow } from '#schemas/matrix/row.schema.ts';
import { without } from '../core/collections.ts';
import type { Value } from '../core/values.ts';
import type { Role } from '../project/configs/master.schema.ts';
import type { Settings } from '../project/settings/settings.schema.ts';
import {
  atConcurrencies,
  isAgentic,
  isMultiNode,
  measuredConcurrencies,
  scenarioName,
  type SourcedRow,
} from './row.ts';

/** What the viewer files an eval's score under, beside its concurrency. The image and offloading are no part of it. */
function viewerIdentity(row: Row): string {
  const shape = (worker: SingleNodeRow | Role): Value[] => [worker.tp, worker.ep, worker['dp-attn']];
  return JSON.stringify([
    [row.model, row['model-prefix'], row.runner, row.framework, row.precision, row['spec-decoding']],
    'disagg' in row && row.disagg,
    isMultiNode(row) ? [row.prefill, row.decode].map((role) => [...shape(role), role['num-worker']]) : shape(row),
    [row['eval-framework'], row['eval-suite'], scenarioName(row)],
  ]);
}

const offloads = ({ row }: SourcedRow): number => Number(isAgentic(row) && row['kv-offloading'] !== 'none');

/**
 * With `evals.drop-collisions`, leaves one eval of those whose scores would replace each other in the viewer: the first
 * without offloading, else the first. The others lose their eval, and an eval-only row is removed.
 */
export function withoutCollisions(rows: SourcedRow[], { evals }: Settings): SourcedRow[] {
  if (!evals['drop-collisions']) return rows;
  const taken = new Set<string>();
  const left = new Map<SourcedRow, number[]>();
  for (const sourced of rows.filter(({ row }) => row['run-eval']).sort((a, b) => offloads(a) - offloads(b))) {
    const identity = viewerIdentity(sourced.row);
    const wanted = measuredConcurrencies(sourced.row);
    const free = wanted.filter((conc) => !taken.has(`${conc} ${identity}`));
    for (const conc of free) taken.add(`${conc} ${identity}`);
    if (free.length < wanted.length) left.set(sourced, free);
  }
  return rows.flatMap((sourced) => {
    const free = left.get(sourced);
    if (!free) return sourced;
    if (free.length > 0) return atConcurrencies(sourced, free);
    const row = { ...without(sourced.row, ...EVAL_FIELDS), 'run-eval': false } as Row;
    return sourced.row['eval-only'] ? [] : { ...sourced, row };
  });
}
