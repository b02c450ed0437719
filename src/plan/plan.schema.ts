import Type, { type Static } from 'typebox';
import { ChangelogEntry } from '../changelog/entry.schema.ts';
import { Commit, Count, defineValidator, Name, Size, tolerant } from '../core/schema/define.ts';
import { Row } from '../matrix/row.schema.ts';
import { ownFileFields } from '../project/configs/master.schema.ts';
import { LatencyTarget, Repeats, Thresholds } from '../project/configs/verdict.schema.ts';
import { RunnersFile } from '../project/runners/runners.schema.ts';
import { Settings } from '../project/settings/settings.schema.ts';
import { PLAN_VERSION } from './version.ts';
import { originFields, Shard } from './workflow.schema.ts';

export const JobId = Type.String({
  pattern: '^[A-Za-z0-9][\\w.-]{0,99}$',
  description: 'Letters, digits, `_`, `.` and `-`',
});
const CommitOrNull = Type.Union([Commit, Type.Null()]);

const Job = Type.Object({
  id: Type.With(JobId, {
    description: 'Unique in the plan, and the same wherever the same work is planned. Also RESULT_FILENAME',
  }),
  name: Name,
  kind: Type.Enum(['benchmark', 'eval']),
  config: Name,
  row: Row,
  variant: Type.Optional(
    Type.With(Name, { description: "The parameters and settings in which its config's rows differ" }),
  ),
  reference: Type.Optional(
    Type.Object(
      { config: Name, traits: Type.Record(Type.String(), Type.String()) },
      { description: 'The points of this sweep that its own are compared with' },
    ),
  ),
  repeatOf: Type.Optional(Type.With(JobId, { description: 'The job whose points it measures once more' })),
  carriedFrom: Type.Optional(
    Type.Integer({ minimum: 1, description: 'The run that measured it, so that a workflow does not run it again' }),
  ),
  thresholds: Type.Optional(Thresholds),
  latencyTarget: Type.Optional(LatencyTarget),
  runsOn: Type.Array(Name, { minItems: 1 }),
  clusters: Type.Array(Name, { description: 'The clusters that its runner label reaches' }),
  nodes: Size,
  gpus: Count,
  heldGpus: Type.Optional(Type.With(Count, { description: 'Where it takes whole nodes, and so more than `gpus`' })),
  timeLimitMinutes: Size,
  recipe: Type.Optional(
    Type.Object({
      file: Type.With(Name, { description: 'From the repository root' }),
      selector: Type.Optional(Type.String()),
      shared: Type.Optional(Type.Array(Name, { description: 'The shared blocks under a fragment, the lowest first' })),
      digest: Type.With(Name, { description: 'Of its parsed content, before the row is filled in' }),
    }),
  ),
  ...ownFileFields,
  assumed: Type.Array(Type.Enum(['nodes', 'time-limit']), { description: 'Figures that no file states' }),
});
export type Job = Static<typeof Job>;

const Policy = Type.Object({
  label: Type.Optional(Type.With(Name, { description: 'The primary label' })),
  modifiers: Type.Array(Name),
  trim: Type.Boolean(),
  canary: Type.Boolean(),
  failFast: Type.Boolean(),
  allEvals: Type.Boolean(),
  evalsOnly: Type.Boolean(),
  evalsLast: Type.Optional(Type.Boolean()),
  fast: Type.Boolean({ description: 'A modifier shortens the agentic runs' }),
  agenticSeconds: Type.Optional(Size),
  evalLimit: Type.Optional(Type.String()),
  evalFramework: Type.Optional(Name),
  evalSuite: Type.Optional(Name),
  env: Type.Optional(
    Type.Record(Type.String(), Type.String(), { description: "Variables from a targeted run's inputs" }),
  ),
  resultScriptMustPass: Type.Optional(Type.Boolean()),
  waivesChangelog: Type.Boolean(),
  approvesBudget: Type.Boolean(),
  acceptsRegression: Type.Optional(Type.Boolean()),
  repeats: Type.Optional(Repeats),
});
/** What labels, or a targeted run's inputs, ask of a sweep. */
export type Policy = Static<typeof Policy>;

const amountFields = {
  jobs: Count,
  benchmarkJobs: Count,
  evalJobs: Count,
  nodes: Type.With(Count, { description: 'Of the widest job' }),
  gpus: Type.With(Count, { description: 'Of the widest job' }),
  gpuHours: Type.Object({ floor: Type.Number(), ceiling: Type.Number() }),
};
const Amount = Type.Object(amountFields);
export type Amount = Static<typeof Amount>;

const Cost = Type.Object({
  total: Type.With(Amount, { description: 'Of the jobs that run' }),
  carried: Type.Optional(Type.With(Amount, { description: 'Of the jobs whose results are carried over' })),
  atMerge: Type.Optional(Type.With(Amount, { description: 'Of the sweep that merging the pull request would start' })),
  clusters: Type.Array(Type.Object({ cluster: Name, ...amountFields })),
  labels: Type.Array(Type.Object({ label: Name, ...amountFields })),
  assumed: Type.Object(
    { nodes: Count, timeLimit: Count, duration: Count },
    { description: 'How many jobs have a figure that no file states' },
  ),
});
export type Cost = Static<typeof Cost>;

const Plan = Type.Object(
  {
    version: Type.Literal(PLAN_VERSION),
    base: Type.With(CommitOrNull, { description: 'Null for a targeted run' }),
    head: Type.With(CommitOrNull, { description: 'The measured commit; null for the working tree' }),
    root: Type.With(Name, { description: "The project's folder in the repository" }),
    ...originFields,
    policy: Policy,
    entries: Type.Array(ChangelogEntry),
    jobs: Type.Array(Job),
    canary: Type.Union([JobId, Type.Null()]),
    shards: Type.Array(Shard),
    cost: Cost,
    runners: RunnersFile,
    settings: Settings,
  },
  { title: 'sweepgate plan' },
);
/** Everything that later steps need: they read no config and no settings of their own. */
export type Plan = Static<typeof Plan>;

/** A later release may add fields to a plan, and to its copy of the settings, without changing its version. */
export const planValidator = defineValidator(tolerant(Plan));
export const published = { plan: tolerant(Plan) };
