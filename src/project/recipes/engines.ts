import { isMap, ownValue, valueAt, type Value } from '../../core/values.ts';
import type { Recipe } from './recipe.ts';

/** What an engine's flags make of one worker. A field that the flags do not decide is absent. */
export interface EngineLayout {
  tp?: Stated;
  /** A number, or whether expert parallelism is on where the engine has only a switch. */
  ep?: Stated;
  'dp-attn'?: Stated;
  'dcp-size'?: Stated;
  /** SGLang's `data-parallel-size`, which is `tp` with DP attention and 1 without. */
  replicas?: Stated;
}

/** A value, with the flag that gives it or would give it. */
export interface Stated {
  flag: string;
  value: Value | undefined;
}

/** The first of these flags that a role has, with `usual` as its value if it has none. */
type Flags = (names: string | string[], usual?: Value) => Stated;

interface Engine {
  layout(flags: Flags, gpus: Value | undefined): EngineLayout;
  /** Any of these flags turns speculative decoding on. */
  speculation: string[];
}

const DCP = 'decode-context-parallel-size';

const ENGINES: Record<string, Engine> = {
  sglang: {
    layout: (flags) => ({
      tp: flags(['tensor-parallel-size', 'tp-size']),
      ep: flags(['expert-parallel-size', 'ep-size'], 1),
      'dp-attn': flags('enable-dp-attention', false),
      'dcp-size': flags([DCP, 'dcp-size'], 1),
      replicas: flags(['data-parallel-size', 'dp-size'], 1),
    }),
    speculation: ['speculative-algorithm', 'speculative-algo'],
  },
  vllm: {
    layout(flags) {
      const [tensor, data] = [flags('tensor-parallel-size', 1), flags('data-parallel-size', 1)];
      const ranks = Number(data.value);
      return {
        tp: { flag: (ranks > 1 ? data : tensor).flag, value: Number(tensor.value) * ranks },
        ep: flags('enable-expert-parallel', false),
        'dp-attn': { flag: data.flag, value: ranks > 1 },
        'dcp-size': flags(DCP, 1),
      };
    },
    speculation: ['speculative-config'],
  },
  trtllm: {
    layout: (flags) => ({
      tp: flags('tensor_parallel_size'),
      ep: flags('moe_expert_parallel_size'),
      'dp-attn': flags('enable_attention_dp', false),
      'dcp-size': flags(DCP, 1),
    }),
    speculation: ['speculative_config'],
  },
  atom: {
    layout: (flags, gpus) => ({
      tp: { flag: 'gpus', value: gpus },
      ep: flags('enable-expert-parallel', false),
      'dp-attn': flags('enable-dp-attention', false),
      'dcp-size': flags(DCP, 1),
    }),
    speculation: ['method'],
  },
  tokenspeed: {
    layout: (flags) => ({ tp: flags('attn-tp-size', 1), ep: flags('ep-size', 1), 'dcp-size': flags(DCP, 1) }),
    speculation: ['speculative-algorithm'],
  },
};

/** The engine behind a config's `framework`, as recipes name it. */
export function engineOfFramework(framework: string): string {
  const engine = framework.replace(/^dynamo-|-disagg$/g, '');
  return engine === 'trt' ? 'trtllm' : engine;
}

export const isKnownEngine = (name: string): boolean => Object.hasOwn(ENGINES, name);

/** Schema 1 has the engine and its flags under `backend`. */
const hasBackend = (recipe: Recipe): boolean => isMap(recipe.get('backend')) && recipe.get('roles') === undefined;

export function engineKeys(recipe: Recipe): string[] {
  if (hasBackend(recipe)) return ['backend', 'type'];
  return isMap(recipe.get('engine')) ? ['engine', 'type'] : ['engine'];
}

/** Without `backend.type`, srtctl runs SGLang. */
const engineName = (recipe: Recipe): string =>
  recipe.text(...engineKeys(recipe)) ?? (hasBackend(recipe) ? 'sglang' : '');

const engineOf = (recipe: Recipe): Engine | undefined => ownValue(ENGINES, engineName(recipe));

/** Where a recipe has the engine's flags for `prefill`, `decode` or `agg`. */
export const flagKeys = (recipe: Recipe, role: string): string[] =>
  hasBackend(recipe)
    ? ['backend', `${engineName(recipe)}_config`, role === 'agg' ? 'aggregated' : role]
    : ['roles', role, 'args'];

function flagsOf(recipe: Recipe, role: string): Flags {
  const args = recipe.get(...flagKeys(recipe, role));
  // In schema 1, srtctl turns each `_` of a flag into `-`.
  const spellings = (name: string): string[] => (hasBackend(recipe) ? [name, name.replaceAll('-', '_')] : [name]);
  return (names, usual) => {
    const all = [names].flat().flatMap(spellings);
    const flag = all.find((name) => (valueAt(args, name) ?? null) !== null) ?? all[0] ?? '';
    return { flag, value: valueAt(args, flag) ?? usual };
  };
}

/** Empty for an engine that is not in the table. */
export const layoutOfRole = (recipe: Recipe, role: string, gpus: Value | undefined): EngineLayout =>
  engineOf(recipe)?.layout(flagsOf(recipe, role), gpus) ?? {};

/** The flag by which a role speculates, or would. Undefined for an engine that is not in the table. */
export function speculationOf(recipe: Recipe, role: string): { flag: string; isOn: boolean } | undefined {
  const engine = engineOf(recipe);
  if (!engine) return undefined;
  const { flag, value } = flagsOf(recipe, role)(engine.speculation);
  return { flag, isOn: isMap(value) ? Object.keys(value).length > 0 : Boolean(value) };
}
