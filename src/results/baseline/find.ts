import path from 'node:path';
import { InputError } from '../../core/failures.ts';
import { ROW_ARTIFACTS } from '../../core/names.ts';
import { ownValue } from '../../core/values.ts';
import type { Plan } from '../../plan/plan.schema.ts';
import type { Context } from '../../ports/context.ts';
import type { Files } from '../../ports/files.ts';
import type { GitHub } from '../../ports/github.ts';
import { collectionOf, type JobResult } from '../collection.ts';
import { historyBaseline } from '../history/baseline.ts';
import type { BenchmarkApi } from './api.ts';
import { inOrder, joined, readPoints, type Baseline, type BaselineRows } from './baseline.ts';
import { matchPoints } from './compare.ts';
import { parseReference } from './reference.ts';
import { namedRuns, newestRuns } from './runs.ts';

export interface BaselineSources {
  api: BenchmarkApi;
  /** Opened only for a baseline from runs. */
  github(): Promise<GitHub>;
}

export interface BaselineOptions {
  plan: Plan;
  /** By default the setting `baseline.source`. */
  reference?: string;
  /** The sweep's results, if it has already run. */
  jobs?: JobResult[];
  /** The run that is being reported, which is not its own baseline. */
  runId?: string;
}

const ROW_FILES = ROW_ARTIFACTS.map(({ file }) => file);
const isRowFile = (file: string): boolean => ROW_FILES.includes(path.basename(file));

function fromFiles(files: Files, given: string, { settings }: Plan): Baseline {
  const listed = files.list(given);
  const inside = listed.filter(isRowFile).map((file) => path.join(given, file));
  if (listed.length > 0 && inside.length === 0)
    throw new InputError(`the folder ${given} has no ${ROW_FILES.join(' or ')}`);
  const parts = (listed.length > 0 ? inside : [given]).map((name, run) =>
    readPoints({ name, read: () => files.read(name) }, {}, settings, run),
  );
  return { reference: `file:${given}`, ...joined(parts) };
}

async function published(api: BenchmarkApi, plan: Plan, dates: (string | undefined)[]): Promise<BaselineRows> {
  const { jobs, settings } = plan;
  const { api: address, 'model-names': names } = settings.baseline;
  if (address === undefined) throw new InputError('a baseline from the API needs the setting `baseline.api`');
  const prefixes = new Set(jobs.filter(({ kind }) => kind === 'benchmark').map(({ row }) => row['model-prefix']));
  const notes = [...prefixes]
    .filter((prefix) => !Object.hasOwn(names, prefix))
    .map((prefix) => ({
      en: `\`${prefix}\` has no name in the setting \`baseline.model-names\`, so the API was not asked for it`,
      zh: `设置 \`baseline.model-names\` 中没有 \`${prefix}\` 的名称，未向 API 查询其基线`,
    }));
  const models = new Set([...prefixes].flatMap((prefix) => ownValue(names, prefix) ?? []));
  const days: BaselineRows[] = [];
  for (const date of dates) {
    const parts: BaselineRows[] = [];
    for (const model of models) {
      const bytes = await api.benchmarks(address, model, date);
      parts.push(readPoints({ name: `benchmarks?model=${model}`, read: () => bytes }, { date }, settings));
    }
    days.push(joined(parts));
  }
  return joined([{ points: [], notes }, inOrder(days)]);
}

/** The newest rows, under a reference to the days on which those that the plan needs were published. */
async function newestPublished(api: BenchmarkApi, plan: Plan, jobs: JobResult[]): Promise<Baseline> {
  const rows = await published(api, plan, [undefined]);
  const days = matchPoints(jobs, rows, plan.settings).flatMap(({ rows: [row] }) => row?.date?.slice(0, 10) ?? []);
  return { ...rows, reference: days.length > 0 ? `api:${[...new Set(days)].sort().reverse().join(',')}` : 'api' };
}

/** The rows that a reference selects. Undefined for `none`, or if no earlier run has any of the plan's points. */
export async function findBaseline(
  context: Context,
  sources: BaselineSources,
  { plan, reference: text = plan.settings.baseline.source, jobs = collectionOf(plan, []).jobs, runId }: BaselineOptions,
): Promise<Baseline | undefined> {
  const reference = parseReference(text);
  if (reference.source === 'none') return undefined;
  if (reference.source === 'file') return fromFiles(context.files, reference.path, plan);
  if (reference.source === 'history') {
    const found = historyBaseline(context, plan, reference, { jobs, runId });
    // Earlier releases read this word as a path, and a script that keeps its rows there must not lose its baseline.
    return found ?? (context.files.list(text).some(isRowFile) ? fromFiles(context.files, text, plan) : undefined);
  }
  if (reference.source === 'runs') {
    const github = await sources.github();
    return reference.runs.length > 0 ? namedRuns(github, plan, reference.runs) : newestRuns(github, plan, jobs, runId);
  }
  if (reference.dates.length === 0) return newestPublished(sources.api, plan, jobs);
  return { ...(await published(sources.api, plan, reference.dates)), reference: text };
}

/**
 * A frozen baseline, with the newest results for points that it lacks, as after a trimmed first run or when a later
 * commit adds a config. The additions go last in the reference, so the frozen points do not change.
 */
export async function findFrozenBaseline(
  context: Context,
  sources: BaselineSources,
  options: BaselineOptions & { reference: string; jobs: JobResult[] },
): Promise<Baseline | undefined> {
  const { plan, reference } = options;
  const frozen = await findBaseline(context, sources, options);
  const { source } = parseReference(reference);
  if (source !== 'runs' && source !== 'api') return frozen;
  const lacking = matchPoints(options.jobs, frozen, plan.settings).filter(({ unmatched }) => unmatched === 'absent');
  if (lacking.length === 0) return frozen;
  const jobs = lacking.map((point) => ({ ...point.result, measurements: [point] }));
  const newest = await findBaseline(context, sources, { ...options, jobs, reference: source });
  const listed = (text = ''): string[] => text.split(/[:,]/).slice(1);
  const added = listed(newest?.reference).filter((item) => !listed(reference).includes(item));
  if (added.length === 0) return frozen;
  return findBaseline(context, sources, { ...options, reference: [reference, ...added].join(',') });
}
