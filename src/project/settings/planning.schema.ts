import Type, { type TArray, type TEnum, type TOptional, type TString, type TUnsafe } from 'typebox';
import { RULES } from '../../core/rules.ts';
import { fields, flag, InsidePath, mapOf, Name, nameList, section, Size } from '../../core/schema/define.ts';
import type { ValueMap } from '../../core/values.ts';
import { Repeats } from '../configs/verdict.schema.ts';
import { SCRIPT_PLACEHOLDERS } from '../scripts.ts';

const path = (description: string, value: string): TString => Type.With(InsidePath, { description, default: value });
const Severity = Type.Optional(Type.Enum(['error', 'warning', 'notice']));

const placeholders = Object.keys(SCRIPT_PLACEHOLDERS);
const ScriptTemplate = Type.String({
  pattern: `^(?!/)(?!(.*/)?\\.\\.(/|$))([^{}]|\\{(${placeholders.join('|')})\\})+$`,
  description: `A path inside the project, which may have ${placeholders.map((name) => `{${name}}`).join(', ')}`,
});
const scriptTemplates = (scope: string): TArray<TString> =>
  Type.Array(ScriptTemplate, {
    default: [],
    description: `Path templates for ${scope} points; the first that exists counts`,
  });

const ROW_KINDS = ['single-node fixed', 'multi-node fixed', 'single-node agentic', 'multi-node agentic'] as const;
const rowKinds = (how: string): TArray<TEnum<[...typeof ROW_KINDS]>> =>
  Type.Array(Type.Enum([...ROW_KINDS]), { default: [], description: `The kinds of row that have it ${how}` });

const PrimaryLabel = fields({
  trim: flag('Run only the lowest concurrency of each topology'),
  canary: flag('Run the smallest benchmark job first, and stop if it fails'),
  'fail-fast': flag('Cancel the other jobs when one fails'),
});

const ModifierLabel = fields({
  trim: flag('Run only the lowest concurrency of each topology'),
  'all-evals': flag('Evaluate every 8k1k and agentic row'),
  'evals-only': flag('Run no throughput jobs; the results are not reusable'),
  'evals-last': flag('Start the evals only when all benchmarks have ended'),
  'agentic-duration': Type.Optional(
    Type.With(Size, { description: 'Seconds for a shortened agentic run; not reusable' }),
  ),
  'waives-changelog': flag('Make a missing changelog entry a warning'),
  'approves-budget': flag('Allow a sweep above the budget'),
  'accepts-regression': flag('Let a sweep pass although points are beyond a failing threshold'),
  repeats: Type.Optional(Repeats),
});

const siteSchema = (about: string): TOptional<TUnsafe<ValueMap | string>> =>
  Type.Optional(
    Type.Unsafe<ValueMap | string>({
      type: ['object', 'string'],
      description: `A JSON Schema for ${about}, or the path of a file with one`,
    }),
  );

const SiteRule = fields({
  configs: nameList('Keys or patterns of the configs that it is for', ['*']),
  config: siteSchema('the config, with its defaults filled in'),
  recipe: siteSchema('each variant that its points run'),
  severity: Type.Enum(['error', 'warning', 'notice'], {
    default: 'error',
    description: 'Only an error fails the check',
  }),
  message: Type.Optional(
    fields(
      {
        en: Type.With(Name, { description: 'In English' }),
        zh: Type.Optional(Type.With(Name, { description: 'In Chinese' })),
      },
      { description: 'What to tell the author' },
    ),
  ),
});

export const planningFields = {
  paths: section(
    {
      roots: Type.Array(InsidePath, {
        default: ['.'],
        description: 'The project is the first of these that has configs/',
      }),
      masters: Type.Array(InsidePath, {
        default: ['configs/*-master.yaml'],
        minItems: 1,
        description: 'Master files in order; `*` and `?` work in the file name',
      }),
      runners: path('The runners file', 'configs/runners.yaml'),
      changelog: path('The changelog', 'perf-changelog.yaml'),
      scripts: section(
        { 'single-node': scriptTemplates('single-node'), 'multi-node': scriptTemplates('multi-node') },
        "Where a config's own script is. An edit to it needs a changelog entry",
      ),
    },
    'Where the files are, from the project root',
  ),
  recipes: section(
    {
      root: path('The folder of the recipes that CONFIG_FILE names', 'recipes/'),
      'single-node-root': path(
        "The folder of a single-node config's `srt-recipe-dir`",
        'benchmarks/single_node/srt-slurm-recipes/',
      ),
      'multi-node-root': path(
        "The folder of a multi-node config's `srt-recipe-dir`",
        'benchmarks/multi_node/srt-slurm-recipes/',
      ),
      'shared-blocks': path('The folder of the blocks that fragments are laid over', 'configs/srt-recipes/'),
      'fragments-only': flag('The launcher runs only configs that have `srt-recipe-dir`'),
      'may-be-external': flag('A recipe may live in another repository, so a missing file is only a warning'),
      'foreign-frameworks': nameList("Frameworks whose recipes are not srt-slurm's"),
    },
    'Where recipes are found',
  ),
  rows: section(
    {
      'node-count': flag('Multi-node rows carry `node-count`', true),
      'eval-suite': flag('Rows picked for evals carry `eval-framework` and `eval-suite`', true),
      'agentic-seconds': Type.With(Size, { default: 3600, description: "An agentic row's `duration`" }),
      'max-dram-mib': Type.With(Size, {
        default: 2_861_022,
        description: 'The most host memory that a node counts for in `total-cpu-dram-gb`, so that clusters compare',
      }),
      'seq-lens': nameList('The fixed scenarios that a changelog entry may plan, such as 8k1k; if empty, any'),
      'plan-defaults': section(
        {
          'require-power': rowKinds('as false'),
          power: rowKinds('as false'),
          'dwdp-size': rowKinds('as 1 in each role'),
          'decode-cpu-dram-gb': rowKinds('as 0 beside `total-cpu-dram-gb`'),
        },
        'By field: the kinds of row in which `plan --format inferencex` fills it in',
      ),
    },
    'What rows carry',
  ),
  evals: section(
    {
      enabled: flag('Rows are picked for evals, which the launcher must then run', true),
      'seq-len': Type.With(Name, { default: '8k1k', description: 'The fixed scenario that is evaluated' }),
      'min-conc': Type.With(Size, { default: 16, description: 'The lowest concurrency that is picked by default' }),
      'every-agentic-series': flag(
        'Every agentic series gets a pick in every matrix, even one with a vendor suite or only low concurrencies',
      ),
      'by-engine-environment': flag(
        'Agentic rows whose recipes set different variables for the engine are different series',
      ),
      'drop-collisions': flag('Of evals that the viewer could not tell apart, only one runs'),
      'trim-before-selecting': flag(
        'With `--evals-only`, `--trim-conc` moves a pick to the lowest concurrency of all rows, not of the picks',
      ),
      'trim-keeps-suite': flag('A row that gets its pick from trimming also gets its framework and suite', true),
      'vendor-suites': mapOf(
        fields({
          framework: Type.With(Name, { description: "The rows' `eval-framework`" }),
          suite: Type.With(Name, { description: "The rows' `eval-suite`" }),
        }),
        'By model prefix: a suite that every agentic row of the model runs',
      ),
    },
    'Which rows are evaluated',
  ),
  labels: section(
    {
      primary: mapOf(PrimaryLabel, 'Labels that start a sweep'),
      modifiers: mapOf(ModifierLabel, 'Labels that adjust one'),
    },
    'The label table. Labels are added to the usual ones; set one to null to remove it',
  ),
  jobs: section(
    {
      'time-limit-minutes': Type.With(Size, { default: 480, description: 'For jobs whose recipe sets no limit' }),
      'runner-labels': nameList("Labels that jobs ask for beside the row's runner"),
      'background-prefix': Type.String({
        default: 'klaud | ',
        description: 'Starts the job names of a run that is marked as background work',
      }),
    },
    'What every job gets',
  ),
  cost: section(
    {
      'budget-gpu-hours': Type.Optional(
        Type.Number({ minimum: 0, description: "The most that a sweep's floor may be without approval" }),
      ),
      'fixed-point-minutes': Type.Number({
        minimum: 0,
        default: 0,
        description: 'What the floor counts for a fixed-sequence point',
      }),
    },
    'The cost estimate and its gate',
  ),
  checks: section(
    {
      severity: section(
        Object.fromEntries(Object.keys(RULES).map((rule) => [rule, Severity])),
        'Another severity, by rule id',
      ),
      rules: Type.Record(Type.String({ pattern: '^[A-Za-z0-9][\\w.-]*$' }), SiteRule, {
        default: {},
        additionalProperties: false,
        description: "By id: this site's own rules, reported as `site/<id>`",
      }),
      'ephemeral-registries': nameList('Registries that expire images', ['ttl.sh']),
    },
    'The rules of `check`',
  ),
};
