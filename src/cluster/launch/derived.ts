import type { MultiNodeRow } from '../../matrix/row.schema.ts';
import { highestConcurrency, isMultiNode } from '../../matrix/row.ts';
import type { Job } from '../../plan/plan.schema.ts';
import type { Role } from '../../project/configs/master.schema.ts';
import type { DerivedValue } from '../../project/settings/launch.schema.ts';
import type { Variables } from '../../project/variables.ts';
import { workspaceOf, type Assignment, type LaunchDir } from './launch.ts';

type Derive = (assignment: Assignment, dir: LaunchDir) => string | number | undefined;

const ofMultiNode =
  (derive: (row: MultiNodeRow, job: Job) => string | number): Derive =>
  ({ job }) =>
    isMultiNode(job.row) ? derive(job.row, job) : undefined;

const settingsList = (role: Role): string => JSON.stringify(role['additional-settings'] ?? []);

const DERIVED: Record<DerivedValue, Derive> = {
  workspace: ({ plan }, dir) => workspaceOf(dir, plan),
  python: (assignment) => ['python3.12', 'python', 'python3'].map((name) => assignment.locate(name)).find(Boolean),
  nodes: ofMultiNode((_row, { nodes }) => nodes),
  'highest-concurrency': ofMultiNode(highestConcurrency),
  'prefill-settings': ofMultiNode(({ prefill }) => settingsList(prefill)),
  'decode-settings': ofMultiNode(({ decode }) => settingsList(decode)),
};

/** The variables of `launch.derived-env` that apply to a job. */
export function derivedVariables(assignment: Assignment, dir: LaunchDir): Variables {
  const variables = Object.entries(assignment.plan.settings.launch['derived-env']).flatMap(([name, what]) => {
    const value = DERIVED[what](assignment, dir);
    return value === undefined ? [] : [[name, String(value)] as const];
  });
  return Object.fromEntries(variables);
}
