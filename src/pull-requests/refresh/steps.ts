import { hasLabel } from '../../plan/policy.ts';
import type { Settings } from '../../project/settings/settings.schema.ts';
import type { Closing, Progress, Smoke, SmokeResult } from './progress.schema.ts';

export const DAY_MS = 86_400_000;
/** How long GitHub gets to list a dispatched run, or to end a cancelled one. */
const GRACE_MS = 10 * 60_000;

/** The id of the cause that a cancelled smoke run gets. */
export const CANCELLED = 'cancelled';

/** A candidate's pull request as it is now. */
export interface CandidateState {
  now: number;
  open: boolean;
  draft: boolean;
  labels: string[];
  /** The tip of its branch. Undefined once that is deleted. */
  head: string | undefined;
  progress: Progress;
  /** The run of the last smoke, where GitHub has one. */
  run: { id: number; ended: boolean } | undefined;
  /** Its runs that have not ended: smokes, and whatever its branch started. Looked up only when it is ending. */
  activeRuns: number[];
}

export type Rules = Settings['refresh'];

export type IdleReason = 'handed-off' | 'finished' | 'running' | 'needs-repair';

export type RefreshStep =
  | { take: 'rest'; why: IdleReason }
  /** `again` sends the last smoke anew, since it never became a run. */
  | { take: 'dispatch'; commit: string; again: boolean }
  | { take: 'note-run'; run: number }
  | { take: 'note-result'; run: number }
  | { take: 'link'; commit: string }
  | { take: 'end'; reason: Closing['reason'] }
  | { take: 'cancel'; runs: number[]; force: boolean }
  | { take: 'mark-ready' | 'label' | 'close' | 'delete-branch' | 'finish' };

/** Every commit after the first that got a smoke run. */
export const repairsIn = ({ smokes }: Progress): number =>
  Math.max(0, new Set(smokes.map(({ commit }) => commit)).size - 1);

const rest = (why: IdleReason): RefreshStep => ({ take: 'rest', why });
const end = (reason: Closing['reason']): RefreshStep => ({ take: 'end', reason });

const dispatchStep = (commit: string, again = false): RefreshStep => ({ take: 'dispatch', commit, again });

function closingStep({ now, open, head, activeRuns }: CandidateState, ending: Closing): RefreshStep {
  if (activeRuns.length > 0) return { take: 'cancel', runs: activeRuns, force: now - ending.at > GRACE_MS };
  if (open) return { take: 'close' };
  return { take: head === undefined ? 'finish' : 'delete-branch' };
}

/** A cancellation is not a failure: we cancel after a push. Different faults can share an id, so compare summaries too. */
function isSameFailure({ cause }: SmokeResult, other: SmokeResult | undefined): boolean {
  if (!cause || cause.id === CANCELLED) return false;
  // An unknown error's id is a digest of its text. Its summary also has its ranks, times and paths.
  const isDigest = cause.id.startsWith('unknown-');
  return cause.id === other?.cause?.id && (isDigest || cause.summary.en === other.cause.summary.en);
}

function afterFailure(
  { now, progress }: CandidateState,
  last: Smoke,
  result: SmokeResult,
  settings: Rules,
): RefreshStep {
  const { kind } = result;
  const earlier = progress.smokes.slice(0, -1);
  if (kind === 'blocking') return end('blocked');
  if (earlier.some((smoke) => isSameFailure(result, smoke.result))) return end('repeated');
  const needsRepair = kind === 'workload' || kind === 'unknown';
  if (needsRepair && repairsIn(progress) >= settings['max-repairs']) return end('exhausted');
  const since = needsRepair ? result : (earlier.find(({ commit }) => commit === last.commit)?.result ?? result);
  if (now - since.at > settings['patience-days'] * DAY_MS) return end('stuck');
  return needsRepair ? rest('needs-repair') : dispatchStep(last.commit);
}

function advance(state: CandidateState, head: string, settings: Rules): RefreshStep {
  const { now, draft, progress, run } = state;
  const last = progress.smokes.at(-1);
  if (!last) return dispatchStep(head);
  if (head === progress.link?.commit) return { take: draft ? 'mark-ready' : 'label' };

  if (!last.result) {
    if (run?.ended) return { take: 'note-result', run: run.id };
    if (run && last.run === undefined) return { take: 'note-run', run: run.id };
    if (!run && now - last.sentAt <= GRACE_MS) return rest('running');
    if (head === last.commit) return run ? rest('running') : dispatchStep(head, true);
    // Its result would be about a commit that nobody means to merge.
    if (run) return { take: 'cancel', runs: [run.id], force: false };
  }
  if (last.result && head === last.commit) {
    return last.result.kind === 'passed'
      ? { take: 'link', commit: head }
      : afterFailure(state, last, last.result, settings);
  }
  return repairsIn(progress) >= settings['max-repairs'] ? end('exhausted') : dispatchStep(head);
}

/** The one step that is due. Taking it changes the state, so a run that dies at any point is continued by the next. */
export function dueStep(state: CandidateState, { refresh, labels }: Pick<Settings, 'refresh' | 'labels'>): RefreshStep {
  const { open, head, progress } = state;
  if (hasLabel(state.labels, refresh['hand-off-label'])) return rest('handed-off');
  if (progress.finished) return rest('finished');
  if (progress.ending) return closingStep(state, progress.ending);
  if (!open || head === undefined) return rest('finished');
  if (Object.keys(labels.primary).some((name) => hasLabel(state.labels, name))) {
    // Whoever starts the sweep before we do has taken over, and a second primary label would be a conflict.
    return progress.link ? { take: 'finish' } : rest('handed-off');
  }
  return advance(state, head, refresh);
}
