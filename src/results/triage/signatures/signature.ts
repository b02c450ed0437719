import type { CauseId } from '../causes.ts';

/**
 * How much a line says about why the job failed, from most to least:
 * - `decisive`: the node or its hardware failed, after which processes fail with any error.
 * - `root`: an error that is its own explanation.
 * - `secondary`: an error that an error in another process can also lead to.
 * - `vague`: a wrapper's message or a signal, which names the cause only roughly.
 * - `symptom`: what the launcher or the client reports after another error.
 * - `warning`: printed by healthy jobs too.
 */
export const RANKS = ['decisive', 'root', 'secondary', 'vague', 'symptom', 'warning'] as const;
export type Rank = (typeof RANKS)[number];

/** A regular expression, or another test of a line. Expressions must take linear time: bound every gap in them. */
export interface Pattern {
  test(line: string): boolean;
}

export interface LogSignature {
  id: CauseId;
  rank: Rank;
  /** All patterns must match the same line. */
  patterns: Pattern[];
}

const ranked =
  (rank: Rank) =>
  (id: CauseId, ...patterns: Pattern[]): LogSignature => ({ id, rank, patterns });

export const decisive = ranked('decisive');
export const root = ranked('root');
export const secondary = ranked('secondary');
export const vague = ranked('vague');
export const symptom = ranked('symptom');
export const warning = ranked('warning');

/** One expression that matches what any of these match, in upper or lower case. */
export const anyOf = (...expressions: RegExp[]): RegExp =>
  new RegExp(expressions.map(({ source }) => source).join('|'), 'i');

export const not = (pattern: Pattern): Pattern => ({ test: (line) => !pattern.test(line) });

export const FAILED = /fail|error|cannot|can't|unable|could ?n[o']t/i;
