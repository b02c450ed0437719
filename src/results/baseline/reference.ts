import { UsageError } from '../../core/failures.ts';

/** Without runs or dates, a reference means the newest results, and is not frozen yet. */
export type Reference =
  | { source: 'none' }
  | { source: 'file'; path: string }
  | { source: 'runs'; runs: string[] }
  | { source: 'api'; dates: string[] }
  | { source: 'history'; until?: string; place?: string };

const isRunId = (text: string): boolean => /^[1-9]\d{0,14}$/.test(text);
const isDay = (text: string): boolean => /^\d{4}-\d\d-\d\d$/.test(text) && new Date(text).toJSON()?.startsWith(text);

function historyReference(text: string): Reference | undefined {
  const [whole, until, place] = /^history(?:@([^:]*))?(?::(.+))?$/s.exec(text) ?? [];
  if (until !== undefined && !/^\d{8}T\d{9}Z$/.test(until))
    throw new UsageError(
      `the baseline \`${text}\` must name a time as the history's files do, as in \`history@20260807T120000000Z\``,
    );
  return whole === undefined ? undefined : { source: 'history', until, place };
}

/**
 * `none`, `runs`, `run:ID,...`, `api`, `api:YYYY-MM-DD,...`, `history[@TIME][:PLACE]`, and otherwise a path, which may
 * start with `file:`.
 */
export function parseReference(text: string): Reference {
  if (text === 'none') return { source: 'none' };
  if (text === 'runs') return { source: 'runs', runs: [] };
  if (text === 'api') return { source: 'api', dates: [] };
  const [, source, list = ''] = /^(runs?|api):(.*)$/s.exec(text) ?? [];
  if (source === undefined) return historyReference(text) ?? { source: 'file', path: text.replace(/^file:/, '') };
  const items = [...new Set(list.split(',').map((item) => item.trim()))];
  if (source === 'api' && items.every(isDay)) return { source, dates: items };
  if (source !== 'api' && items.every(isRunId)) return { source: 'runs', runs: items };
  const form = source === 'api' ? 'days, as in `api:2026-08-07`' : 'run ids, as in `run:30781313910`';
  throw new UsageError(`the baseline \`${text}\` must name ${form}`);
}
