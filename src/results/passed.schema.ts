import Type, { type Static } from 'typebox';
import { defineValidator } from '../core/schema/define.ts';
import type { ValueMap } from '../core/values.ts';
import { BilingualSchema, Outcome } from './outcome.schema.ts';

export const PASSED_VERSION = 1;

const PassedJob = Type.Object({
  outcome: Outcome,
  measurements: Type.Array(
    Type.Object({
      conc: Type.Integer(),
      task: Type.Optional(Type.String()),
      file: Type.Optional(Type.String()),
      row: Type.Optional(Type.Unsafe<ValueMap>({ type: 'object' })),
      metrics: Type.Optional(Type.Record(Type.String(), Type.Number())),
      warnings: Type.Optional(Type.Array(BilingualSchema)),
    }),
  ),
  files: Type.Array(Type.Object({ name: Type.String({ pattern: '^[^/\\\\]+$' }), text: Type.String() }), {
    description: "An eval's own files, which the viewer reads",
  }),
});
/** A job that passed, in a form that is small enough to hand from sweep to sweep. */
export type PassedJob = Static<typeof PassedJob>;

export const passedValidator = defineValidator(
  Type.Object({ version: Type.Literal(PASSED_VERSION), jobs: Type.Array(PassedJob) }),
);
