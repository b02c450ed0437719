import path from 'node:path';
import { GATE_ARTIFACT_PREFIX } from '../../cluster/matrices.ts';
import type { Text } from '../../core/diagnostic.ts';
import { parseJson } from '../../core/json.ts';
import { isMap, valueAt, type Value } from '../../core/values.ts';
import type { Plan } from '../../plan/plan.schema.ts';
import type { Files } from '../../ports/files.ts';
import type { Summary } from '../../results/report/summary.schema.ts';
import { recordOf, runLinker, type Step } from '../comment/announce.ts';
import { NEWS, together, type ClosedGate } from '../comment/messages.ts';
import type { Update } from '../comment/run-sections.ts';
import type { RunRecord, RunState } from '../comment/runs.schema.ts';

const LARGEST_GATE_FILE = 2 ** 20;

/** How the jobs and steps before ended, in GitHub's words: `success`, `failure`, `cancelled` or `skipped`. */
export type StageResults = Partial<Record<'plan' | 'gate' | 'stage' | 'fetch' | 'report' | 'save', string>>;

export interface Ending {
  stages: StageResults;
  /** The folder of the downloaded artifacts. */
  results: string;
  summary?: Summary;
}

function closedGates(files: Files, folder: string): ClosedGate[] {
  const isGate = new RegExp(`^(${GATE_ARTIFACT_PREFIX}\\d+/)?${GATE_ARTIFACT_PREFIX}\\d+\\.json$`);
  const verdicts = files
    .list(folder)
    .filter((file) => isGate.test(file))
    .flatMap((file) => {
      const bytes = files.read(path.join(folder, file), LARGEST_GATE_FILE) ?? new Uint8Array();
      return valueAt(parseJson(file, bytes) as Value, 'clusters') ?? [];
    });
  return verdicts.filter(isMap).flatMap(({ id, verdict, reason: en, reasonZh: zh }) => {
    const isWhole = typeof id === 'string' && typeof en === 'string' && typeof zh === 'string';
    return isWhole && verdict !== 'ready' ? { id, reason: { en, zh } } : [];
  });
}

/** A row in the list of runs outlives its report, so it keeps the report's links to the viewer. */
function viewerLinks({ settings }: Plan, runId: number, { comment }: Summary): RunRecord['links'] {
  const linkTo = (page: string): string | undefined => {
    const link = `${settings.viewer?.replace(/\/+$/, '')}/${page}?unofficialRun=${runId}`;
    return comment.en.includes(`(${link})`) ? link : undefined;
  };
  return { performance: linkTo('inference'), accuracy: linkTo('evaluation') };
}

/** What became of a run. The first stage that did not succeed decides. */
export function conclusionOf({ context, github, run }: Step, plan: Plan, { stages, results, summary }: Ending): Update {
  const ended = (state: RunState, text: Text): Update => ({ record: recordOf(plan, run, state), text });
  for (const stage of ['plan', 'gate', 'stage'] as const) {
    if (stages[stage] === 'cancelled') return ended('cancelled', NEWS.cancelled);
    if (stages[stage] !== 'failure') continue;
    const closed = stage === 'gate' ? closedGates(context.files, results) : [];
    return closed.length > 0 ? ended('deferred', NEWS.deferred(closed)) : ended('failed', NEWS.brokenDown(stage));
  }
  const isLost = stages.save !== 'success';
  if (plan.reusedRun !== undefined) {
    const source = runLinker(github)(plan.reusedRun);
    return isLost ? ended('failed', NEWS.brokenDown('save')) : ended('reused', NEWS.reused(source));
  }
  if (!summary) {
    // With every stage in order, only a cancellation between two of them keeps the jobs from starting.
    const wasStopped = stages.fetch !== 'failure' && (stages.report === 'cancelled' || stages.report === 'skipped');
    return wasStopped ? ended('cancelled', NEWS.cancelled) : ended('failed', NEWS.brokenDown('report'));
  }
  const { tables, ...text } = summary.comment;
  const record = recordOf(plan, run, isLost && summary.verdict === 'passed' ? 'failed' : summary.verdict);
  return {
    record: { ...record, links: viewerLinks(plan, run.runId, summary) },
    text: together(isLost && NEWS.brokenDown('save'), text),
    tables: tables === '' ? [] : [tables],
  };
}
