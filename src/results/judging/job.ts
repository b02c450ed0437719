import type { Bilingual } from '../../core/diagnostic.ts';
import { joinTexts } from '../../core/wording.ts';
import type { Job } from '../../plan/plan.schema.ts';
import type { Settings } from '../../project/settings/settings.schema.ts';
import type { Cause } from '../outcome.schema.ts';
import type { JobFile } from '../rows/stream.ts';
import { causeOf, type CauseId } from '../triage/causes.ts';
import { measureBenchmark } from './benchmark.ts';
import { measureEval } from './eval.ts';
import type { Measured, Problem } from './measurement.ts';

export interface JobVerdict extends Measured {
  failure?: { reason: Bilingual; cause: Cause };
}

const CAUSES: Record<Problem['kind'], CauseId> = {
  missing: 'bad-results',
  unusable: 'bad-results',
  duplicate: 'bad-results',
  'request-errors': 'request-errors',
  implausible: 'implausible-result',
  'score-below-floor': 'score-below-floor',
};

/** Checks a job's files against its planned points, the error limits and the eval floors. */
export function judgeJob(job: Job, files: JobFile[], settings: Settings): JobVerdict {
  const measured = (job.kind === 'eval' ? measureEval : measureBenchmark)(job, files, settings);
  const problems = measured.measurements.flatMap(({ problem }) => problem ?? []);
  const [first] = problems;
  if (!first) return measured;
  const reason = joinTexts(problems.map(({ text }) => text));
  return { ...measured, failure: { reason, cause: causeOf(CAUSES[first.kind], '') } };
}
