import { Option, type Command } from 'commander';
import type { ChangeOptions } from '../../plan/open.ts';
import type { Plan } from '../../plan/plan.schema.ts';
import type { Context } from '../../ports/context.ts';
import { withRevisions } from './options.ts';

export interface PlanFlags extends ChangeOptions {
  plan?: string;
  label?: string[];
}

/** For commands that take a plan.json, or else plan the change themselves. */
export function withPlanSource(command: Command): Command {
  const file = new Option('--plan <file>', 'a plan.json (default: plan the change, as `plan` does)');
  command.addOption(file.conflicts(['base', 'head', 'label']));
  return withRevisions(command).option('--label <name...>', 'plan as if the pull request had these labels');
}

export async function planFrom(context: Context, { plan: file, base, head, label }: PlanFlags): Promise<Plan> {
  if (file !== undefined) return (await import('../../plan/open.ts')).openPlan(context, file);
  return (await import('../../plan/command.ts')).plan(context, { base, head, labels: label });
}
