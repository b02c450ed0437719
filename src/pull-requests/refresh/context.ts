import { demandsOf } from '../../cluster/capacity/demands.ts';
import { blockers, gate } from '../../cluster/capacity/gate.ts';
import type { CapacityPorts } from '../../cluster/ports.ts';
import { selectRows } from '../../matrix/select.ts';
import { planRows } from '../../plan/build.ts';
import type { Plan } from '../../plan/plan.schema.ts';
import { policyOf } from '../../plan/policy.ts';
import type { Context } from '../../ports/context.ts';
import type { GitHub } from '../../ports/github.ts';
import type { Registry } from '../../ports/registry.ts';
import type { Project } from '../../project/project.ts';
import type { BaselineSources } from '../../results/baseline/find.ts';

export interface RefreshServices {
  /** With a token whose events start workflows. */
  github: GitHub;
  /** With GITHUB_TOKEN where there is one, so that the sweeps recognise the comment and write to it. */
  commenter: GitHub;
  registry: Registry;
  baselines: BaselineSources;
  capacity: CapacityPorts;
}

/** What every step of one refresh run works with. */
export interface RefreshContext extends Context, RefreshServices {
  /** The default branch. Its settings apply, whatever a candidate's branch says. */
  base: { branch: string; commit: string; project: Project };
  dryRun: boolean;
}

export function configPlan(project: Project, config: string, smoke: boolean): Plan {
  const { rows } = selectRows(project, { configKeys: [config], smoke });
  return planRows(rows, project, policyOf([], project.settings), null);
}

/** Why the capacity gate is closed, if it is. `sinfo` answers only on its cluster, so the run's own gate asks it. */
export async function gateBlockers(context: RefreshContext, plan: Plan): Promise<string | undefined> {
  const demands = demandsOf(plan).filter(({ source }) => source === 'telemetry');
  return blockers(await gate(context, context.capacity, plan, {}, demands)) || undefined;
}
