import { Option, type Command } from 'commander';
import { planAddedEntries } from '../../plan/command.ts';
import type { ChangeOptions } from '../../plan/open.ts';
import type { Plan } from '../../plan/plan.schema.ts';
import { openPlan } from '../../plan/read.ts';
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

export function planFrom(context: Context, { plan: file, base, head, label }: PlanFlags): Plan {
  if (file !== undefined) return openPlan(context, file);
  return planAddedEntries(context, { base, head, labels: label });
}
