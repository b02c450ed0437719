import Type, { type Static, type TSchema } from 'typebox';
import { defineValidator, fields, InsidePath, Name, Quantities, Size } from '../../core/schema/define.ts';
import { Degree, DegreeOrOne, FIELD_TABLE, schemasOn } from './fields.schema.ts';
import { Reference } from './own-engine.schema.ts';
import { LatencyTarget, Repeats, Thresholds } from './verdict.schema.ts';

export const SCENARIOS = ['fixed-seq-len', 'agentic-coding'] as const;
export type Scenario = (typeof SCENARIOS)[number];

/** Configs may have it and entries may name it, but it gives no rows. */
export const VIDEO = 'video-generation';

export const Concurrency = Type.Integer({ minimum: 1, maximum: 1_000_000 });
const Setting = Type.String({
  pattern: '^[A-Za-z_]\\w*=[^\\x00]*$',
  description: 'An environment variable, as NAME=value',
});

export const settingsField = { 'additional-settings': Type.Optional(Type.Array(Setting)) };

export const Role = fields({
  ...schemasOn('role'),
  ...schemasOn('worker'),
  ep: Degree,
  'dp-attn': Type.Boolean(),
  ...settingsField,
});
export type Role = Static<typeof Role>;

const concurrencyFields = {
  'conc-list': Type.Optional(Type.Array(Concurrency, { minItems: 1 })),
  'conc-start': Type.Optional(Concurrency),
  'conc-end': Type.Optional(Concurrency),
};
const singleNodeFields = { ...schemasOn('worker'), ...schemasOn('entry'), ...settingsField, ...concurrencyFields };
const multiNodeFields = {
  prefill: Type.Optional(Role),
  decode: Type.Optional(Role),
  worker: Type.Optional(fields({ ...Role.properties, 'num-worker': DegreeOrOne })),
  'num-nodes': Type.Optional(Degree),
  ...schemasOn('multi-node entry'),
  ...schemasOn('entry'),
  ...concurrencyFields,
};

const SingleFixed = fields(singleNodeFields);
const SingleAgentic = fields({ ...singleNodeFields, ...schemasOn('agentic entry') });
const MultiFixed = fields(multiNodeFields);
const MultiAgentic = fields({
  ...multiNodeFields,
  ...schemasOn('agentic entry'),
  'kv-offloading': Type.With(FIELD_TABLE['kv-offloading'].schema, { default: 'none' }),
});

export type SingleNodeEntry = Static<typeof SingleFixed> | Static<typeof SingleAgentic>;
export type MultiNodeEntry = Static<typeof MultiFixed> | Static<typeof MultiAgentic>;
export type Entry = SingleNodeEntry | MultiNodeEntry;

const VideoItem = Type.Object({
  spec: Type.String({ pattern: '^[^/]+\\.ya?ml$', description: 'The name of a YAML file, without a folder' }),
  set: Type.String({ pattern: '^[\\w-]+$', description: 'Letters, digits, `_` and `-`' }),
  'search-space': Type.Array(
    Type.Object({ gpus: Degree, 'conc-list': Type.Array(Concurrency, { minItems: 1 }), 'srt-recipe': Name }),
    { minItems: 1 },
  ),
});

export const Patch = fields({
  file: Type.With(InsidePath, { description: 'The patch, by a path from the project root' }),
  upstream: Type.String({ pattern: '^https?://[^\\s<>()]+$', description: 'A link to the change that it backports' }),
  expires: Type.Optional(
    Type.String({ pattern: '^\\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\\d|3[01])$', description: 'A date, as 2027-01-31' }),
  ),
  target: Type.Optional(
    Type.Enum(['srt-slurm', 'job'], {
      description: '`srt-slurm` if `upstream` is in a repository of that name, else `job`',
    }),
  ),
});
export type Patch = Static<typeof Patch>;

/** What a config adds to its points beside their rows. Jobs carry these fields too. */
export const ownFileFields = {
  files: Type.Optional(Type.Array(InsidePath, { description: 'Files or folders that shape its measurements' })),
  patches: Type.Optional(Type.Array(Patch, { description: 'Temporary backports' })),
};

const configOf = <Fixed extends TSchema, Agentic extends TSchema>(fixed: Fixed, agentic: Agentic) =>
  fields({
    ...schemasOn('config'),
    multinode: Type.Boolean(),
    disagg: Type.Boolean({ default: false }),
    requires: Type.Optional(
      Type.With(Quantities, { description: "Quantities that the cluster's `provides` must meet" }),
    ),
    'srt-recipe-dir': Type.Optional(
      Type.With(Name, { description: "The folder of the entries' `srt-recipe` files, which are then fragments" }),
    ),
    ...ownFileFields,
    reference: Type.Optional(Reference),
    repeats: Type.Optional(Repeats),
    thresholds: Type.Optional(Thresholds),
    'latency-target': Type.Optional(LatencyTarget),
    scenarios: fields({
      'fixed-seq-len': Type.Optional(
        Type.Array(
          fields({
            isl: Size,
            osl: Size,
            ...schemasOn('fixed item'),
            'search-space': Type.Array(fixed, { minItems: 1 }),
          }),
        ),
      ),
      'agentic-coding': Type.Optional(
        Type.Array(
          fields({
            'dram-utilization': Type.Optional(Type.Number({ exclusiveMinimum: 0, maximum: 1 })),
            'search-space': Type.Array(agentic, { minItems: 1 }),
          }),
        ),
      ),
      [VIDEO]: Type.Optional(Type.Array(VideoItem)),
    }),
  });

const SingleNodeConfig = configOf(SingleFixed, SingleAgentic);
const MultiNodeConfig = configOf(MultiFixed, MultiAgentic);
export type Config = Static<typeof SingleNodeConfig> | Static<typeof MultiNodeConfig>;
export type FixedItem = Omit<NonNullable<Config['scenarios']['fixed-seq-len']>[number], 'search-space'>;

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
