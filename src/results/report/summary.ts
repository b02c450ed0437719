import { SUMMARY_VERSION, summaryValidator, type Summary } from '#schemas/results/report/summary.schema.ts';
import { readVersioned } from '../../core/json.ts';
import { viewerLinks, type SweepResult } from '../sweep.ts';

/** Reads a report.json. `origin` names it in errors. */
export const readSummary = (origin: string, bytes: Uint8Array): Summary =>
  readVersioned(origin, bytes, summaryValidator, SUMMARY_VERSION);

export function summaryOf(sweep: SweepResult, comment: Summary['comment']): Summary {
  return {
    version: SUMMARY_VERSION,
    verdict: sweep.verdict,
    counts: sweep.counts,
    accepted: sweep.accepted,
    gpuHours: sweep.gpuHours,
    jobs: sweep.jobs.map(({ job, verdict, measurements, faults }) => {
      const faulty = new Set(measurements.filter(({ problem }) => problem).map(({ conc }) => conc));
      const points = [...new Set(measurements.map(({ conc }) => conc))].filter((conc) => !faulty.has(conc));
      const metrics = measurements.flatMap(({ conc, task, metrics: values }) => (values ? { conc, task, values } : []));
      return { id: job.id, verdict, points, faults, metrics, patches: job.patches, carriedFrom: job.carriedFrom };
    }),
    causes: sweep.causes.map(({ cause, jobs }) => ({ ...cause, jobs: jobs.map(({ job }) => job.id) })),
    notes: sweep.notes,
    baseline: sweep.baseline?.reference,
    links: Object.fromEntries(viewerLinks(sweep)),
    comment,
  };
}
