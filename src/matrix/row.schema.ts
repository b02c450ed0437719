import Type, { type Static } from 'typebox';
import { Name, Size } from '../core/schema/define.ts';
import { schemasOn } from '../project/configs/fields.schema.ts';
import { Concurrency, Role, settingsField } from '../project/configs/master.schema.ts';
import { Params } from '../project/configs/own-engine.schema.ts';

/** These say whether and how a row is evaluated. They are not part of its topology. */
const evalFields = {
  'run-eval': Type.Optional(Type.Boolean()),
  'eval-only': Type.Optional(Type.Boolean()),
  'eval-conc': Type.Optional(Concurrency),
  'eval-all-concs': Type.Optional(Type.Boolean()),
  'eval-framework': Type.Optional(Name),
  'eval-suite': Type.Optional(Type.String()),
};
export const EVAL_FIELDS = Object.keys(evalFields) as (keyof typeof evalFields)[];

const common = {
  ...schemasOn('config'),
  ...schemasOn('entry'),
  params: Type.Optional(Params),
  ...evalFields,
  'exp-name': Name,
  'recipe-fingerprint': Type.Optional(Name),
};
const single = {
  ...schemasOn('worker'),
  ...settingsField,
  conc: Type.Union([Concurrency, Type.Array(Concurrency, { minItems: 1, description: 'With `serve`' })]),
};
const multi = {
  ...schemasOn('multi-node entry'),
  prefill: Role,
  decode: Role,
  disagg: Type.Boolean(),
  conc: Type.Array(Concurrency, { minItems: 1 }),
  'node-count': Type.Optional(Size),
};
const fixed = {
  ...schemasOn('fixed item'),
  isl: Size,
  osl: Size,
  'max-model-len': Type.Integer(),
  disagg: Type.Boolean(),
};
const agentic = {
  ...schemasOn('agentic entry'),
  'total-cpu-dram-gb': Type.Optional(Type.Integer()),
  'decode-cpu-dram-gb': Type.Optional(Type.Integer()),
  duration: Size,
  'scenario-type': Type.Literal('agentic-coding'),
};

export const Row = Type.Union([
  Type.Object({ ...common, ...single, ...fixed }),
  Type.Object({ ...common, ...multi, ...fixed }),
  Type.Object({ ...common, ...single, ...agentic }),
  Type.Object({ ...common, ...multi, ...agentic }),
]);
export type Row = Static<typeof Row>;
export type SingleNodeRow = Exclude<Row, { prefill: unknown }>;
export type MultiNodeRow = Extract<Row, { prefill: unknown }>;
export type AgenticRow = Extract<Row, { 'scenario-type': unknown }>;
