import { checkConfigs } from '../../check/check-configs.ts';
import { runCheck, type CheckOptions, type CheckReport } from '../../check/command.ts';
import { finalizeDiagnostics } from '../../check/finalize.ts';
import { checkBudget } from '../../check/rules/budget.ts';
import { configRulesOf } from '../../check/rules/table.ts';
import { scriptsOf } from '../../cluster/launch/command.ts';
import { resultScriptFile, resultScriptMayBeAbsent } from '../../cluster/launch/result-script.ts';
import { checkClusterIds } from '../../cluster/launch/target.ts';
import { matricesOf } from '../../cluster/matrices.ts';
import { isError, type Bilingual } from '../../core/diagnostic.ts';
import { digestOf } from '../../core/digest.ts';
import { FindingsError, InputError, type Failure } from '../../core/failures.ts';
import { evalRows, withoutEvals } from '../../matrix/evals.ts';
import { checkSelection } from '../../matrix/select.ts';
import { planChange, planRows } from '../../plan/build.ts';
import { whyTooLarge } from '../../plan/limits.ts';
import { matrix, type MatrixOptions } from '../../plan/matrix-command.ts';
import { openChange } from '../../plan/open.ts';
import type { Plan, Policy } from '../../plan/plan.schema.ts';
import type { Context } from '../../ports/context.ts';
import type { PassedJob } from '../../results/passed.schema.ts';
import type { Thread } from '../comment/store.ts';
import type { Decision } from './decision.ts';

export interface Preflight extends CheckReport {
  /** What keeps the plan from running, though no rule is broken. */
  blocker?: Bilingual;
}

/** A pull request's sweep, for a run of the default branch's workflows to carry out. */
export interface SweepOrder {
  head: string;
  label: string;
  carryOver: boolean;
}

/** What the plan job decided. With a plan, the later jobs run. */
export interface Planned {
  decision: Decision;
  plan?: Plan;
  /** The results of the jobs that the plan carries over. */
  carried?: PassedJob[];
  order?: SweepOrder;
  /** The pull request's comments, with writes staged that are still to be saved. */
  thread?: Thread;
}

/** Finds now, in seconds, what would otherwise fail every job after its wait for a runner. */
function blockerOf({ git }: Context, plan: Plan): Bilingual | undefined {
  if (plan.jobs.length === 0 || plan.head === null) return undefined;
  const tooLarge = whyTooLarge(plan);
  if (tooLarge) return tooLarge;
  try {
    checkClusterIds(plan);
    matricesOf(plan, { planDigest: digestOf(''), background: true, runsLastShards: true });
    const tree = git.treeAt(plan.head);
    const launcher = scriptsOf(plan).find((file) => tree.stamp(file) === undefined);
    if (launcher !== undefined)
      return { en: `the commit has no launcher \`${launcher}\``, zh: `该提交中没有启动器 \`${launcher}\`` };
    const script = resultScriptMayBeAbsent(plan) ? undefined : resultScriptFile(plan);
    if (script === undefined || tree.stamp(script) !== undefined) return undefined;
    return { en: `the commit has no result script \`${script}\``, zh: `该提交中没有结果处理脚本 \`${script}\`` };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { en: error.message, zh: `设置不支持运行这些任务（${error.message}）` };
  }
}

const withBlocker = (context: Context, checked: CheckReport): Preflight => ({
  ...checked,
  blocker: checked.plan && blockerOf(context, checked.plan),
});

/** The same check for another plan, whose budget is checked anew. */
export function withPlan<T extends CheckReport>(checked: T, plan: Plan): T {
  const others = checked.diagnostics.filter(({ rule }) => rule !== 'plan/budget');
  return { ...checked, plan, diagnostics: [...finalizeDiagnostics(checkBudget(plan), plan.settings), ...others] };
}

/** Checks a change. `policy` overrides what its labels ask for, and the budget is checked on the resulting plan. */
export async function preflightChange(
  context: Context,
  options: CheckOptions,
  policy?: Partial<Policy>,
): Promise<Preflight> {
  const report = await runCheck(context, options);
  // The size of the plan that will run is a blocker.
  const checked = {
    ...report,
    diagnostics: report.diagnostics.filter(({ rule }) => !report.plan || rule !== 'plan/size'),
  };
  if (!policy || !checked.plan) return withBlocker(context, checked);
  const plan = planChange(openChange(context, options), { ...checked.plan.policy, ...policy }, options);
  return withBlocker(context, withPlan(checked, plan));
}

/** Checks the configs that a matrix command selects. What the base already had is a warning, as in a pull request. */
export async function preflightSelection(
  context: Context,
  options: CheckOptions,
  selection: MatrixOptions,
  policy: Policy,
): Promise<Preflight> {
  const { head, settingsFrom } = options;
  const { project, rows } = matrix(context, { ...selection, head, settingsFrom });
  const widens =
    (policy.allEvals || policy.evalsOnly) && !(selection.allEvals || selection.evalsOnly || selection.smoke);
  if (widens) checkSelection({ ...selection, evalsOnly: true });
  const plain = rows.filter(({ row }) => !row['eval-only']).map(withoutEvals);
  const wanted = widens ? [...plain, ...evalRows(plain, project, policy.allEvals)] : rows;
  const change = { ...openChange(context, options), head: project };
  const plan = planRows(wanted, project, policy, change.headCommit);
  const keys = [...new Set(plan.jobs.map(({ config }) => config))];
  const findings = [...checkConfigs(keys, change, false, await configRulesOf(project)), ...checkBudget(plan)];
  const diagnostics = finalizeDiagnostics(findings, project.settings);
  return withBlocker(context, { diagnostics, plan, diff: { configs: [], faults: [] } });
}

/** The plan, if there is no error and no blocker. */
export const clearedPlan = ({ diagnostics, blocker, plan }: Preflight): Plan | undefined =>
  blocker || diagnostics.some(isError) ? undefined : plan;

const UNPLANNED: Bilingual = { en: 'the jobs could not be worked out', zh: '无法确定要运行的任务' };

/** Why there is no cleared plan, for the comment and as the step's error. */
export function refusalOf({ diagnostics, blocker }: Preflight): { reason: Bilingual; failure: Failure } {
  const errors = diagnostics.filter(isError);
  const reason = errors[0]?.message ?? blocker ?? diagnostics[0]?.message ?? UNPLANNED;
  return { reason, failure: errors.length > 0 ? new FindingsError(errors) : new InputError(reason.en) };
}
