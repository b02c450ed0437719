import Type, { type Static } from 'typebox';
import { Commit, defineValidator, Name } from '../../core/schema/define.ts';
import { FrozenReference } from '../../results/baseline/frozen.schema.ts';
import { BilingualSchema } from '../../results/outcome.schema.ts';

export const REFRESH_VERSION = 1;

const version = Type.Literal(REFRESH_VERSION);
const Time = Type.Number({ description: 'Milliseconds since 1970' });

const Candidate = Type.Object({
  version,
  config: Name,
  from: Name,
  image: Name,
  baseline: Type.Optional(FrozenReference),
});
/** A config and the image to try. It is hidden in the pull request's description, so one request creates both. */
export type Candidate = Static<typeof Candidate>;

const Result = Type.Object({
  at: Time,
  kind: Type.Enum(['passed', 'deferred', 'transient', 'blocking', 'workload', 'unknown']),
  cause: Type.Optional(
    Type.Object({ id: Type.String(), summary: BilingualSchema, step: Type.Optional(BilingualSchema) }),
  ),
});
export type SmokeResult = Static<typeof Result>;

const Smoke = Type.Object({
  commit: Commit,
  sentAt: Type.With(Time, { description: 'Written before the dispatch, so that a restart looks for the run first' }),
  run: Type.Optional(Type.Integer()),
  result: Type.Optional(Result),
});
export type Smoke = Static<typeof Smoke>;

const Closing = Type.Object({ at: Time, reason: Type.Enum(['blocked', 'exhausted', 'repeated', 'stuck']) });
export type Closing = Static<typeof Closing>;

const Progress = Type.Object({
  version,
  smokes: Type.Array(Smoke),
  link: Type.Optional(
    Type.Object(
      { commit: Commit, conflict: Type.Boolean() },
      { description: 'Written before the push, so that the commit is never taken for a repair' },
    ),
  ),
  ending: Type.Optional(Closing),
  finished: Type.Optional(
    Type.Boolean({ description: 'Labelled, or closed and cleaned up. It is never touched again' }),
  ),
});
/** What has happened to a candidate. It is hidden in the comment's refresh section. */
export type Progress = Static<typeof Progress>;

export const candidateValidator = defineValidator(Candidate);
export const progressValidator = defineValidator(Progress);
