import { awaitResult } from '../../core/failures.ts';
import type { WorkflowRun } from '../../ports/github.ts';
import { runWrite } from '../comment/announce.ts';
import { RUN_MESSAGES } from '../comment/messages.ts';
import { isOpen, recordedSweeps, type Update } from '../comment/run-sections.ts';
import type { RunRecord } from '../comment/runs.schema.ts';
import type { Thread } from '../comment/store.ts';
import { readReport } from '../reuse/run-report.ts';
import { isOwnSweepRun } from '../reuse/sources.ts';
import { reportedEnd } from './conclude.ts';

/** Undefined for a run that has no report, or none that fits how GitHub says it ended. */
async function fromReport({ github, pullRequest }: Thread, run: WorkflowRun): Promise<Update | undefined> {
  if (run.status !== 'completed' || !isOwnSweepRun(github, run)) return undefined;
  const report = (await awaitResult(readReport(github, pullRequest, run.id))).value?.value;
  if (!report || (report.summary.verdict === 'passed') !== (run.conclusion === 'success')) return undefined;
  return reportedEnd(report.plan, { runId: run.id, attempt: run.attempt }, report.summary);
}

function withoutReport(record: RunRecord, { attempt, conclusion }: WorkflowRun): Update | undefined {
  // Its report exists, and could not be read just now. The next follow-up tries again.
  if (conclusion === 'success' && record.state !== 'dispatched') return undefined;
  return conclusion === 'cancelled'
    ? { record: { ...record, attempt, state: 'cancelled' }, text: RUN_MESSAGES.cancelled }
    : { record: { ...record, attempt, state: 'failed' }, text: RUN_MESSAGES.stageFailed('unknown') };
}

async function missingEnd(thread: Thread, followed: WorkflowRun): Promise<Update | undefined> {
  const [record] = await recordedSweeps(thread);
  // The followed run may be a sweep that could write nothing at all, or nothing in its last attempt.
  const isUnknown = !record || (followed.id - record.runId || followed.attempt - record.attempt) > 0;
  const update = isUnknown ? await fromReport(thread, followed) : undefined;
  if (update || !record || !isOpen(record)) return update;
  const run = record.runId === followed.id ? followed : await thread.github.runs.get(record.runId);
  if (run?.status !== 'completed') return undefined;
  return (await fromReport(thread, run)) ?? withoutReport(record, run);
}

/** Stages how the newest sweep ended, if its own run could not write that. */
export async function mendSweep(thread: Thread, followed: WorkflowRun): Promise<void> {
  const update = await missingEnd(thread, followed);
  if (update) thread.stage(runWrite(thread.github, update));
}
