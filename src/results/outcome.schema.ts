import Type, { type Static } from 'typebox';
import { defineValidator } from '../core/schema/define.ts';
import { JobId } from '../plan/plan.schema.ts';

export const OUTCOME_VERSION = 1;

/** In a job's folder of a results directory, beside the result files that it left. */
export const OUTCOME_FILE = 'outcome.json';
export const LOG_FILE = 'job.log';
export const ARTIFACTS_FOLDER = 'artifacts';

export const BilingualSchema = Type.Object({ en: Type.String(), zh: Type.String() });

export const Cause = Type.Object({
  id: Type.String({ description: 'The signature that matched; jobs with the same one are reported together' }),
  class: Type.Enum(['transient', 'blocking', 'workload', 'unknown']),
  summary: BilingualSchema,
  step: Type.Optional(Type.With(BilingualSchema, { description: 'What to do about it' })),
  excerpt: Type.String({ description: 'From the log' }),
});
export type Cause = Static<typeof Cause>;

export const Outcome = Type.Object(
  {
    version: Type.Literal(OUTCOME_VERSION),
    id: JobId,
    attempt: Type.Integer({ minimum: 1, description: "Of the run; of a job's outcomes, the highest wins" }),
    tries: Type.Integer({ minimum: 0, description: 'Launches within this attempt' }),
    verdict: Type.Enum(['passed', 'failed', 'cancelled', 'skipped'], {
      description: 'A skipped job never started: the canary failed, or fail-fast stopped the sweep',
    }),
    reason: Type.Optional(Type.With(BilingualSchema, { description: 'How a job that did not pass ended' })),
    cancelledInSlurm: Type.Optional(Type.Boolean({ description: 'Someone else cancelled its Slurm job' })),
    cause: Type.Optional(Cause),
    cluster: Type.Optional(Type.String()),
    runner: Type.Optional(Type.String()),
    slurmJobId: Type.Optional(Type.String()),
    seconds: Type.Optional(Type.Number()),
    nodes: Type.Optional(Type.Array(Type.String(), { description: "The last try's Slurm nodes" })),
    queueSeconds: Type.Optional(Type.Number({ description: "The last try's wait in Slurm's queue" })),
    runSeconds: Type.Optional(Type.Number({ description: 'For how long the last try ran' })),
    gpuHours: Type.Optional(Type.Number({ description: 'Used by all tries' })),
    failedNodes: Type.Optional(
      Type.Array(Type.String(), { description: 'The nodes to blame for a try, once for each such try' }),
    ),
    pointDigest: Type.Optional(
      Type.String({
        description: 'Of the row, recipe, files and environment that it ran with. If absent, it is current',
      }),
    ),
    files: Type.Array(Type.String(), { description: "The result files, by name in the job's folder" }),
    artifacts: Type.Optional(
      Type.Array(Type.String(), {
        description: "The folders in the job's `artifacts/`; see the setting `results.artifacts`",
      }),
    ),
    warnings: Type.Optional(
      Type.Array(BilingualSchema, { description: 'What went wrong after the launcher, without failing the job' }),
    ),
  },
  { title: 'sweepgate job outcome' },
);
export type Outcome = Static<typeof Outcome>;

export const outcomeValidator = defineValidator(Outcome);
export const published = { outcome: Outcome };
