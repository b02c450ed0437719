import Type, { type Static, type TInteger } from 'typebox';
import { defineValidator, tolerant } from '../../core/schema/define.ts';
import { JobId } from '../../plan/plan.schema.ts';
import { Patch } from '../../project/configs/master.schema.ts';
import { Cause, Outcome, BilingualSchema } from '../outcome.schema.ts';

export const SUMMARY_VERSION = 1;

const count = (description: string): TInteger => Type.Integer({ minimum: 0, description });

export const ViewerLinks = Type.Object({
  performance: Type.Optional(Type.String()),
  accuracy: Type.Optional(Type.String()),
});

const Summary = Type.Object(
  {
    version: Type.Literal(SUMMARY_VERSION),
    verdict: Type.Enum(['passed', 'failed', 'cancelled']),
    counts: Type.Object({
      jobs: count('Jobs in the plan'),
      passed: count('Jobs'),
      failed: count('Jobs'),
      cancelled: count('Jobs'),
      skipped: count('Jobs'),
      points: count('Planned concurrencies of benchmark jobs, and tasks of evals'),
      measured: count('Points with a row'),
      compared: count('Measured points that the baseline has'),
      warned: count('Points beyond their noise and a warning threshold only, or with an unlikely gain'),
      regressed: count('Points beyond their noise and a failing threshold'),
      unchecked: Type.Optional(count('Other points, for which a failing threshold could not be checked')),
      uncompared: Type.Optional(count('Measured points that the baseline lacks, or has more than once')),
    }),
    accepted: Type.Optional(Type.Boolean({ description: 'A label lets regressed and unchecked points pass' })),
    gpuHours: Type.Optional(Type.Object({ used: Type.Number(), floor: Type.Number(), ceiling: Type.Number() })),
    jobs: Type.Array(
      Type.Object({
        id: JobId,
        verdict: Outcome.properties.verdict,
        points: Type.Array(Type.Integer(), { description: 'The concurrencies that have a result without a fault' }),
        faults: Type.Array(BilingualSchema, { description: 'What is wrong with its result files' }),
        patches: Type.Optional(Type.Array(tolerant(Patch), { description: 'The backports that it was measured with' })),
        carriedFrom: Type.Optional(Type.Integer({ description: 'The earlier run that measured it' })),
        metrics: Type.Optional(
          Type.Array(
            Type.Object({
              conc: Type.Integer(),
              task: Type.Optional(Type.String()),
              values: Type.Record(Type.String(), Type.Number()),
            }),
            { description: "For each point with a row, its result's numbers other than the latencies" },
          ),
        ),
      }),
    ),
    causes: Type.Array(Type.Object({ ...Cause.properties, jobs: Type.Array(JobId) }), {
      description: 'The one with most jobs first',
    }),
    notes: Type.Optional(Type.Array(BilingualSchema, { description: 'Warnings and oddities that fail nothing' })),
    baseline: Type.Optional(Type.String({ description: 'The reference of the baseline' })),
    links: Type.Optional(Type.With(ViewerLinks, { description: 'The run in the results viewer' })),
    comment: Type.Object(
      { en: Type.String(), zh: Type.String(), tables: Type.String() },
      { description: 'Markdown that fits a pull request comment; the tables serve both languages' },
    ),
  },
  { title: 'sweepgate report' },
);
export type Summary = Static<typeof Summary>;

export const summaryValidator = defineValidator(Summary);
export const published = { report: Summary };
