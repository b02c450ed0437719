import { evalValidator } from '#schemas/results/rows/formats.schema.ts';
import { definedFields, ownValue, valueAt, type Value, type ValueMap } from '../../core/values.ts';
import type { Row } from '../../matrix/row.schema.ts';
import { isAgentic, isMultiNode, scenarioName } from '../../matrix/row.ts';
import type { Job } from '../../plan/plan.schema.ts';
import type { Settings } from '../../project/settings/settings.schema.ts';
import { identityOf, workerAsRole } from './identity.ts';
import { numberOf, validatedResult } from './read.ts';
import { numbersIn } from './reading.ts';

// lm-eval names a figure `<metric>,<filter>`.
const STRICT = /^exact_match,.*(strict|resolved)/;
const FLEXIBLE = /^exact_match,(?!.*(strict|resolved)).*(flex|extract)/;
const EXACT_MATCH = /^exact_match,/;
const ANY_FIGURE = /^(?![^,]*_stderr,)[^,]+,/;

/** Figures that are always between 0 and 1. The first of these that a task has is its score. */
const SCORES: [pattern: RegExp, name: string][] = [
  [STRICT, 'em_strict'],
  [FLEXIBLE, 'em_flexible'],
  [EXACT_MATCH, 'exact_match'],
  [/^acc,/, 'accuracy'],
];
const LOWER_IS_BETTER = /perplexity|bits_per_byte/;

export interface EvalTask {
  name: string;
  /** Undefined for a task with only figures such as a perplexity. `value` is undefined unless it is from 0 to 1. */
  score: { field: string; value: number | undefined } | undefined;
  /** True even if no figure is a number. */
  hasFigures: boolean;
  /** By lm-eval's names. */
  figures: Record<string, number>;
  samples: { used?: number; all?: number };
  row: ValueMap;
}

export const isExactMatch = (field: string): boolean => EXACT_MATCH.test(field);
const isShare = (value: number | undefined): boolean => value !== undefined && value >= 0 && value <= 1;

/** InferenceX's collector spells a single-node engine as both roles, and a multi-node one by its prefill role too. */
function inferencexIdentity(row: Row): ValueMap {
  const common = { hw: row.runner.toUpperCase(), ...(isAgentic(row) && { isl: 0, osl: 0 }) };
  if (!isMultiNode(row)) {
    const workers = { prefill_num_workers: 1, decode_num_workers: 1 };
    return { ...common, ...workerAsRole(row, 'prefill_'), ...workerAsRole(row, 'decode_'), ...workers };
  }
  const [prefill, decode] = [row.prefill['dp-attn'], row.decode['dp-attn']];
  const dp = prefill === decode ? String(prefill) : `prefill=${prefill},decode=${decode}`;
  return { ...common, tp: row.prefill.tp, ep: row.prefill.ep, dp_attention: dp };
}

/** The fields of an eval's rows, and of its meta_env.json, that say what was evaluated. */
export function evalIdentity(row: Row, conc: number, { results }: Settings): ValueMap {
  const styled = results.evals['row-style'] === 'inferencex' && inferencexIdentity(row);
  return { ...identityOf(row, conc), model_prefix: row['model-prefix'], ...styled };
}

/** The viewer takes an eval's lengths from a word such as `_8k1k_` here. */
function sourceOf({ id, row }: Job, file: string): string {
  const isWhole = !isAgentic(row) && row.isl % 1024 === 0 && row.osl % 1024 === 0;
  return `eval_${isWhole ? `${row.isl / 1024}k${row.osl / 1024}k` : scenarioName(row)}_${id}/${file}`;
}

function scoreField(name: string, figures: ValueMap, result: ValueMap): [field: string, name: string] | undefined {
  const fields = Object.keys(figures).filter((field) => ANY_FIGURE.test(field));
  const [known] = SCORES.flatMap(([pattern, scoreName]) =>
    fields.filter((field) => pattern.test(field)).map((field): [string, string] => [field, scoreName]),
  );
  const metricOf = (field: string): string => field.slice(0, field.indexOf(','));
  const other = fields.find(
    (field) =>
      isShare(numberOf(figures[field])) &&
      !LOWER_IS_BETTER.test(field) &&
      valueAt(result, 'higher_is_better', name, metricOf(field)) !== false,
  );
  return known ?? (other === undefined ? undefined : [other, metricOf(other)]);
}

/** The tasks in lm-eval's file `file`. A group of tasks that has no figure of its own is not one. */
export function tasksIn(job: Job, conc: number, file: string, result: ValueMap, settings: Settings): EvalTask[] {
  const tasks = Object.entries(validatedResult(file, result, evalValidator).results as Record<string, ValueMap>);
  const isStyled = settings.results.evals['row-style'] === 'inferencex';
  const model: Value | undefined = isStyled && typeof result.model_name === 'string' ? result.model_name : undefined;
  return tasks.flatMap(([name, figures]): EvalTask[] => {
    const fields = Object.keys(figures).filter((field) => ANY_FIGURE.test(field));
    const members = valueAt(result, 'group_subtasks', name);
    if (fields.length === 0 && Array.isArray(members) && members.length > 0) return [];
    const value = (field = ''): number | undefined => numberOf(ownValue(figures, field));
    const error = (field = ''): number | undefined => value(field.replace(',', '_stderr,'));
    const [strict, flexible] = [STRICT, FLEXIBLE].map((pattern) => fields.find((field) => pattern.test(field)));
    const [field, scoreName] = scoreField(name, figures, result) ?? [];
    const [used, all] = ['effective', 'original'].map((count) => numberOf(valueAt(result, 'n-samples', name, count)));
    const optional = {
      score_se: error(field),
      em_strict: value(strict),
      em_strict_se: error(strict),
      em_flexible: value(flexible),
      em_flexible_se: error(flexible),
      n_eff: used,
    };
    const row = {
      ...evalIdentity(job.row, conc, settings),
      ...(isStyled && Object.fromEntries(Object.keys(optional).map((key) => [key, null]))),
      ...definedFields({ model, task: name, score: value(field) ?? null, score_name: scoreName ?? null, ...optional }),
      source: sourceOf(job, file),
    };
    const numbers = numbersIn(Object.fromEntries(fields.map((known) => [known, value(known)])));
    const score = field === undefined ? undefined : { field, value: isShare(value(field)) ? value(field) : undefined };
    return [{ name, score, hasFigures: fields.length > 0, figures: numbers, samples: { used, all }, row }];
  });
}
