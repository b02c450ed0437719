import { CHANGELOG, MASTER, RECIPE, RUNNERS, SETTINGS, SMALL_PROJECT } from '../support/projects.ts';

const entry = (key, { link = 'XXX', description = 'Retune.', extra = '' } = {}) =>
  `\n- config-keys: [${key}]\n${extra && `  ${extra}\n`}  description:\n    - ${description}\n  pr-link: ${link}\n`;

const withEntry = (key, options?) => (repo) => repo.append(CHANGELOG, entry(key, options));
const small = (find, replacement) => (repo) => withEntry('small-h100')(repo.replace(MASTER, find, replacement));
const disagg = (file, find, replacement) => (repo) =>
  withEntry('large-h100-disagg')(repo.replace(file, find, replacement));
const SINGLE_NODE_RECIPE = `engine: vllm
roles:
  agg: { nodes: 1, workers: 1, gpus: 4, args: { tensor-parallel-size: 4 } }
`;
/** Gives the small config a fragment. */
const withFragment = (text) => (repo) =>
  small(
    '  multinode: false\n',
    '  multinode: false\n  srt-recipe-dir: small\n',
  )(repo)
    .replace(MASTER, '[4, 16] }', '[4, 16], srt-recipe: 8k1k.yaml }')
    .write('configs/srt-recipes/fixed-sequence-single.yaml', 'benchmark: { type: custom, command: bash client.sh }\n')
    .write('benchmarks/single_node/srt-slurm-recipes/small/8k1k.yaml', text);
/** Commits these files first, so that the example's change starts from them. */
const given = (files, make) => (repo) => {
  for (const [file, text] of Object.entries(files)) repo.write(file, text);
  repo.commit();
  return make(repo);
};
const inRecipe = (text) => disagg(RECIPE, 'benchmark:\n', `${text}\nbenchmark:\n`);
const LAUNCHER = { [SETTINGS]: 'launch: { command: [bash, launch.sh] }\n', 'launch.sh': 'serve\n' };
const SCRIPTS = {
  [SETTINGS]: "paths: { scripts: { single-node: ['scripts/{model-prefix}.sh'] } }\n",
  'scripts/small.sh': 'serve --max-num-seqs 64\n',
  'scripts/large.sh': 'serve\n',
};
const PULL_REQUEST = ['--pr', '7', '--repo', 'acme/bench'];

/**
 * One mistake for each rule, made in the small project. They are the rules' tests and the examples in docs/rules.md.
 * `at` is text on the line that the finding points to. `online` examples get a registry's host.
 * `beside` are the other rules that have something to say about the example.
 */
export const RULE_EXAMPLES = {
  'yaml/syntax': { make: small('  precision: fp8', '\tprecision: fp8'), at: 'precision' },
  'yaml/conflict-marker': {
    make: (repo) =>
      repo.append(CHANGELOG, `<<<<<<< HEAD${entry('small-h100')}=======${entry('large-*')}>>>>>>> main\n`),
    at: '<<<<<<<',
  },
  'yaml/duplicate-key': {
    make: disagg(RECIPE, '  decode_workers: 1\n', '  decode_workers: 2\n  decode_workers: 1\n'),
    at: 'decode_workers: 1',
    note: 'In a recipe the last value wins, as in srtctl, and the other rules go on with it.',
  },
  'yaml/ambiguous-number': { make: small('[4, 16]', '[512, 1,024]'), at: '1,024' },
  'yaml/too-large': {
    make(repo) {
      const levels = Array.from(
        { length: 5 },
        (_, level) => `a${level + 1}: &a${level + 1} [${`*a${level}, `.repeat(11)}*a${level}]\n`,
      );
      repo.write('configs/more-master.yaml', `a0: &a0 [x]\n${levels.join('')}`);
    },
    at: 'a5:',
    note: 'The limits are in [Performance and limits](limits.md#files-and-plans).',
  },
  'yaml/punctuation': {
    make: small('acme/small', '“acme/small”'),
    at: '“',
    note: 'Comments, descriptions and messages may have any punctuation. Where such a character keeps a file from being read, `yaml/syntax` names it.',
  },
  'config/schema': { make: small('{ tp: 4,', '{ tp: 4, dp_attn: true,'), at: 'dp_attn' },
  'config/duplicate': {
    make: (repo) => repo.write('configs/more-master.yaml', repo.read(MASTER).split('\n\n')[0].concat('\n')),
    at: 'small-h100',
  },
  'config/repeated-point': { make: small('[4, 16]', '[4, 16, 4]'), at: '[4, 16, 4]' },
  'config/reference': {
    make: small(
      '  multinode: false\n',
      '  multinode: false\n  params: { batch: [8, 16] }\n  reference: { batch: 6 }\n',
    ),
    at: 'reference',
    note: 'It is a warning if the other config exists, but the changelog entry does not name it.',
  },
  'config/threshold': {
    make: small('  multinode: false\n', '  multinode: false\n  thresholds: { fail: { throughput: 20 } }\n'),
    at: 'throughput',
  },
  'config/preset': {
    make: (repo) =>
      repo
        .write(
          'configs/nvidia-master.yaml',
          repo.read(MASTER).split('\n\n')[0].replace('small-h100', 'other').concat('\n'),
        )
        .write('runners/launch_h100.sh', 'true\n')
        .append(CHANGELOG, entry('other')),
    at: 'other',
    note: 'The presets are in [Moving from InferenceX](moving-from-inferencex.md#presets). A team with a settings file of its own and the default preset is not told.',
  },
  'config/spelling': { make: small('precision: fp8', 'precision: FP-8'), at: 'FP-8' },
  'config/setting-clash': {
    make: (repo) =>
      disagg(
        MASTER,
        'dp-attn: true }',
        'dp-attn: true, additional-settings: [GRAPH=none] }',
      )(repo).replace(MASTER, '- CONFIG_FILE', '- GRAPH=full\n                - CONFIG_FILE'),
    at: 'GRAPH=full',
  },
  'file/missing': {
    make: small('  multinode: false\n', '  multinode: false\n  files: [flags/small.txt]\n'),
    at: 'flags/small.txt',
    note: 'A script or a launcher is not asked for if neither revision has any file that fits its template. See [what belongs to a point](points.md).',
  },
  'file/shared-change': {
    make: given(LAUNCHER, (repo) => repo.replace('launch.sh', 'serve', 'serve --no-cache')),
    at: 'serve',
    note: 'The [shared things](points.md#shared-things) need no changelog entry.',
  },
  'file/shell-syntax': {
    make: given(SCRIPTS, (repo) =>
      withEntry('small-h100')(repo.append('scripts/small.sh', 'if [ "$TP" = 8 ]; then\n')),
    ),
    at: 'if [',
    note: 'Changed scripts are given to `bash -n`, which runs nothing. With `--all`, every script in use is.',
  },
  'file/backend': {
    make: given(SCRIPTS, (repo) =>
      withEntry('large-h100-agentic')(repo)
        .replace(MASTER, 'kv-offloading: none', 'kv-offloading: dram, kv-offload-backend: { name: lmcache }')
        .replace(MASTER, '- search-space:', '- dram-utilization: 0.8\n        search-space:'),
    ),
    at: 'lmcache',
    note: "A mention in any of the config's own files will do.",
  },
  'file/expired-patch': {
    make: given(
      { 'cache.patch': '' },
      small(
        '  multinode: false\n',
        '  multinode: false\n  patches:\n    - { file: cache.patch, upstream: https://example.com/pull/9, expires: 2026-01-31 }\n',
      ),
    ),
    at: 'expires',
    note: 'Every check says so, whatever it changes. See [patches](points.md#patches).',
  },
  'runner/unknown': {
    make: small('runner: h100', 'runner: H-100'),
    at: 'H-100',
    note: 'An undeclared label that a config of the base uses is accepted.',
  },
  'runner/hardware': { make: small('tp: 4', 'tp: 16'), at: 'tp: 16' },
  'runner/requirement': {
    make: small('  multinode: false\n', '  multinode: false\n  requires: { hugepages-gib: 194 }\n'),
    at: 'hugepages-gib',
    note: "Every cluster that the label reaches is checked. One without `provides` gives a notice. A recipe that sets `MC_STORE_USE_HUGEPAGE`, to any value, requires `hugepages-gib` for its Mooncake `global_segment_size` and `local_buffer_size` without saying so. That is one client's share, so it is a lower bound.",
  },
  'runner/partition': {
    make: (repo) =>
      repo
        .replace(RUNNERS, 'clusters:\n', '  partition:batch: [h100-east_0]\nclusters:\n')
        .append(RUNNERS, '    slurm: { partitions: [batch, long] }\n'),
    at: 'partitions',
    beside: ['file/shared-change'],
  },
  'runner/fabric': {
    make: disagg(RECIPE, 'benchmark:\n', "environment:\n  NCCL_IB_HCA: '@fabric.rdma-devices'\nbenchmark:\n"),
    at: '@fabric',
    note: "Every cluster that the label reaches is checked, for recipes and for the cluster's own variables.",
  },
  'runner/misspelt-key': {
    make: (repo) => repo.append(RUNNERS, '    slurm: { partiton: gpu }\n'),
    at: 'partiton',
    beside: ['file/shared-change'],
    note: 'Sites may add keys of their own there, so other unknown keys are accepted.',
  },
  'image/invalid': {
    make: small('engine:v1', 'engine:v1@sha256:5027e95b'),
    at: '5027e95b',
    note: "The `image/` rules cover a config's image, every other image of its recipes, and where images are staged, the `_IMAGE` variables of its `additional-settings`.",
  },
  'image/ephemeral': {
    make: small('acme/engine:v1', 'ttl.sh/engine-test:24h'),
    at: 'ttl.sh',
    beside: ['image/unavailable'],
    note: 'The registries are the setting `checks.ephemeral-registries`.',
  },
  'image/moving-tag': {
    make: small('engine:v1', 'engine:latest'),
    at: 'latest',
    beside: ['image/unavailable'],
    note: 'A tag with a date, a commit or a version, such as `nightly-20260805`, is taken to name one build.',
  },
  'image/unavailable': {
    online: (host) => small('acme/engine:v1', `${host}/acme/engine:v9`),
    flags: ['--online'],
    at: 'engine:v9',
    note: 'A registry that is unreachable, rate-limited or closed to you gives a notice instead, and so does a new image without `--online`. The installed workflow sets it. For an image that the change neither brings nor sweeps, it is a warning.',
  },
  'image/architecture': {
    online: (host) => small('acme/engine:v1', `${host}/acme/engine:arm`),
    flags: ['--online'],
    at: 'engine:arm',
  },
  'recipe/missing': {
    make: disagg(MASTER, 'disagg.yaml', 'disag.yaml'),
    at: 'disag.yaml',
    note: 'A missing file is a warning under the setting `recipes.may-be-external`.',
  },
  'recipe/variant': {
    make: withFragment(SINGLE_NODE_RECIPE.replace('size: 4', 'size: 2')),
    at: 'srt-recipe',
    note: 'See [how a point finds its variant](recipes.md#single-node-points).',
  },
  'recipe/fragment': {
    make: withFragment(`${SINGLE_NODE_RECIPE}model:\n  container: acme/engine:v1\n`),
    at: 'container',
    note: 'See [what is filled in](recipes.md#fragments).',
  },
  'recipe/unchecked': {
    make(repo) {
      repo.replace(MASTER, '  disagg: true\n', '  disagg: true\n  owner: team-a\n').commit();
      repo.replace(RECIPE, 'decode_workers: 1', 'decode_workers: 2');
    },
    at: 'owner',
    beside: ['config/schema'],
    note: "Here the base already had an unknown field in the config. Without this rule, that old fault would be a warning and the edit would pass unseen. It is a warning where only a fact about the config's cluster is missing.",
  },
  'recipe/image': {
    make: disagg(MASTER, 'engine:v2', 'engine:v2.1'),
    at: 'container',
    beside: ['image/unavailable'],
    note: "`#` and Docker Hub's spellings do not count. A tag with a digest differs from the bare tag. A value without `/`, `:` or `#` is an alias, and always agrees.",
  },
  'recipe/gpus': {
    make: disagg(RECIPE, 'decode_nodes: 1', 'decode_nodes: 3'),
    at: 'tp: 8',
    note: 'Only totals are compared, since the two files count data parallelism differently. For `eval-srt-recipe`, whose format does not require equal counts, it is a warning.',
  },
  'recipe/concurrency': {
    make: disagg(MASTER, '[8, 32]', '[8, 32, 64]'),
    at: '[8, 32, 64]',
    note: 'Fixed-sequence entries only.',
  },
  'recipe/router': {
    make: disagg(RECIPE, 'version: 1.2.0', 'version: 1.3.0'),
    at: 'router',
    note: 'For `dynamo-router`. A release is compared with releases and a commit with commits, of which 7 digits are enough; it must be the Dynamo that `dynamo` installs, and the one that `identity.frameworks.dynamo` records. A stale record beside the right installation is a warning.',
  },
  'recipe/lengths': {
    make: disagg(RECIPE, 'benchmark:\n', 'benchmark:\n  isl: 128\n'),
    at: 'isl',
    note: 'This rule and the next five are for multi-node entries, and compare only what both files state. A single-node point [finds its variant](recipes.md#single-node-points) by the same labels.',
  },
  'recipe/workers': {
    make: disagg(RECIPE, 'decode_workers: 1', 'decode_workers: 2'),
    at: 'num-worker',
    note: 'For disaggregated entries whose GPUs add up.',
  },
  'recipe/parallelism': {
    make: inRecipe('backend:\n  type: vllm\n  vllm_config:\n    decode: { data-parallel-size: 8 }'),
    at: 'ep: 8',
    note: 'The flags are [those of the engine](recipes.md#single-node-points), with its defaults. A role without any flags is not compared.',
  },
  'recipe/engine': { make: inRecipe('backend:\n  type: sglang'), at: 'framework' },
  'recipe/speculation': {
    make: inRecipe('backend:\n  type: vllm\n  vllm_config:\n    prefill: { speculative-config: { method: mtp } }'),
    at: 'conc-list',
    note: 'A recipe speculates if any of its roles does.',
  },
  'recipe/precision': {
    make: disagg(RECIPE, 'model:\n', 'model:\n  precision: fp4\n'),
    at: 'precision',
    note: '`mxfp4` and `nvfp4` are `fp4`, and `mxfp8` is `fp8`.',
  },
  'recipe/invalid': {
    make: disagg(RECIPE, '04:00:00', '4:00:00'),
    at: 'time_limit',
    note: "PyYAML reads `4:00:00` without quotes as a number. A missing `name`, and in schema 1 a variable that is not text, are warnings unless the `srtctl` driver runs the job, since a team's launcher may complete a recipe. A fragment needs no name. For the rest of srtctl's schema, write [a rule of your own](site-rules.md).",
  },
  'recipe/model': {
    make: given(
      {
        [SETTINGS]: 'launch: { driver: srtctl }\n',
        [RUNNERS]: `${SMALL_PROJECT[RUNNERS]}    slurm: { srt-slurm: { model-paths: { large-fp8: /models/large } } }\n`,
      },
      disagg(RECIPE, 'model:\n', 'model:\n  path: large-fp4\n'),
    ),
    at: 'large-fp4',
    note: 'Only where the `srtctl` driver runs the job and the cluster has `model-paths`.',
  },
  'recipe/nodes': {
    make: disagg(RECIPE, 'gpus_per_node: 8', 'gpus_per_node: 4\n  gpus_per_prefill: 8\n  gpus_per_decode: 8'),
    at: 'prefill_nodes',
  },
  'recipe/selector': {
    make: (repo) =>
      withEntry('large-h100-disagg')(repo).write(
        RECIPE,
        `base:\n${repo.read(RECIPE).replace(/^(?=.)/gm, '  ')}override_short:\n  slurm: { time_limit: 01:00:00 }\n`,
      ),
    at: 'CONFIG_FILE',
  },
  'recipe/residue': {
    make: disagg(RECIPE, 'model:\n', 'model:\n  path: /home/intern/models/large\n'),
    at: '/home/intern',
    note: 'In a changed script, only what the script did not have before is reported.',
  },
  'changelog/schema': { make: withEntry('small-h100', { description: 'Fix: faster decode' }), at: 'Fix: faster' },
  'changelog/link': {
    make: withEntry('small-h100', { link: 'TBD' }),
    flags: PULL_REQUEST,
    at: 'TBD',
    note: 'With `--all`, also an old entry whose link leads to no pull request.',
  },
  'changelog/placeholder': {
    make: withEntry('small-h100'),
    flags: PULL_REQUEST,
    at: 'XXX',
    note: 'Only with `--pr`. Raise it to an error to keep placeholders off the default branch.',
  },
  'changelog/history': {
    make: (repo) => repo.replace(CHANGELOG, 'Add the small model.', 'Add and tune the small model.'),
    at: 'Add and tune',
    note: 'A change that adds no entry may correct old links.',
  },
  'changelog/unknown-key': { make: withEntry('smal-h100'), at: 'smal-h100' },
  'changelog/no-jobs': {
    make: withEntry('small-h100', { extra: 'scenario-type: [agentic-coding]' }),
    at: 'scenario-type',
  },
  'changelog/missing-entry': {
    make: (repo) => repo.replace(RECIPE, 'benchmark:\n', 'backend:\n  max-num-seqs: 64\nbenchmark:\n'),
    at: 'large-h100-disagg',
    note: 'Renames, comments and dropped points need no entry. The label `no-changelog` makes it a warning.',
  },
  'changelog/append-only': {
    make: (repo) =>
      withEntry('small-h100', { extra: 'append-only: true' })(repo.replace(MASTER, '[4, 16]', '[16, 64]')),
    at: 'append-only',
    note: "An edit to a config's script is a warning here, since new points may need a branch of their own in it.",
  },
  'changelog/retired': { make: withEntry('small-h100', { extra: 'retired: true' }), at: 'small-h100' },
  'changelog/position': {
    make: (repo) => repo.write(CHANGELOG, `${entry('small-h100').trimStart()}\n${repo.read(CHANGELOG)}`),
    at: 'config-keys: [small-h100]',
  },
  'changelog/format': { make: (repo) => repo.append(CHANGELOG, entry('small-h100').trimEnd()), at: 'XXX' },
  'changelog/comment-cut': {
    make: withEntry('small-h100', { description: 'Follow up on #5 with a larger batch' }),
    at: '#5',
  },
  'label/conflict': {
    make: withEntry('small-h100'),
    flags: ['--label', 'sweep-enabled', 'full-sweep-fail-fast'],
    at: '',
  },
  'plan/budget': {
    make: (repo) => withEntry('large-h100-agentic')(repo.write(SETTINGS, 'cost:\n  budget-gpu-hours: 20\n')),
    at: 'large-h100-agentic',
    note: "The sweep's floor is compared with the setting `cost.budget-gpu-hours`.",
  },
  'plan/size': {
    make: small(
      'conc-list: [4, 16] }',
      `conc-list: [4, 16] }${Array.from({ length: 60 }, (_, index) => `\n          - { tp: 1, ep: ${index + 1}, conc-start: 1, conc-end: 524288 }`).join('')}`,
    ),
    at: 'small-h100',
    note: 'It is an error in the check action, since `sweepgate run` alone has no [such limit](limits.md#workflow-runs). A change with too many points to look at is an error everywhere.',
  },
};
