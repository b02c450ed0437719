import Type, { type Static } from 'typebox';
import { fields, flag, InsidePath, mapOf, Name, nameList, section, Words } from '../../core/schema/define.ts';
import { OWN_VARIABLES, type Variables } from '../variables.ts';
import { Capacity } from './capacity.schema.ts';
import { Srtctl } from './srtctl.schema.ts';

const variables = {
  type: 'object',
  additionalProperties: false,
  patternProperties: {
    '^[A-Za-z_]\\w*$': Type.String({
      pattern: '^[^\\x00]*$',
      description: 'Text, for a variable other than those by which sweepgate finds, watches and cleans up a job',
    }),
    [`^(${OWN_VARIABLES})$`]: { not: {} },
  },
};
const JobVariables = Type.Unsafe<{ 'single-node'?: Variables; 'multi-node'?: Variables }>({
  ...variables,
  properties: {
    'single-node': { ...variables, description: 'Those for single-node jobs only' },
    'multi-node': { ...variables, description: 'Those for multi-node jobs only' },
  },
  default: {},
  description: 'Variables for all jobs, by name',
});

const Passed = Type.String({
  pattern: '^(?!(INPUT|ACTIONS|STATE|SWEEPGATE)_|(GITHUB|GH)_TOKEN$)[A-Za-z_]\\w*$',
  description: "A variable's name, other than the runner's own tokens and inputs",
});

const DERIVED_VALUES = [
  'workspace',
  'python',
  'nodes',
  'highest-concurrency',
  'prefill-settings',
  'decode-settings',
] as const;
export type DerivedValue = (typeof DERIVED_VALUES)[number];

const SourcedFile = fields({
  file: InsidePath,
  jobs: Type.Optional(Type.Enum(['single-node', 'multi-node'], { description: 'By default, all' })),
  'if-present': flag('Skip it if the repository lacks it'),
});

/** What a job runs under each driver: the setting `command`, or its recipe. */
export const DRIVER_RUNS = { process: 'command', slurm: 'command', srtctl: 'recipe' } as const;
export type DriverName = keyof typeof DRIVER_RUNS;

const launcherFields = {
  driver: Type.Optional(
    Type.Enum(Object.keys(DRIVER_RUNS) as [DriverName], { description: 'How jobs start; `process` if none is set' }),
  ),
  command: Type.Optional(
    Type.With(Words, {
      description: "A job's program, as words. `{runner}` is the runner's name up to its first `_`",
    }),
  ),
  container: Type.Optional(
    Type.Enum(['never', 'single-node', 'always'], {
      description:
        'Which jobs the `slurm` driver starts in a container: `single-node` with `squash` or a `runtime` other than `enroot`, else `never`',
    }),
  ),
  runtime: Type.Optional(
    Type.Enum(['enroot', 'apptainer', 'docker', 'podman'], {
      description: 'What starts and stages containers; `enroot`, through pyxis, if none is set',
    }),
  ),
  srtctl: Type.Optional(Srtctl),
};
const Launcher = fields(launcherFields);
export type Launcher = Static<typeof Launcher>;

const ClusterSettings = fields({
  ...launcherFields,
  frameworks: Type.Optional(Type.Record(Type.String(), Launcher, { description: "Overrides by a row's framework" })),
  capacity: Type.Optional(
    Type.Enum(['telemetry', 'sinfo', 'none'], {
      description: "The gate's source: `sinfo` with the `slurm` and `srtctl` drivers, else `none`",
    }),
  ),
  'control-runner': Type.Optional(
    Type.With(Name, { description: 'The runner label for `sinfo` and staging; by default `cluster:<id>`' }),
  ),
});

export const launchFields = {
  launch: section(
    {
      ...launcherFields,
      env: JobVariables,
      'derived-env': Type.Record(Passed, Type.Enum(DERIVED_VALUES), {
        default: {},
        description: 'By variable: a value that is worked out for each job, and is used unless something else sets it',
      }),
      source: Type.Array(SourcedFile, {
        default: [],
        description: 'Shell files that bash reads in turn before a job starts. The job gets what they export',
      }),
      'random-range-ratio': Type.Number({
        minimum: 0,
        maximum: 1,
        default: 0.8,
        description: '`RANDOM_RANGE_RATIO`: a random prompt has from this share of the planned length to all of it',
      }),
      secrets: Type.Array(Passed, {
        default: ['HF_TOKEN'],
        description:
          'Variables that jobs get, and whose values are hidden in logs. `init` writes them into the workflows',
      }),
      'pass-env': Type.Array(Passed, { default: [], description: "More of the runner's variables that jobs get" }),
      keep: nameList("Patterns for the files, beside results, that are kept from a job's workspace", [
        '**/*.{log,out,err}',
        '*.{csv,jsonl}',
      ]),
      'exclude-files': nameList("Patterns, as in .gitignore, for the files that jobs' workspaces do not need"),
      retries: Type.Integer({
        minimum: 0,
        maximum: 2,
        default: 2,
        description: 'How often a job starts again after a transient failure',
      }),
      'queue-minutes': Type.Number({
        exclusiveMinimum: 0,
        maximum: 10_080,
        default: 360,
        description: "How long a job may wait in Slurm's queue",
      }),
      'silence-minutes': Type.Optional(
        Type.Number({
          exclusiveMinimum: 0,
          description: 'A running job is ended once none of its logs has grown for this long. By default, never',
        }),
      ),
      'poll-seconds': Type.Number({
        minimum: 0.1,
        maximum: 120,
        default: 5,
        description: 'The time between two calls of `squeue`',
      }),
      'cancel-by-runner-name': flag(
        "The `process` driver's command submits Slurm jobs named as the runner; cancel them when it ends",
      ),
      'runner-name-prefixes': nameList(
        "With `cancel-by-runner-name`: what else may stand before the runner's name in those names",
      ),
    },
    'How jobs start, where `clusters` says nothing else',
  ),
  clusters: mapOf(ClusterSettings, 'How each cluster of the runners file is used, by its id'),
  capacity: Capacity,
};
