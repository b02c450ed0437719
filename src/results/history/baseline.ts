import type { IndexGroup, Part } from '#schemas/results/history/run.schema.ts';
import { cached } from '../../core/collections.ts';
import type { Bilingual } from '../../core/diagnostic.ts';
import { InputError } from '../../core/failures.ts';
import type { Plan } from '../../plan/plan.schema.ts';
import type { Context } from '../../ports/context.ts';
import type { Settings } from '../../project/settings/settings.schema.ts';
import type { Baseline, BaselineRow } from '../baseline/baseline.ts';
import { describedRow } from '../baseline/match.ts';
import type { JobResult } from '../collection.ts';
import { textOf } from '../rows/read.ts';
import { openRuns, runFilesIn, strayNotes } from './history.ts';
import { partKey, partOf, partsDigest, sweepId, type RunFile } from './run-file.ts';
import { openStore } from './store.ts';

function rowsOf(
  { shared, points }: IndexGroup,
  { date, commit, runUrl }: RunFile,
  run: number,
  settings: Settings,
): BaselineRow[] {
  const [described, image] = [describedRow(shared, settings), textOf(shared.image)];
  if (!described) return [];
  return points.map(({ conc, fingerprint, samples }) => ({
    described,
    conc,
    fingerprint,
    samples,
    rank: 0,
    run,
    date,
    commit,
    runUrl,
    image,
  }));
}

/**
 * The newest runs of the plan's configs, and of those with the same model and engine, since a config may have been
 * renamed. The sweep itself is left out. Undefined while the history is empty.
 */
export function historyBaseline(
  context: Context,
  plan: Plan,
  { until, place }: { until?: string; place?: string },
  { jobs, runId }: { jobs: JobResult[]; runId?: string },
): Baseline | undefined {
  const store = openStore(context, plan, place);
  const listed = store.list();
  if (!listed && (place ?? until) !== undefined) throw new InputError(`there is no history ${store.name}`);
  const own = [runId, sweepId(jobs)];
  const files = runFilesIn(listed ?? [], until).filter(({ id }) => !own.includes(id));
  if (!files[0]) return undefined;

  const planned = plan.jobs.map(partOf);
  const families = new Set(planned.map(({ family }) => family));
  const waiting = new Set(planned.map(partKey));
  const most = plan.settings.history.runs;
  const counts = new Map<string, number>();
  const isWanted = (part: Part): boolean => families.has(part.family) && (counts.get(partKey(part)) ?? 0) < most;
  const points: BaselineRow[] = [];
  const notes: Bilingual[] = strayNotes(listed ?? []);
  // Without this, a config that has few runs or none would have every file opened.
  const unneeded = new Set<string>();
  function* needed(): Generator<string> {
    for (const { file, parts } of files) if (!unneeded.has(parts)) yield file;
  }
  let position = 0;
  // A resumed sweep keeps results, which must neither count twice for the noise nor be their own baseline.
  const firstSeen = new Map(jobs.map((result) => [sweepId([result]), -1]));
  const isUnseen = ({ source }: IndexGroup['points'][number]): boolean =>
    source === undefined || cached(firstSeen, source, () => position) === position;
  for (const run of openRuns(store, needed(), (note) => notes.push(note))) {
    for (const part of run.parts.filter(isWanted)) {
      const count = (counts.get(partKey(part)) ?? 0) + 1;
      counts.set(partKey(part), count);
      if (count === most) waiting.delete(partKey(part));
      for (const group of part.index(plan.settings) ?? []) {
        const unseen = group.points.filter(isUnseen);
        points.push(...rowsOf({ ...group, points: unseen }, run, position, plan.settings));
      }
    }
    if (!run.parts.some(isWanted)) unneeded.add(partsDigest(run.parts));
    position++;
    if (waiting.size === 0) break;
  }
  if (position === 0) throw new InputError(`no file of the history can be read. ${notes[0]?.en}`);
  return {
    reference: `history@${files[0].time}${place === undefined ? '' : `:${place}`}`,
    isHistory: true,
    points,
    notes,
  };
}
