import { groupBy } from '../core/collections.ts';
import type { Row } from '../matrix/row.schema.ts';
import { isAgentic, isMultiNode, scenarioName } from '../matrix/row.ts';
import type { Role } from '../project/configs/master.schema.ts';
import type { Job, Plan } from './plan.schema.ts';

function withDefaults(row: Row): Row {
  const withSettings = (role: Role): Role => ({ 'additional-settings': [], ...role });
  if (!isMultiNode(row)) return isAgentic(row) ? row : { 'eval-only': false, ...row };
  const explicit = { ...row, prefill: withSettings(row.prefill), decode: withSettings(row.decode) };
  return isAgentic(row) ? explicit : { 'eval-only': false, 'eval-all-concs': false, ...explicit };
}

/** The plan in the format that InferenceX's own workflows read. */
export function inferencexPlan(plan: Plan): object {
  const rows = (kind: Job['kind'], multiNode: boolean): Row[] =>
    plan.jobs
      .filter((job) => job.kind === kind && isMultiNode(job.row) === multiNode)
      .map(({ row }) => withDefaults(row));
  const [evals, multiNodeEvals] = [rows('eval', false), rows('eval', true)];
  return {
    single_node: Object.fromEntries(groupBy(rows('benchmark', false), scenarioName)),
    multi_node: Object.fromEntries(groupBy(rows('benchmark', true), scenarioName)),
    evals: evals.filter((row) => !isAgentic(row)),
    agentic_evals: evals.filter(isAgentic),
    multinode_evals: multiNodeEvals.filter((row) => !isAgentic(row)),
    multinode_agentic_evals: multiNodeEvals.filter(isAgentic),
    changelog_metadata: { base_ref: plan.base ?? '', head_ref: plan.head ?? '', entries: plan.entries },
  };
}
