import Type, { type Static } from 'typebox';
import { Commit, defineValidator } from '../../core/schema/define.ts';
import { Trigger } from '../../plan/workflow.schema.ts';
import { ViewerLinks } from '../../results/report/summary.schema.ts';

export const RUNS_VERSION = 1;

const RunState = Type.Enum(['dispatched', 'waiting', 'running', 'passed', 'failed', 'cancelled', 'reused', 'deferred']);
export type RunState = Static<typeof RunState>;

const RunRecord = Type.Object({
  runId: Type.Integer({ minimum: 1 }),
  attempt: Type.Integer({ minimum: 0, description: '0 until a dispatched run has started' }),
  state: RunState,
  trigger: Trigger,
  head: Type.Optional(Type.With(Commit, { description: 'The measured commit' })),
  name: Type.Optional(Type.String({ description: "The primary label, or a targeted run's title" })),
  jobs: Type.Optional(Type.String({ description: 'A digest of the planned jobs' })),
  marked: Type.Optional(Type.Boolean({ description: 'It passed, but some points are marked' })),
  accepted: Type.Optional(Type.Boolean({ description: 'A label lets its regressions pass' })),
  carriedFrom: Type.Optional(Type.Integer({ description: 'The newest run whose results it carries over' })),
  links: Type.Optional(ViewerLinks),
});
export type RunRecord = Static<typeof RunRecord>;

/** The hidden data of the comment's sweep section, and of its section of targeted runs. */
export const runsValidator = defineValidator(
  Type.Object({ version: Type.Literal(RUNS_VERSION), runs: Type.Array(RunRecord, { description: 'Newest first' }) }),
);
