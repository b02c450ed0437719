import Type, { type Static } from 'typebox';
import { defineValidator, fields, Name } from '../../core/schema/define.ts';
import { Cluster, hardwareFields } from './cluster.schema.ts';

export const RunnersFile = fields(
  {
    labels: Type.Record(Type.String(), Type.Array(Name), {
      description: 'The names of the runners that carry each label',
    }),
    hardware: Type.Optional(Type.Record(Type.String(), fields(hardwareFields), { description: 'Node facts by label' })),
    clusters: Type.Optional(Type.Record(Type.String(), Cluster, { description: 'By id, without `cluster:`' })),
  },
  { title: 'Runners' },
);
export type RunnersFile = Static<typeof RunnersFile>;

export const runnersValidator = defineValidator(RunnersFile);
export const published = { runners: RunnersFile };
