import { groupBy } from '../core/collections.ts';
import type { Bilingual } from '../core/diagnostic.ts';
import { isReference, referenceName, type ReferencePoints } from '../matrix/traits.ts';
import type { Job } from './plan.schema.ts';

/** The configs among these jobs whose reference is not. */
export function absentReferences(jobs: Job[]): { config: string; reference: ReferencePoints; message: Bilingual }[] {
  return [...groupBy(jobs, ({ config }) => config)].flatMap(([config, [{ reference }]]) => {
    if (!reference || jobs.some((job) => isReference(job.config, job.row, reference))) return [];
    const name = referenceName(reference);
    const message = {
      en: `\`${config}\` is not compared with its reference \`${name}\`, which is not in this sweep`,
      zh: `\`${config}\` 的对照组 \`${name}\` 不在本次扫描中，因此无法对比`,
    };
    return { config, reference, message };
  });
}
