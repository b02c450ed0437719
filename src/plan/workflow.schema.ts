import Type, { type Static } from 'typebox';
import { Name } from '../core/schema/define.ts';

export const Trigger = Type.Enum(['label', 'approval', 'push', 'schedule', 'targeted'], {
  description: 'What started the run; `approval` is a pull request sweep that was dispatched, as by /sweep',
});
export type Trigger = Static<typeof Trigger>;

/** Where on GitHub a plan was made. */
export const originFields = {
  repo: Type.Optional(Name),
  pullRequest: Type.Optional(Type.Integer({ minimum: 1 })),
  trigger: Type.Optional(Trigger),
  title: Type.Optional(Type.String({ description: 'What a targeted run is called' })),
  reusedRun: Type.Optional(
    Type.Integer({ minimum: 1, description: 'The run whose results are used instead of running these jobs' }),
  ),
};

export const Shard = Type.Object({
  runner: Name,
  jobs: Type.Array(Name, { description: 'Job ids; the canary and carried jobs are in no shard' }),
});
export type Shard = Static<typeof Shard>;
