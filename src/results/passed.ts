// The jobs that passed, as one sweep of a pull request hands them to the next.
import { PASSED_VERSION, passedValidator, type PassedJob } from '#schemas/results/passed.schema.ts';
import { decode } from '../core/encoding.ts';
import { readVersioned } from '../core/json.ts';
import type { Job } from '../plan/plan.schema.ts';
import type { JobResult } from './collection.ts';
import { OWN_FIELD, ownFactsIn } from './rows/own-facts.ts';
import { EVAL_META_FILE } from './rows/result-files.ts';

export const passedText = (jobs: PassedJob[]): string => JSON.stringify({ version: PASSED_VERSION, jobs });

export const readPassed = (origin: string, bytes: Uint8Array): PassedJob[] =>
  readVersioned(origin, bytes, passedValidator, PASSED_VERSION).jobs;

export function passedJobs(results: JobResult[]): PassedJob[] {
  return results.flatMap(({ job, verdict, outcome, measurements, files }) => {
    if (verdict !== 'passed' || !outcome) return [];
    const wanted = job.kind === 'eval' ? [EVAL_META_FILE, ...measurements.map(({ file }) => file)] : [];
    const kept = files.filter(({ name }) => wanted.includes(name));
    const texts = kept.map((file) => ({ name: file.name, text: decode(file.read() ?? new Uint8Array()) }));
    return { outcome, measurements, files: texts };
  });
}

/** The result of a job that the plan carries over. Its rows name the run that measured them. */
export function carriedResult(job: Job, { outcome, measurements, files }: PassedJob): JobResult {
  const mark = { carriedFrom: job.carriedFrom ?? null };
  return {
    job,
    verdict: 'passed',
    outcome,
    measurements: measurements.map(({ row, ...rest }) => ({
      ...rest,
      row: row && { ...row, [OWN_FIELD]: { ...ownFactsIn(row), ...mark } },
    })),
    files: files.map(({ name, text }) => ({ name, read: () => Buffer.from(text), chunks: () => [Buffer.from(text)] })),
    faults: [],
  };
}
