import { groupBy } from '../core/collections.ts';
import type { Value, ValueMap } from '../core/values.ts';
import type { Row } from '../matrix/row.schema.ts';
import { isAgentic, isMultiNode, scenarioName } from '../matrix/row.ts';
import type { Role } from '../project/configs/master.schema.ts';
import type { Settings } from '../project/settings/settings.schema.ts';
import type { Job, Plan } from './plan.schema.ts';

/** A row with the fields that InferenceX's own plans spell out. */
function withDefaults(row: Row, { rows: { 'plan-defaults': kinds } }: Settings): Row {
  const kind = `${isMultiNode(row) ? 'multi' : 'single'}-node ${isAgentic(row) ? 'agentic' : 'fixed'}` as const;
  const usual = (field: keyof typeof kinds, value: Value): ValueMap =>
    kinds[field].includes(kind) ? { [field]: value } : {};
  const explicit = {
    ...(!isAgentic(row) && { 'eval-only': false }),
    ...(kind === 'multi-node fixed' && { 'eval-all-concs': false }),
    ...row,
    ...(!row['require-power'] && usual('require-power', false)),
    ...(!('power' in row) && usual('power', false)),
    ...('total-cpu-dram-gb' in row && usual('decode-cpu-dram-gb', row['decode-cpu-dram-gb'] ?? 0)),
  };
  if (!isMultiNode(row)) return explicit;
  const role = (written: Role): Role => ({ 'additional-settings': [], ...usual('dwdp-size', 1), ...written });
  return { ...explicit, prefill: role(row.prefill), decode: role(row.decode) } as Row;
}

/** The plan in the format that InferenceX's own workflows read. They can't tell a job from its repeats. */
export function inferencexPlan(plan: Plan): object {
  const rows = (kind: Job['kind'], multiNode: boolean): Row[] =>
    plan.jobs
      .filter((job) => job.kind === kind && job.repeatOf === undefined && isMultiNode(job.row) === multiNode)
      .map(({ row }) => withDefaults(row, plan.settings));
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
