import { groupBy } from '../core/collections.ts';
import type { Bilingual } from '../core/diagnostic.ts';
import type { Plan } from './plan.schema.ts';

export const PATCHED: Bilingual = { en: 'Patched', zh: '已打补丁' };

/** A line for each patch of each config that a plan measures. Backticks mark code. */
export function patchLines({ jobs }: Pick<Plan, 'jobs'>): Bilingual[] {
  return [...groupBy(jobs, ({ config }) => config)].flatMap(([config, [{ patches = [] }]]) =>
    patches.map(({ file, upstream, expires }) => ({
      en: `\`${config}\` runs with \`${file}\`, from \`${upstream}\`${expires ? `, until ${expires}` : ''}`,
      zh: `\`${config}\` 运行时带有补丁 \`${file}\`，来自 \`${upstream}\`${expires ? `，有效期至 ${expires}` : ''}`,
    })),
  );
}
