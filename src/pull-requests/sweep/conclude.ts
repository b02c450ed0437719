import path from 'node:path';
import type { Bilingual } from '../../core/diagnostic.ts';
import { parseJson } from '../../core/json.ts';
import { GATE_ARTIFACT_PREFIX } from '../../core/names.ts';
import { isMap, valueAt, type Value } from '../../core/values.ts';
import type { Plan } from '../../plan/plan.schema.ts';
import type { Files } from '../../ports/files.ts';
import type { Summary } from '../../results/report/summary.schema.ts';
import { isMarked } from '../../results/sweep.ts';
import { recordOf } from '../comment/announce.ts';
import { RUN_MESSAGES, together, type ClosedGate } from '../comment/messages.ts';
import { linkedRun, type Update } from '../comment/run-sections.ts';
import type { RunState } from '../comment/runs.schema.ts';
import type { GitHubContext } from '../context.ts';

export const LARGEST_GATE_FILE = 2 ** 20;

/** How the jobs and steps before ended, in GitHub's words: `success`, `failure`, `cancelled` or `skipped`. */
export type StageResults = Partial<Record<'plan' | 'gate' | 'stage' | 'fetch' | 'report' | 'save', string>>;

export interface RunEnd {
  stages: StageResults;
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

/** A run's final state. The first stage that did not succeed decides. */
export function conclusionOf(context: GitHubContext, plan: Plan, { stages, results, summary }: RunEnd): Update {
  const { github, run } = context;
  const ended = (state: RunState, text: Bilingual): Update => ({ record: recordOf(plan, run, state), text });
  for (const stage of ['plan', 'gate', 'stage'] as const) {
    if (stages[stage] === 'cancelled') return ended('cancelled', RUN_MESSAGES.cancelled);
    if (stages[stage] !== 'failure') continue;
    const closed = stage === 'gate' ? closedGates(context.files, results) : [];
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
  const { tables, ...text } = summary.comment;
  const record = recordOf(plan, run, isLost && summary.verdict === 'passed' ? 'failed' : summary.verdict);
  return {
    record: { ...record, links: summary.links, marked: isMarked(summary.counts) || undefined },
    text: together(isLost && RUN_MESSAGES.stageFailed('save'), text),
    tables: tables === '' ? [] : [tables],
  };
}
