import { isAgentic, isMultiNode } from '../../matrix/row.ts';
import type { Job } from '../../plan/plan.schema.ts';
import { numberOf } from './read.ts';

/** The name of the result script's output for a result file. */
export const processedName = (name: string): string => `agg_${name}`;

export interface RoleGpuCounts {
  all: number;
  prefill: number;
  /** 0 if prefill and decode are not separate. */
  decode: number;
}

/** What a benchmark result's name says. */
export interface NameFacts {
  conc?: number;
  gpus?: RoleGpuCounts;
}

const lastNumber = (pattern: RegExp, text: string): number | undefined =>
  numberOf([...text.matchAll(pattern)].at(-1)?.[1]);

const countsGpusInName = (row: Job['row']): boolean => isMultiNode(row) && !isAgentic(row);

/** Undefined for a file that is not one of a benchmark job's results. */
export function factsInName({ id, row }: Job, name: string): NameFacts | undefined {
  if (typeof row.conc === 'number') return name === `${id}.json` ? { conc: row.conc } : undefined;
  // benchmark_serving can save a second file, for PyTorch's dashboard.
  if (!name.startsWith(`${id}_`) || !name.endsWith('.json') || name.endsWith('.pytorch.json')) return undefined;
  const rest = name.slice(id.length);
  const conc = lastNumber(/_(?:c|conc|concurrency)_?(\d+)(?=[_.])/g, rest);
  if (!countsGpusInName(row)) return /^_conc\d+\.json$/.test(rest) ? { conc } : undefined;
  const all = lastNumber(/_gpus_(\d+)/g, rest);
  if (all === undefined) return undefined;
  const [prefill, decode] = [lastNumber(/_ctx_(\d+)/g, rest), lastNumber(/_gen_(\d+)/g, rest)];
  const isSplit = prefill !== undefined && decode !== undefined;
  return { conc, gpus: isSplit ? { all, prefill, decode } : { all, prefill: all, decode: 0 } };
}

export function expectedFile({ id, row }: Job, conc: number): string {
  if (typeof row.conc === 'number') return `${id}.json`;
  return countsGpusInName(row) ? `${id}_*_conc${conc}_gpus_*.json` : `${id}_conc${conc}.json`;
}
