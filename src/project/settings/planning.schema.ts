import Type, { type TString } from 'typebox';
import { RULES } from '../../core/rules.ts';
import { fields, flag, InsidePath, mapOf, Name, nameList, section, Size } from '../../core/schema/define.ts';

const path = (description: string, value: string): TString => Type.With(InsidePath, { description, default: value });
const Severity = Type.Optional(Type.Enum(['error', 'warning', 'notice']));

const PrimaryLabel = fields({
  trim: flag('Run only the lowest concurrency of each topology'),
  canary: flag('Run the smallest benchmark job first, and stop if it fails'),
  'fail-fast': flag('Cancel the other jobs when one fails'),
});

const ModifierLabel = fields({
  'all-evals': flag('Evaluate every 8k1k and agentic row'),
  'evals-only': flag('Run no throughput jobs; the results are not reusable'),
  'agentic-duration': Type.Optional(
    Type.With(Size, { description: 'Seconds for a shortened agentic run; not reusable' }),
  ),
  'waives-changelog': flag('Make a missing changelog entry a warning'),
  'approves-budget': flag('Allow a sweep above the budget'),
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
    },
    'Where the files are, from the project root',
  ),
  recipes: section(
    {
      root: path('The folder of the recipes', 'recipes/'),
      'may-be-external': flag('A recipe may live in another repository, so a missing file is only a warning'),
      'foreign-frameworks': nameList("Frameworks whose recipes are not srt-slurm's"),
    },
    'How CONFIG_FILE is resolved',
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
    },
    'What rows carry',
  ),
  evals: section(
    {
      'seq-len': Type.With(Name, { default: '8k1k', description: 'The fixed scenario that is evaluated' }),
      'min-conc': Type.With(Size, { default: 16, description: 'The lowest concurrency that is picked by default' }),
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
      'ephemeral-registries': nameList('Registries that expire images', ['ttl.sh']),
    },
    'The rules of `check`',
  ),
};
