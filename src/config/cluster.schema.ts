import Type, { type Static } from 'typebox';
import { fields } from '../document/define-shape.ts';
import { Name, Quantities, Size } from './scalars.schema.ts';

export const hardwareFields = {
  'gpus-per-node': Type.Optional(Size),
  'available-cpu-dram-mib': Type.Optional(Size),
};

/** `clusters.<id>` in runners.yaml. */
export const Cluster = fields({
  ...hardwareFields,
  arch: Type.Optional(Type.Enum(['x86_64', 'aarch64'])),
  provides: Type.Optional(Type.With(Quantities, { description: "Quantities that configs' `requires` are held to" })),
  scheduler: Type.Optional(Name),
  env: Type.Optional(Type.Record(Type.String(), Type.String())),
  models: Type.Optional(Type.Object({})),
  slurm: Type.Optional(Type.Object({})),
});
export type Cluster = Static<typeof Cluster>;
