import { stringify } from 'yaml';
import { Repo } from './repo.ts';

export const MASTER = 'configs/team-master.yaml';
export const RUNNERS = 'configs/runners.yaml';
export const SETTINGS = 'configs/sweepgate.yaml';
export const CHANGELOG = 'perf-changelog.yaml';
export const RECIPE = 'recipes/disagg.yaml';

/** A small sound project, written as people write them. */
export const SMALL_PROJECT = {
  [MASTER]: `small-h100:
  image: acme/engine:v1
  model: acme/small
  model-prefix: small
  precision: fp8
  framework: vllm
  runner: h100
  multinode: false
  scenarios:
    fixed-seq-len:
      - isl: 8192
        osl: 1024
        search-space:
          - { tp: 4, conc-list: [4, 16] }

large-h100-disagg:
  image: acme/engine:v2
  model: acme/large
  model-prefix: large
  precision: fp8
  framework: dynamo-vllm
  runner: cluster:h100-east
  multinode: true
  disagg: true
  kv-p2p-transfer: nixl
  router: { name: dynamo-router, version: 1.2.0 }
  scenarios:
    fixed-seq-len:
      - isl: 8192
        osl: 1024
        search-space:
          - conc-list: [8, 32]
            prefill:
              num-worker: 1
              tp: 8
              ep: 1
              dp-attn: false
              additional-settings:
                - CONFIG_FILE=recipes/disagg.yaml
            decode: { num-worker: 1, tp: 8, ep: 8, dp-attn: true }

large-h100-agentic:
  image: acme/engine:v3
  model: acme/large
  model-prefix: large
  precision: fp8
  framework: vllm
  runner: cluster:h100-east
  multinode: false
  scenarios:
    agentic-coding:
      - search-space:
          - { tp: 8, kv-offloading: none, conc-start: 1, conc-end: 4 }
`,
  [RUNNERS]: `labels:
  h100: [h100-east_0, h100-east_1]
  cluster:h100-east: [h100-east_0, h100-east_1]
clusters:
  h100-east:
    gpus-per-node: 8
    available-cpu-dram-mib: 2_000_000
    arch: x86_64
    provides: { hugepages-gib: 64 }
`,
  [RECIPE]: `name: disagg
model:
  container: acme/engine:v2
dynamo:
  version: 1.2.0
resources:
  gpus_per_node: 8
  prefill_nodes: 1
  prefill_workers: 1
  decode_nodes: 1
  decode_workers: 1
slurm:
  time_limit: 04:00:00
benchmark:
  concurrencies: 8x32
`,
  [CHANGELOG]: `- config-keys:
    - small-h100
  description:
    - Add the small model.
  pr-link: https://github.com/acme/bench/pull/1

- config-keys:
    - large-*
  description:
    - Add the large model.
  pr-link: https://github.com/acme/bench/pull/2
`,
};

export const smallRepo = (files = {}) => Repo.with({ ...SMALL_PROJECT, ...files });

const identity = { image: 'acme/engine:v1', model: 'acme/m', 'model-prefix': 'm', precision: 'fp8', framework: 'vllm' };

export const role = (fields = {}) => ({ 'num-worker': 1, tp: 8, ep: 1, 'dp-attn': false, ...fields });

/** A config with these entries as one scenario: 'agentic', or `[isl, osl]`. */
export function configWith(scenario, entries, fields = {}) {
  const scenarios =
    scenario === 'agentic'
      ? { 'agentic-coding': [{ 'dram-utilization': 0.8, 'search-space': entries }] }
      : { 'fixed-seq-len': [{ isl: scenario[0], osl: scenario[1], 'search-space': entries }] };
  return { ...identity, runner: 'cluster:h100-east', multinode: !('tp' in entries[0]), scenarios, ...fields };
}

export const toYaml = (value, options = {}) => stringify(value, { aliasDuplicateObjects: false, ...options });

export const repoWithConfigs = (configs, files = {}) => smallRepo({ [MASTER]: toYaml(configs), ...files });

/** The findings of `check`, and the rules of those with a severity. */
export function checked(repo, ...flags) {
  const { status, json } = repo.run(['check', '--format', 'json', ...flags]);
  const { diagnostics } = json();
  const rules = (severity) => diagnostics.filter((found) => found.severity === severity).map(({ rule }) => rule);
  return { status, diagnostics, errors: rules('error'), warnings: rules('warning'), notices: rules('notice') };
}

/** Files in memory, for property tests that would be too slow with a process for each case. */
export function memoryTree(files) {
  return {
    list: (folder) =>
      Object.keys(files)
        .filter((file) => file.startsWith(folder.replace(/\/?$/, '/')))
        .sort(),
    versioned: () => Object.keys(files),
    read: (file) => (file in files ? Buffer.from(files[file]) : undefined),
    stamp: (file) => files[file],
    prefetch() {},
  };
}
