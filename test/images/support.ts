import { Repo } from '../support/repo.ts';

export const MASTER = 'configs/test-master.yaml';
export const CHANGELOG = 'perf-changelog.yaml';

const identity = (key, image, runner, framework) => `${key}:
  image: ${image}
  model: example/${key}
  model-prefix: toy
  precision: fp8
  framework: ${framework}
  runner: ${runner}
`;

export const singleNode = (
  key,
  image,
  runner = 'cluster:x86',
) => `${identity(key, image, runner, 'vllm')}  multinode: false
  scenarios:
    fixed-seq-len:
      - { isl: 1024, osl: 1024, search-space: [{ tp: 2, conc-list: [4, 8] }] }
`;

/** `settings` are such as `CONFIG_FILE=recipes/a.yaml`. */
export const multiNode = (
  key,
  image,
  settings,
  framework = 'dynamo-vllm',
) => `${identity(key, image, 'cluster:x86', framework)}  multinode: true
  scenarios:
    fixed-seq-len:
      - isl: 1024
        osl: 1024
        search-space:
          - conc-list: [4, 8]
            num-nodes: 1
            worker: { tp: 8, ep: 1, dp-attn: false, additional-settings: ${JSON.stringify(settings)} }
`;

export const recipe = (image, engine = 'vllm: "0.1.0"') => `# Tuned on ${image}
model:
  container: '${image}' # the workers
identity:
  container: { image: "${image}" }
  frameworks:
    dynamo: 1.2.1
    ${engine}
name: tuned
`;

export const projectFiles = (configs, files = {}) => ({
  [MASTER]: configs.join('\n'),
  'configs/runners.yaml': `labels:
  cluster:x86: [x86_0]
  cluster:arm: [arm_0]
  cluster:unstated: [unstated_0]
  any: [x86_0, arm_0]
clusters:
  x86: { gpus-per-node: 8, arch: x86_64 }
  arm: { gpus-per-node: 8, arch: aarch64 }
  unstated: { gpus-per-node: 8 }
`,
  [CHANGELOG]: '- config-keys: [gone]\n  description: [Start.]\n  pr-link: https://github.com/acme/bench/pull/900\n',
  ...files,
});

export const project = (configs, files) => Repo.with(projectFiles(configs, files));
