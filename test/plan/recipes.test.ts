import { describe, expect, test } from '@jest/globals';
import { parseAllDocuments } from 'yaml';
import { asOctober, block, fragmentRepo, MULTI_RECIPE, SINGLE_RECIPE } from '../support/fragments.ts';
import { checked, MASTER, RECIPE, SMALL_PROJECT, smallRepo } from '../support/projects.ts';

const recipes = (repo, ...args) => parseAllDocuments(repo.run(['recipe', ...args]).stdout).map((each) => each.toJS());

describe('sweepgate recipe', () => {
  test("prints each point's variant over its shared block, with the row filled in", () => {
    const repo = fragmentRepo(({ singleRecipe }) => (singleRecipe.base.identity = { container: {} }));
    expect(recipes(repo, 'one')).toHaveLength(2);
    expect(recipes(repo, 'one', '--conc', '16')).toEqual([
      {
        schema: 2,
        name: 'one_conc_1',
        engine: 'sglang',
        model: { path: 'hf:acme/m', container: 'example.com#engine:v1', precision: 'fp8' },
        identity: { container: { image: 'example.com/engine:v1' } },
        roles: {
          agg: { nodes: 1, workers: 1, gpus: 4, args: { 'tensor-parallel-size': 4, 'max-running-requests': 32 } },
        },
        benchmark: {
          type: 'custom',
          command: 'bash /work/single.sh',
          env: {
            CONC: '16',
            ISL: '8192',
            OSL: '1024',
            MODEL: 'acme/m',
            RANDOM_RANGE_RATIO: '0.8',
            USE_CHAT_TEMPLATE: 'false',
          },
        },
      },
    ]);
    expect(repo.run(['recipe', 'one', '--format', 'json']).json().recipes[1]).toMatchObject({
      config: 'one',
      file: SINGLE_RECIPE,
      variant: 'zip_override_conc[1]',
      shared: [block('fixed-sequence-single')],
    });
  });

  test("fills in power telemetry and the cluster's fabric", () => {
    const repo = fragmentRepo(({ multi, multiRecipe, cluster }) => {
      multi.power = true;
      multiRecipe.base.environment = { NCCL_IB_HCA: '@fabric.rdma-devices', NOTE: 'not @fabric.rdma-tc' };
      cluster.slurm['srt-slurm'] = { fabric: { 'rdma-devices': ['mlx5_0', 'mlx5_1'] }, 'power-exporter-port': 9401 };
    });
    expect(recipes(repo, 'many')).toMatchObject([
      {
        environment: { NCCL_IB_HCA: 'mlx5_0,mlx5_1', NOTE: 'not @fabric.rdma-tc' },
        telemetry: { enabled: true, dcgm_exporter: { container_image: 'exporter', port: 9401 } },
        benchmark: { concurrencies: [8, 32] },
      },
    ]);
  });

  test('keeps numbers as they were typed, and texts as texts for a YAML 1.1 reader', () => {
    const lines = ['fraction: 1.0', 'epsilon: 1.0e-7', 'limit: "4:00:00"', 'mode: "off"'];
    const repo = fragmentRepo().replace(
      MULTI_RECIPE,
      '  engine: vllm\n',
      ['engine: vllm', ...lines, ''].map((line) => line && `  ${line}`).join('\n'),
    );
    expect(repo.run(['recipe', 'many']).stdout.split('\n')).toEqual(expect.arrayContaining(lines));
  });

  test('says why a config has none to show', () => {
    const refusal = (words) => ({ status: 1, stdout: '', stderr: expect.stringContaining(words) });
    expect(smallRepo().run(['recipe', 'small-h100'])).toMatchObject(refusal('has an srt-slurm recipe'));
    expect(fragmentRepo(({ single }) => (single.tp = 8)).run(['recipe', 'one'])).toMatchObject(refusal('no variant'));
    expect(fragmentRepo().run(['recipe', 'one', '--cluster', 'est'])).toMatchObject(refusal('`east`'));
  });
});

describe('diff', () => {
  const changed = (repo) => repo.run(['diff']).stdout.match(/^\w+: \d+ points? changed/gm);

  test('sees a shared block in every point built on it, and check asks for their entry', () => {
    const repo = fragmentRepo((project) => (project.agentic = true)).append(
      block('agentic'),
      'environment: { A: b }\n',
    );
    expect(changed(repo)).toEqual(['one: 2 points changed', 'many: 2 points changed']);
    expect(checked(repo).errors).toEqual(['changelog/missing-entry', 'changelog/missing-entry']);
  });

  test('sees neither a block that no point uses, nor a comment', () => {
    const repo = fragmentRepo().append(block('agentic'), 'environment: { A: b }\n');
    expect(changed(repo.append(block('fixed-sequence-single'), '# A note.\n'))).toBeNull();
  });

  test('sees a variant only in the point that runs it', () => {
    expect(changed(fragmentRepo().replace(SINGLE_RECIPE, '- 32', '- 64'))).toEqual(['one: 1 point changed']);
  });
});

test.each([
  ['whole recipes', asOctober, [SINGLE_RECIPE, MASTER, 'perf-changelog.yaml']],
  ['fragments', undefined, [MASTER, 'perf-changelog.yaml']],
])('bump edits the files that state the image, with %s', (_, format, files) => {
  const repo = fragmentRepo(format);
  expect(repo.run(['bump', 'one', '--image', 'example.com#engine:v2']).status).toBe(0);
  expect(repo.git('diff', '--name-only').split('\n')).toEqual(files);
  expect(checked(repo).diagnostics).toMatchObject([{ rule: 'image/unavailable', severity: 'notice' }]);
  expect(recipes(repo, 'one').map(({ model }) => model.container)).toEqual(Array(2).fill('example.com#engine:v2'));
});

describe("a config that can't be read", () => {
  const old = (find, replacement) => smallRepo({ [MASTER]: SMALL_PROJECT[MASTER].replace(find, replacement) });
  describe.each([
    [
      'an unknown field',
      () => old('  disagg: true', '  disagg: true\n  owner: a'),
      RECIPE,
      'large-h100-disagg',
      'owner',
    ],
    ['a syntax error', () => old('[8, 32]', '[8, 32'), RECIPE, 'large-h100-disagg', "can't be read"],
    ['a fragment', () => fragmentRepo(({ one }) => (one.owner = 'a')), SINGLE_RECIPE, 'one', 'owner'],
    [
      'a shared block',
      () => fragmentRepo(({ one }) => (one.owner = 'a')),
      block('fixed-sequence-single'),
      'one',
      'owner',
    ],
  ])('with %s', (_, start, file, config, reason) => {
    test.each([
      ['edits', (repo) => repo.append(file, 'environment: { A: b }\n')],
      ['deletes', (repo) => repo.remove(file)],
    ])('fails a change that %s its recipe', (verb, change) => {
      const repo = change(start());
      const { status, diagnostics } = checked(repo);
      const [error] = diagnostics.filter(({ severity }) => severity === 'error');
      expect([status, error]).toMatchObject([1, { rule: 'recipe/unchecked', config }]);
      for (const words of [`${verb} ${file}`, reason]) expect(error.message).toContain(words);
      expect(repo.run(['diff']).status).toBe(1);
    });
  });
});
