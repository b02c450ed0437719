import path from 'node:path';
import type { Bilingual } from '../../core/diagnostic.ts';
import { parseJson } from '../../core/json.ts';
import { GATE_ARTIFACT_PREFIX } from '../../core/names.ts';
import { inBothLanguages } from '../../core/wording.ts';
import { isMap, valueAt, type Value } from '../../core/values.ts';
import type { Plan } from '../../plan/plan.schema.ts';
import type { Files } from '../../ports/files.ts';
import type { Summary } from '../../results/report/summary.schema.ts';
import { isMarked } from '../../results/sweep.ts';
import { recordOf } from '../comment/announce.ts';
import { RUN_MESSAGES, together, type ClosedGate } from '../comment/messages.ts';
import { linkedRun, type Update } from '../comment/run-sections.ts';
import type { RunState } from '../comment/runs.schema.ts';
import type { GitHubContext, RunAttempt } from '../context.ts';
import { mergingText } from './messages.ts';

export const LARGEST_GATE_FILE = 2 ** 20;

const BEFORE_JOBS = ['plan', 'gate', 'telemetry', 'stage'] as const;
export const STAGES = [...BEFORE_JOBS, 'fetch', 'report', 'save'] as const;

/** How the jobs and steps before ended, in GitHub's words: `success`, `failure`, `cancelled` or `skipped`. */
export type StageResults = Partial<Record<(typeof STAGES)[number], string>>;

export interface RunEnd {
  stages: StageResults;
  /** With false, a job that ended as cancelled has timed out. Absent if unknown. */
  cancelled?: boolean;
  /** The folder of the downloaded artifacts. */
  results: string;
  summary?: Summary;
}

/** The entries of a capacity gate's file: one for each cluster, with its verdict. */
export const gateEntries = (file: string, bytes: Uint8Array = new Uint8Array()): Value[] =>
  [valueAt(parseJson(file, bytes) as Value, 'clusters') ?? []].flat();

function closedGates(files: Files, folder: string): ClosedGate[] {
  const isGate = new RegExp(`^(${GATE_ARTIFACT_PREFIX}\\d+/)?${GATE_ARTIFACT_PREFIX}\\d+\\.json$`);
  const verdicts = files
    .list(folder)
    .filter((file) => isGate.test(file))
    .flatMap((file) => gateEntries(file, files.read(path.join(folder, file), LARGEST_GATE_FILE)));
  return verdicts.filter(isMap).flatMap(({ id, verdict, reason: en, reasonZh: zh }) => {
    const isWhole = typeof id === 'string' && typeof en === 'string' && typeof zh === 'string';
    return isWhole && verdict !== 'ready' ? { id, reason: { en, zh } } : [];
  });
}

/** The sign and the bold words with which a report starts. The section's heading says the same. */
const VERDICT_WORDS = /^\S+ \*\*.*?\*\*[.。] ?/;

/** The end of a run whose report was uploaded. */
export function reportedEnd(plan: Plan, run: RunAttempt, summary: Summary): Update {
  const { verdict, links, counts, accepted, comment } = summary;
  const marks = { marked: isMarked(counts) || undefined, accepted: accepted || undefined };
  return {
    record: { ...recordOf(plan, run, verdict), links, ...marks },
    text: inBothLanguages((language) => comment[language].replace(VERDICT_WORDS, '')),
    merging: verdict === 'passed' ? mergingText(plan) : undefined,
    tables: comment.tables === '' ? [] : [comment.tables],
  };
}

/** A run's final state. The first stage that did not succeed decides. */
export function conclusionOf(context: GitHubContext, plan: Plan, end: RunEnd): Update {
  const { github, run } = context;
  const { stages, cancelled, results, summary } = end;
  const ended = (state: RunState, text: Bilingual): Update => ({ record: recordOf(plan, run, state), text });
  for (const stage of BEFORE_JOBS) {
    if (stages[stage] === 'cancelled')
      return cancelled === false
        ? ended('failed', RUN_MESSAGES.timedOut(stage))
        : ended('cancelled', RUN_MESSAGES.cancelled);
    if (stages[stage] !== 'failure') continue;
    const closed = closedGates(context.files, results);
    return closed.length > 0
      ? ended('deferred', RUN_MESSAGES.deferred(closed))
      : ended('failed', RUN_MESSAGES.stageFailed(stage));
  }
  const isLost = stages.save !== 'success';
  if (plan.reusedRun !== undefined) {
    const source = linkedRun(github, plan.reusedRun);
    return isLost ? ended('failed', RUN_MESSAGES.stageFailed('save')) : ended('reused', RUN_MESSAGES.reused(source));
  }
  if (!summary) {
    // No stage has failed, so if the jobs did not start, the run was cancelled between two stages.
    const wasStopped = stages.fetch !== 'failure' && (stages.report === 'cancelled' || stages.report === 'skipped');
    return wasStopped
      ? ended('cancelled', RUN_MESSAGES.cancelled)
      : ended('failed', RUN_MESSAGES.stageFailed('report'));
  }
  const update = reportedEnd(plan, run, summary);
  if (!isLost) return update;
  const record = { ...update.record, state: summary.verdict === 'passed' ? 'failed' : summary.verdict } as const;
  return { record, text: together(RUN_MESSAGES.stageFailed('save'), update.text), tables: update.tables };
}
