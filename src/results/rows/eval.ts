import { ownValue, valueAt, type ValueMap } from '../../document/values.ts';
import type { Row } from '../../matrix/row.schema.ts';
import { evalShape } from './formats.schema.ts';
import { definedFields, identityOf } from './identity.ts';
import { held, numberOf, Unusable } from './read.ts';

export const EVAL_META_FILE = 'meta_env.json';

export const isEvalResult = (name: string): boolean => /^results.*\.json$/.test(name);

const STRICT = 'exact_match,strict-match';
const FLEXIBLE = 'exact_match,flexible-extract';
/** lm-eval names a figure `<metric>,<filter>`. The first of these that a task has is its score. */
const SCORES = [/^exact_match,strict-match$/, /^exact_match,/, /^acc,/, /^(?![^,]*_stderr,)[^,]+,/];

export interface Score {
  task: string;
  score: number;
  row: ValueMap;
}

/** One for each task in lm-eval's file that has a score; a group of tasks may have none. */
export function scoresOf(row: Row, conc: number, name: string, result: ValueMap): Score[] {
  const tasks = Object.entries(held(name, result, evalShape).results as Record<string, ValueMap>);
  const scores = tasks.flatMap(([task, figures]): Score[] => {
    const value = (field: string): number | undefined => numberOf(ownValue(figures, field));
    const error = (field: string): number | undefined => value(field.replace(',', '_stderr,'));
    const fields = Object.keys(figures);
    const [field = ''] = SCORES.flatMap((pattern) => fields.filter((known) => pattern.test(known)));
    const score = value(field);
    if (field === '') return [];
    if (score === undefined || score < 0 || score > 1) {
      throw new Unusable(name, {
        en: `has no score from 0 to 1 for \`${task}\``,
        zh: `中 \`${task}\` 的得分不是 0 到 1 之间的数`,
      });
    }
    const measured = definedFields({
      task,
      score,
      score_se: error(field),
      em_strict: value(STRICT),
      em_strict_se: error(STRICT),
      em_flexible: value(FLEXIBLE),
      em_flexible_se: error(FLEXIBLE),
      n_eff: numberOf(valueAt(result, 'n-samples', task, 'effective')),
    });
    return [{ task, score, row: { ...identityOf(row, conc), ...measured } }];
  });
  if (scores.length === 0) throw new Unusable(name, { en: 'has no scores', zh: '中没有任何得分' });
  return scores;
}
