import { CHANGELOG, MASTER, RECIPE, RUNNERS, SETTINGS } from '../support/projects.ts';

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
const PULL_REQUEST = ['--pr', '7', '--repo', 'acme/bench'];

/**
 * One mistake for each rule, made in the small project. They are the rules' tests and the examples in docs/rules.md.
 * `at` is text on the line that the finding points to. `online` examples get a registry's host.
 * `beside` are the rules that report an old fault which the example needs.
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
  'config/schema': { make: small('{ tp: 4,', '{ tp: 4, dp_attn: true,'), at: 'dp_attn' },
  'config/duplicate': {
    make: (repo) => repo.write('configs/more-master.yaml', repo.read(MASTER).split('\n\n')[0].concat('\n')),
    at: 'small-h100',
  },
  'config/repeated-point': { make: small('[4, 16]', '[4, 16, 4]'), at: '[4, 16, 4]' },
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
  'runner/unknown': {
    make: small('runner: h100', 'runner: H-100'),
    at: 'H-100',
    note: 'An undeclared label that a config of the base uses is accepted.',
  },
  'runner/hardware': { make: small('tp: 4', 'tp: 16'), at: 'tp: 16' },
  'runner/requirement': {
    make: small('  multinode: false\n', '  multinode: false\n  requires: { hugepages-gib: 194 }\n'),
    at: 'hugepages-gib',
    note: 'Every cluster that the label reaches is checked. One without `provides` gives a notice.',
  },
  'runner/partition': {
    make: (repo) =>
      repo
        .replace(RUNNERS, 'clusters:\n', '  partition:batch: [h100-east_0]\nclusters:\n')
        .append(RUNNERS, '    slurm: { partitions: [batch, long] }\n'),
    at: 'partitions',
  },
  'runner/fabric': {
    make: disagg(RECIPE, 'benchmark:\n', "environment:\n  NCCL_IB_HCA: '@fabric.rdma-devices'\nbenchmark:\n"),
    at: '@fabric',
    note: "Every cluster that the label reaches is checked, for recipes and for the cluster's own variables.",
  },
  'image/invalid': { make: small('engine:v1', 'engine:v1@sha256:5027e95b'), at: '5027e95b' },
  'image/ephemeral': {
    make: small('acme/engine:v1', 'ttl.sh/engine-test:24h'),
    at: 'ttl.sh',
    note: 'The registries are the setting `checks.ephemeral-registries`.',
  },
  'image/unavailable': {
    online: (host) => small('acme/engine:v1', `${host}/acme/engine:v9`),
    flags: ['--online'],
    at: 'engine:v9',
    note: 'A registry that is unreachable, rate-limited or closed to you gives a notice instead.',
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
    note: 'For `dynamo-router`. A release is compared with releases and a commit with commits, of which 7 digits are enough; one match among `dynamo.version`, `.hash`, `.wheel`, `.source.rev` and `identity.frameworks.dynamo` will do.',
  },
  'recipe/residue': {
    make: disagg(RECIPE, 'model:\n', 'model:\n  path: /home/intern/models/large\n'),
    at: '/home/intern',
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
};
