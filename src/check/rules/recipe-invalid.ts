import { finding, type Bilingual, type Diagnostic } from '../../core/diagnostic.ts';
import { isMap, type Value } from '../../core/values.ts';
import { shortened } from '../../core/wording.ts';
import type { Recipe } from '../../project/recipes/recipe.ts';
import { countIn, isSchema2, timeLimitOf } from '../../project/recipes/resources.ts';
import { clustersRunningRecipes, type RecipeSubject } from './rule.ts';

interface FieldType {
  wanted: Bilingual;
  /** Dotted keys, in which `*` is any key. */
  fields: string[];
  accepts(value: Value, recipe: Recipe, keys: string[]): boolean;
}

/** PyYAML reads `4:00:00` without quotes as a number in base 60. `04:00:00` stays text. */
const isBase60 = (recipe: Recipe, keys: string[]): boolean => {
  const node = recipe.nodeAt(keys);
  return node?.kind === 'scalar' && node.plain && /^[1-9]\d*(:[0-5]?\d)+$/.test(node.text);
};

/** Slurm's ways to ask for no limit. */
const NO_TIME_LIMIT = /^(unlimited|infinite|-1|(0+-)?0+(:0+){0,2})$/i;

const ROLES = ['prefill', 'decode', 'agg'];

const FIELD_TYPES: FieldType[] = [
  {
    wanted: { en: 'a mapping of fields', zh: '由字段组成的映射' },
    fields: [
      'model',
      'resources',
      'slurm',
      'backend',
      'frontend',
      'benchmark',
      'dynamo',
      'environment',
      'roles',
      'roles.*',
    ],
    accepts: isMap,
  },
  {
    wanted: { en: 'a whole number', zh: '整数' },
    fields: [
      ...ROLES.flatMap((role) => [`${role}_nodes`, `${role}_workers`, `gpus_per_${role}`]).map(
        (key) => `resources.${key}`,
      ),

      'resources.gpus_per_node',
      'roles.*.nodes',
      'roles.*.workers',
      'roles.*.gpus',
      'benchmark.isl',
      'benchmark.osl',
      'health_check.max_attempts',
      'health_check.interval_seconds',
    ],
    accepts: (value) => countIn(value) !== undefined,
  },
  {
    wanted: { en: 'text; put a number in quotes', zh: '文本；数字请加引号' },
    fields: [
      'name',
      'model.path',
      'model.container',
      'model.precision',
      'resources.gpu_type',
      'benchmark.type',
      'slurm.account',
      'slurm.partition',
      'dynamo.version',
      'dynamo.hash',
      'dynamo.wheel',
    ],
    accepts: (value) => typeof value === 'string',
  },
  {
    wanted: { en: 'true or false', zh: ' true 或 false' },
    fields: ['dynamo.install', 'resources.spread_workers', 'frontend.enable_multiple_frontends'],
    accepts: (value) => typeof value !== 'object' && /^(true|false|yes|no|on|off|[tfyn01])$/i.test(String(value)),
  },
  {
    wanted: {
      en: 'one of Slurm\'s time limits in quotes, such as `"04:00:00"`',
      zh: '带引号的 Slurm 时限，如 `"04:00:00"`',
    },
    fields: ['slurm.time_limit'],
    accepts: (value, recipe, keys) =>
      typeof value === 'string' &&
      !isBase60(recipe, keys) &&
      (value === '' || timeLimitOf(recipe) !== undefined || NO_TIME_LIMIT.test(value)),
  },
];

/** The variables of schema 1, which srtctl 1 takes only as text. */
const VARIABLES: FieldType = {
  wanted: { en: 'text; put it in quotes', zh: '文本；请加引号' },
  fields: [
    'environment.*',
    'benchmark.env.*',
    'frontend.env.*',
    ...['prefill', 'decode', 'aggregated'].map((role) => `backend.${role}_environment.*`),
  ],
  accepts: (value) => typeof value === 'string',
};

const STEPS = new Map([...FIELD_TYPES, VARIABLES].map((type) => [type, type.fields.map((field) => field.split('.'))]));

/** The keys of the values that a type refuses. Null stands for a value that is not set. */
function refusedBy(type: FieldType, recipe: Recipe): string[][] {
  const refused: string[][] = [];
  const keys: string[] = [];
  const visit = (value: Value | undefined, steps: string[]): void => {
    const step = steps[keys.length];
    if (value === undefined || value === null) return;
    if (step === undefined && !type.accepts(value, recipe, keys)) refused.push([...keys]);
    if (step === undefined || !isMap(value)) return;
    for (const key of step === '*' ? Object.keys(value) : [step]) {
      keys.push(key);
      visit(value[key], steps);
      keys.pop();
    }
  };
  for (const steps of STEPS.get(type) ?? []) visit(recipe.content, steps);
  return refused;
}

function* wrongValues(recipe: Recipe, type: FieldType, severity?: Diagnostic['severity']): Generator<Diagnostic> {
  for (const keys of refusedBy(type, recipe)) {
    const value = recipe.get(...keys);
    const [name, typed] = [keys.join('.'), shortened(recipe.text(...keys) ?? JSON.stringify(value), 80)];
    const message = {
      en: `\`${name}\` is \`${typed}\`, so the job would be refused: it must be ${type.wanted.en}`,
      zh: `\`${name}\` 为 \`${typed}\`，任务会被拒绝：它必须是${type.wanted.zh}`,
    };
    yield finding('recipe/invalid', recipe.place(...keys), message, { severity, subject: `${name} ${typed}` });
  }
}

export function* checkRecipeValues(subject: RecipeSubject): Generator<Diagnostic> {
  const { recipe } = subject;
  for (const type of FIELD_TYPES) yield* wrongValues(recipe, type);
  // A team's own launcher may complete a recipe before srtctl reads it.
  const severity = clustersRunningRecipes(subject).length > 0 ? 'error' : 'warning';
  if (recipe.isFragment) return;
  if (!isSchema2(recipe)) yield* wrongValues(recipe, VARIABLES, severity);
  if ((recipe.get('name') ?? null) !== null) return;
  const message = { en: 'this recipe has no `name`, which srtctl requires', zh: '此配方缺少 srtctl 要求的 `name`' };
  yield finding('recipe/invalid', recipe.place('name'), message, { severity, subject: 'name' });
}
