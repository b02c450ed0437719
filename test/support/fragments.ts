// A small project in InferenceX's November format. Its parts are values, so that a test can change one of them.
import { RUNNERS, SETTINGS, CHANGELOG, MASTER, role, toYaml } from './projects.ts';
import { Repo } from './repo.ts';

export const SINGLE_RECIPE = 'benchmarks/single_node/srt-slurm-recipes/m/one.yaml';
export const MULTI_RECIPE = 'benchmarks/multi_node/srt-slurm-recipes/m/many.yaml';
export const block = (name) => `configs/srt-recipes/${name}.yaml`;
export const client = (script) => ({ benchmark: { type: 'custom', command: `bash /work/${script}.sh` } });

const identity = { image: 'example.com#engine:v1', model: 'acme/m', 'model-prefix': 'm', precision: 'fp8' };
const usual = { ...identity, runner: 'cluster:east', 'srt-recipe-dir': 'm' };

const parts = () => ({
  settings: { preset: 'inferencex-2026-11' },
  labels: { 'cluster:east': ['east_0', 'east_1'] },
  cluster: { 'gpus-per-node': 8, 'available-cpu-dram-mib': 2_000_000, slurm: { 'srt-slurm': {} } },
  /** The configs, without their scenarios. */
  one: { ...usual, framework: 'sglang', multinode: false },
  many: { ...usual, framework: 'dynamo-vllm', multinode: true, disagg: true, 'kv-p2p-transfer': 'nixl' },
  /** Each config's only entry, and whether that is in an agentic scenario. */
  single: { tp: 4, 'conc-list': [4, 16], 'srt-recipe': 'one.yaml' },
  multi: {
    'conc-list': [8, 32],
    'srt-recipe': 'many.yaml:override_wide',
    prefill: role(),
    decode: role({ 'num-worker': 2 }),
  },
  agentic: false,
  singleRecipe: {
    schema: 2,
    base: {
      name: 'one',
      engine: 'sglang',
      roles: { agg: { nodes: 1, workers: 1, gpus: 4, args: { 'tensor-parallel-size': 4 } } },
    },
    zip_override_conc: {
      roles: { agg: { args: { 'max-running-requests': [8, 32] } } },
      benchmark: { env: { CONC: ['4', '16'] } },
    },
  },
  multiRecipe: {
    schema: 2,
    base: {
      name: 'many',
      engine: 'vllm',
      resources: { gpus_per_node: 8 },
      roles: { prefill: { nodes: 1, workers: 1, gpus: 8 }, decode: { nodes: 1, workers: 1, gpus: 8 } },
    },
    override_wide: { roles: { decode: { nodes: 2, workers: 2 } } },
  },
  /** More files, or with `undefined`, fewer. */
  files: {},
});

/** The project's files, after `change` has altered its parts. */
export function fragmentFiles(change = () => {}) {
  const project = parts();
  change(project);
  const scenarios = (entries) =>
    project.agentic
      ? {
          'agentic-coding': [
            { ...project.item, 'search-space': entries.map((entry) => ({ 'kv-offloading': 'none', ...entry })) },
          ],
        }
      : { 'fixed-seq-len': [{ isl: 8192, osl: 1024, ...project.item, 'search-space': entries }] };
  const config = (fields, entry) => fields && { scenarios: scenarios([entry].flat()), ...fields };
  const files = {
    [SETTINGS]: project.settings,
    [RUNNERS]: { labels: project.labels, clusters: { east: project.cluster } },
    [MASTER]: { one: config(project.one, project.single), many: config(project.many, project.multi) },
    [CHANGELOG]: [{ 'config-keys': ['*'], description: ['Start.'], 'pr-link': 'https://github.com/acme/bench/pull/1' }],
    [SINGLE_RECIPE]: project.singleRecipe,
    [MULTI_RECIPE]: project.multiRecipe,
    [block('agentic')]: client('srt_agentic'),
    [block('fixed-sequence-single')]: client('single'),
    [block('fixed-sequence-multi')]: client('multi'),
    [block('telemetry-dcgm')]: { telemetry: { enabled: true, dcgm_exporter: { container_image: 'exporter' } } },
    ...project.files,
  };
  const present = Object.entries(files).filter(([, content]) => content !== undefined);
  return Object.fromEntries(
    present.map(([file, content]) => [file, typeof content === 'string' ? content : toYaml(content)]),
  );
}

export const fragmentRepo = (change?) => Repo.with(fragmentFiles(change));

/** Turns the project into October's format, with only its single-node config and a whole recipe for it. */
export function asOctober(project) {
  project.settings.preset = 'inferencex-2026-10';
  project.many = project.one['srt-recipe-dir'] = undefined;
  project.single['srt-recipe'] = SINGLE_RECIPE;
  Object.assign(project.singleRecipe.base, {
    model: { path: 'hf:acme/m', container: identity.image, precision: 'fp8' },
    benchmark: { ...client('single').benchmark, env: { ISL: '8192', OSL: '1024' } },
  });
}
