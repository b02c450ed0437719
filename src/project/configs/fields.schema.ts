// The fields of a config that affect a measurement. A row here puts a field into the schema, the matrix rows, the job's
// variables and name, the result rows and the baseline key.
import Type, { type TSchema } from 'typebox';
import { fields, Name } from '../../core/schema/define.ts';
import { ParamAxes, Serve } from './own-engine.schema.ts';

/** Where a field may be written. A `fixed item` has `isl`, and a `worker` is a single-node entry or any role. */
export type FieldLevel = 'config' | 'fixed item' | 'entry' | 'multi-node entry' | 'agentic entry' | 'worker' | 'role';

export interface FieldRow {
  on: readonly FieldLevel[];
  schema: TSchema;
  /** The job's variable, with a mapping as JSON. By default `max-seqs` is `MAX_SEQS`. */
  variable?: string | false;
  /** It maps names of the team's choice to values. Each gets a variable, whose name starts with `variable`. */
  isOpen?: true;
  /** What follows `PREFILL_` and `DECODE_`, where that differs. */
  roleVariable?: string | false;
  /** Its name in result rows, after `prefill_` or `decode_` for a role. By default `max_seqs`. */
  result?: string | false;
  /** A row and its job's variables have it only where it is set and not false. The variable for true is 1. */
  sparse?: true;
  /** What it means where it is left out, if the schema fills in no default. */
  usual?: number;
  /** Result rows store it as text. */
  asText?: true;
  /** The prefix of its value in a job's name, which omits default values. By default `max-seqs=`. */
  label?: string | false;
  /**
   * How a baseline's row must agree. By default it has the `same` value. `same-if-stated` is for a field that published
   * rows may leave out. `preferred` only chooses among rows that match otherwise. A field that matches
   * `by-rule` has a function in results/baseline/match.ts.
   */
  baseline?: 'same' | 'same-if-stated' | 'preferred' | 'by-rule' | 'ignored';
}

export const Degree = Type.Integer({ minimum: 1, maximum: 100_000 });
export const DegreeOrOne = Type.With(Degree, { default: 1 });
const Version = Type.String({
  pattern: '^(?!image:)\\S',
  description: "The component's own version or commit, not an image",
});
const Switch = Type.Boolean({ default: false });
const Label = Type.With(Name, { description: 'A label from runners.yaml' });
const Router = Type.Optional(fields({ name: Name, version: Version }));
const Speculation = Type.Enum(['mtp', 'draft_model', 'none'], { default: 'none' });
const Backend = Type.Optional(fields({ name: Name, version: Type.Optional(Version) }));

const RecipePath = Type.Optional(Type.With(Name, { description: 'A recipe, as file[:selector]' }));
export const CommitId = Type.String({ pattern: '^[0-9a-f]{40}$', description: 'A full commit id' });
const Request = Type.Optional(Type.Boolean());
/** For a field that says how a job is started or watched, and is no part of its results. */
const UNPUBLISHED = { sparse: true, label: false, result: false, baseline: 'ignored' } as const;

// prettier-ignore
export const FIELD_TABLE = {
  // A baseline is there to show what a new image changes.
  image: { on: ['config'], schema: Name, label: false, baseline: 'ignored' },
  model: { on: ['config'], schema: Name, label: false, baseline: 'by-rule' },
  'model-prefix': { on: ['config'], schema: Name, label: false, result: 'infmax_model_prefix' },
  precision: { on: ['config'], schema: Name, label: false },
  framework: { on: ['config'], schema: Name, label: false },
  runner: { on: ['config'], schema: Label, label: false, variable: 'RUNNER_TYPE', result: 'hw', baseline: 'by-rule' },
  'num-worker': { on: ['role'], schema: Type.With(Degree, { minimum: 0 }), label: false, variable: 'NUM_WORKERS', result: 'num_workers' },
  tp: { on: ['worker'], schema: Degree, label: 'tp' },
  pp: { on: ['worker'], schema: DegreeOrOne, label: 'pp', variable: 'PP_SIZE', baseline: 'same-if-stated' },
  'dcp-size': { on: ['worker'], schema: DegreeOrOne, label: 'dcp', baseline: 'same-if-stated' },
  'pcp-size': { on: ['worker'], schema: DegreeOrOne, label: 'pcp', baseline: 'same-if-stated' },
  ep: { on: ['worker'], schema: DegreeOrOne, label: 'ep', variable: 'EP_SIZE', roleVariable: 'EP' },
  'dp-attn': { on: ['worker'], schema: Switch, label: 'dpa', variable: 'DP_ATTENTION', roleVariable: 'DP_ATTN', result: 'dp_attention', asText: true },
  'dwdp-size': { on: ['role'], schema: Type.Optional(Degree), sparse: true, usual: 1, label: 'dwdp' },
  'gpus-per-worker': { on: ['worker'], schema: Type.Optional(Degree), sparse: true, label: false, baseline: 'same-if-stated' },
  hardware: { on: ['role'], schema: Type.Optional(Name), label: false, result: 'hw', baseline: 'by-rule' },
  'spec-decoding': { on: ['entry'], schema: Speculation, label: '' },
  router: { on: ['config', 'entry'], schema: Router, label: false, variable: 'ROUTER_METADATA', baseline: 'preferred' },
  'kv-p2p-transfer': { on: ['config', 'multi-node entry'], schema: Type.Optional(Name), label: false, baseline: 'preferred' },
  'kv-offloading': { on: ['agentic entry'], schema: Type.Enum(['none', 'dram']), label: false, baseline: 'same-if-stated' },
  'kv-offload-backend': { on: ['agentic entry'], schema: Backend, label: 'kv:', variable: 'KV_OFFLOAD_BACKEND_METADATA', baseline: 'same-if-stated' },
  params: { on: ['config', 'entry'], schema: Type.Optional(ParamAxes), sparse: true, isOpen: true, variable: 'PARAM_', label: false },
  serve: { on: ['config'], schema: Type.Optional(Serve), ...UNPUBLISHED, variable: false },
  'srt-recipe': { on: ['entry'], schema: RecipePath, ...UNPUBLISHED },
  'eval-srt-recipe': { on: ['multi-node entry'], schema: RecipePath, ...UNPUBLISHED },
  'srt-revision': { on: ['config'], schema: Type.Optional(CommitId), ...UNPUBLISHED },
  power: { on: ['multi-node entry'], schema: Request, ...UNPUBLISHED },
  'cpu-power': { on: ['entry'], schema: Request, ...UNPUBLISHED },
  'require-power': { on: ['fixed item', 'agentic entry'], schema: Request, ...UNPUBLISHED },
} as const satisfies Record<string, FieldRow>;

type Table = typeof FIELD_TABLE;
type SchemasOn<Level> = {
  -readonly [Key in keyof Table as Level extends Table[Key]['on'][number] ? Key : never]: Table[Key]['schema'];
};

export function schemasOn<Level extends FieldLevel>(level: Level) {
  const rows = Object.entries<FieldRow>(FIELD_TABLE).filter(([, { on }]) => on.includes(level));
  return Object.fromEntries(rows.map(([name, { schema }]) => [name, schema])) as SchemasOn<Level>;
}
