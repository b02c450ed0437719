import Type, { type Static, type TSchema } from 'typebox';
import { defineValidator, fields } from '../../core/schema/define.ts';
import { Name, Quantities, Size } from '../../core/schema/scalars.schema.ts';

export const SCENARIOS = ['fixed-seq-len', 'agentic-coding'] as const;
export type Scenario = (typeof SCENARIOS)[number];

export const Concurrency = Type.Integer({ minimum: 1, maximum: 1_000_000 });
const Degree = Type.Integer({ minimum: 1, maximum: 100_000 });
const DegreeOrOne = Type.With(Degree, { default: 1 });
const Version = Type.String({
  pattern: '^(?!image:)\\S',
  description: "The component's own version or commit, not an image",
});
const Router = fields({ name: Name, version: Version });
const Setting = Type.String({
  pattern: '^[A-Za-z_]\\w*=[^\\x00]*$',
  description: 'An environment variable, as NAME=value',
});

// The exported groups of fields are copied into rows as they are, so a field added to one needs no other change.

export const identityFields = {
  image: Name,
  model: Name,
  'model-prefix': Name,
  precision: Name,
  framework: Name,
  runner: Type.With(Name, { description: 'A label from runners.yaml' }),
  router: Type.Optional(Router),
  'kv-p2p-transfer': Type.Optional(Name),
};

export const entryFields = {
  'spec-decoding': Type.Enum(['mtp', 'draft_model', 'none'], { default: 'none' }),
  router: Type.Optional(Router),
};

export const workerFields = {
  tp: Degree,
  pp: DegreeOrOne,
  'dcp-size': DegreeOrOne,
  'pcp-size': DegreeOrOne,
  ep: DegreeOrOne,
  'dp-attn': Type.Boolean({ default: false }),
};

const Offloading = Type.Enum(['none', 'dram']);
export const offloadFields = {
  'kv-offloading': Offloading,
  'kv-offload-backend': Type.Optional(fields({ name: Name, version: Type.Optional(Version) })),
};

export const Role = fields({
  'num-worker': Type.Integer({ minimum: 0, maximum: 100_000 }),
  ...workerFields,
  ep: Degree,
  'dp-attn': Type.Boolean(),
  hardware: Type.Optional(Name),
  'additional-settings': Type.Optional(Type.Array(Setting)),
});
export type Role = Static<typeof Role>;

const concurrencyFields = {
  'conc-list': Type.Optional(Type.Array(Concurrency, { minItems: 1 })),
  'conc-start': Type.Optional(Concurrency),
  'conc-end': Type.Optional(Concurrency),
};
const singleNodeFields = { ...workerFields, ...entryFields, ...concurrencyFields };
const multiNodeFields = {
  prefill: Type.Optional(Role),
  decode: Type.Optional(Role),
  worker: Type.Optional(fields({ ...Role.properties, 'num-worker': DegreeOrOne })),
  'num-nodes': Type.Optional(Degree),
  'kv-p2p-transfer': Type.Optional(Name),
  ...entryFields,
  ...concurrencyFields,
};

const SingleFixed = fields(singleNodeFields);
const SingleAgentic = fields({ ...singleNodeFields, ...offloadFields });
const MultiFixed = fields(multiNodeFields);
const MultiAgentic = fields({
  ...multiNodeFields,
  ...offloadFields,
  'kv-offloading': Type.With(Offloading, { default: 'none' }),
});

export type SingleNodeEntry = Static<typeof SingleFixed> | Static<typeof SingleAgentic>;
export type MultiNodeEntry = Static<typeof MultiFixed> | Static<typeof MultiAgentic>;
export type Entry = SingleNodeEntry | MultiNodeEntry;

const configOf = <Fixed extends TSchema, Agentic extends TSchema>(fixed: Fixed, agentic: Agentic) =>
  fields({
    ...identityFields,
    multinode: Type.Boolean(),
    disagg: Type.Boolean({ default: false }),
    requires: Type.Optional(
      Type.With(Quantities, { description: "Quantities that the cluster's `provides` must meet" }),
    ),
    scenarios: fields({
      'fixed-seq-len': Type.Optional(
        Type.Array(fields({ isl: Size, osl: Size, 'search-space': Type.Array(fixed, { minItems: 1 }) })),
      ),
      'agentic-coding': Type.Optional(
        Type.Array(
          fields({
            'dram-utilization': Type.Optional(Type.Number({ exclusiveMinimum: 0, maximum: 1 })),
            'search-space': Type.Array(agentic, { minItems: 1 }),
          }),
        ),
      ),
    }),
  });

const SingleNodeConfig = configOf(SingleFixed, SingleAgentic);
const MultiNodeConfig = configOf(MultiFixed, MultiAgentic);
export type Config = Static<typeof SingleNodeConfig> | Static<typeof MultiNodeConfig>;

export const singleNodeValidator = defineValidator(SingleNodeConfig);
export const multiNodeValidator = defineValidator(MultiNodeConfig);

export const published = {
  master: {
    title: 'Master config',
    type: 'object',
    propertyNames: { pattern: '^[^*]+$' },
    additionalProperties: {
      if: { type: 'object', properties: { multinode: { const: true } } },
      // oxlint-disable-next-line unicorn/no-thenable -- a JSON Schema keyword
      then: MultiNodeConfig,
      else: SingleNodeConfig,
    },
  },
};
