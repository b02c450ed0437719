import Type, { type Static } from 'typebox';
import { Name } from '../config/scalars.schema.ts';

/** Where on GitHub a plan was made. */
export const originFields = {
  repo: Type.Optional(Name),
  pullRequest: Type.Optional(Type.Integer({ minimum: 1 })),
};

export const Shard = Type.Object({
  runner: Name,
  jobs: Type.Array(Name, { description: 'Job ids; the canary is in no shard' }),
});
export type Shard = Static<typeof Shard>;
