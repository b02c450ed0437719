import { without } from '../../core/collections.ts';
import type { Bilingual } from '../../core/diagnostic.ts';
import { canonical } from '../../core/digest.ts';
import type { ValueMap } from '../../core/values.ts';
import type { UnusableFile } from '../rows/read.ts';

export interface Problem {
  kind: 'missing' | 'unusable' | 'duplicate' | 'request-errors' | 'implausible' | 'score-below-floor';
  text: Bilingual;
}

/** One concurrency of a benchmark job, or one task of an eval. It has a row, a problem, or (a low score) both. */
export interface Measurement {
  conc: number;
  task?: string;
  file?: string;
  row?: ValueMap;
  /** The result's numbers, by its own names. */
  metrics?: Record<string, number>;
  problem?: Problem;
  /** Warnings about the figures. They do not fail the job. */
  warnings?: Bilingual[];
}

export interface Measured {
  measurements: Measurement[];
  /** Remarks on unexpected content. They do not fail the job. */
  notes: Bilingual[];
}

export const percent = (share: number): string => `${Number((share * 100).toFixed(2))}%`;

export function missing(conc: number, name: string): Measurement {
  return { conc, problem: { kind: 'missing', text: { en: `\`${name}\` is missing`, zh: `缺少 \`${name}\`` } } };
}

export const unusable = (conc: number, file: string, { text }: UnusableFile): Measurement => ({
  conc,
  file,
  problem: { kind: 'unusable', text },
});

export const unplanned = (name: string, conc: number): Bilingual => ({
  en: `\`${name}\` has a result for concurrency ${conc}, which was not planned and is left out`,
  zh: `\`${name}\` 中并发 ${conc} 的结果不在计划内，已忽略`,
});

/** Identical results count as one. If they differ, none is kept, since we can't know which is right. */
export function single([first, ...others]: [Measurement, ...Measurement[]]): Measurement {
  const content = (row: ValueMap): string => canonical(without(row, 'source'));
  if (others.every(({ row }) => row && first.row && content(row) === content(first.row))) return first;
  const names = [first, ...others].map(({ file }) => `\`${file}\``);
  const text = {
    en: `${names.join(' and ')} are different results for one point`,
    zh: `${names.join(' 和 ')} 是同一测点的重复结果，且内容不一致`,
  };
  return { conc: first.conc, task: first.task, problem: { kind: 'duplicate', text } };
}
