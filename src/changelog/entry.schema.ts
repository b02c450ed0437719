import Type, { type Static } from 'typebox';
import { defineValidator, fields, flag, Name, Size } from '../core/schema/define.ts';
import { SCENARIOS, VIDEO } from '../project/configs/master.schema.ts';

export const ChangelogEntry = fields({
  'config-keys': Type.Array(Name, { minItems: 1, description: 'Config keys, or patterns with * and ?' }),
  description: Type.Array(Type.String({ minLength: 1 }), { minItems: 1 }),
  'pr-link': Type.String({ description: "The pull request's address, or XXX until there is one" }),
  'scenario-type': Type.Optional(Type.Array(Type.Enum([...SCENARIOS, VIDEO]), { minItems: 1 })),
  'evals-only': flag('Run no throughput jobs'),
  'all-evals': flag('Run no throughput jobs, and evaluate every row'),
  'no-evals': Type.Optional(Type.Boolean({ description: 'Run no eval jobs' })),
  'eval-min-prefill-ep': Type.Optional(
    Type.With(Size, { description: 'Drop multi-node evals with a lower prefill ep' }),
  ),
  'append-only': flag('Run only the points that this change adds'),
  retired: Type.Optional(Type.Boolean({ description: 'Record that the change removes these configs' })),
});
export type ChangelogEntry = Static<typeof ChangelogEntry>;

export const entryValidator = defineValidator(ChangelogEntry);
export const published = { changelog: Type.Array(ChangelogEntry, { title: 'Performance changelog' }) };
