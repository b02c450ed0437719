import { describe, expect, test } from '@jest/globals';
import { readFileSync, symlinkSync } from 'node:fs';
import { openContext } from '../../src/entry/context.ts';
import { bump } from '../../src/images/bump/command.ts';
import { describeWith } from '../support/needs.ts';
import { Repo } from '../support/repo.ts';
import { CHANGELOG, MASTER, multiNode, project, recipe, singleNode } from './support.ts';

const OLD = 'example.com/engine:v0.1.0';
const NEW = 'example.com/engine:v0.2.0.post1-cu130';
const uses = (key, ...references) =>
  multiNode(
    key,
    OLD,
    references.map((name, index) => `${index > 0 ? 'EVAL_' : ''}CONFIG_FILE=recipes/${name}`),
  );
const bumped = (text) =>
  text.replace(/(?<!Tuned on )example\.com\/engine:v0\.1\.0/g, NEW).replace('"0.1.0"', '"0.2.0.post1"');
const to = (repo, image, ...args) => repo.run(['bump', ...args, '--image', image]);

function expectRefusal(repo, words, ...keys) {
  expect(to(repo, NEW, ...keys)).toMatchObject({ status: 1, stderr: expect.stringMatching(words) });
  expect(repo.git('status', '--short')).toBe('');
}

describe('bump', () => {
  const files = { 'recipes/a.yaml': recipe(OLD), 'recipes/eval.yaml': recipe(OLD), 'recipes/b.yaml': recipe(OLD) };

  test('edits a config and both its recipes, keeps every other byte, and passes check', () => {
    const repo = project([uses('a', 'a.yaml', 'eval.yaml'), uses('b', 'b.yaml')], files);
    const changelog = repo.read(CHANGELOG);
    const { stdout } = to(repo, NEW, 'a');
    expect(stdout).toContain(`a: ${OLD} -> ${NEW} (2 points`);
    expect(repo.read(MASTER)).toBe(`${bumped(uses('a', 'a.yaml', 'eval.yaml'))}\n${uses('b', 'b.yaml')}`);
    expect(Object.keys(files).map((file) => repo.read(file))).toEqual([
      bumped(recipe(OLD)),
      bumped(recipe(OLD)),
      recipe(OLD),
    ]);
    expect(repo.read(CHANGELOG).startsWith(changelog)).toBe(true);
    expect(repo.run(['plan', '--format', 'json']).json().entries).toMatchObject([
      { 'config-keys': ['a'], 'pr-link': 'XXX' },
    ]);
    expect(repo.run(['check']).status).toBe(0);
  });

  test('--dry-run lists the edits and writes nothing', () => {
    const repo = project([uses('a', 'a.yaml')], files);
    const { edits } = to(repo, NEW, 'a', '--dry-run', '--format', 'json').json();
    expect(edits.map(({ line, field }) => `${line} ${field}`)).toEqual([
      '2 image',
      '3 model.container',
      '5 identity.container.image',
      '8 identity.frameworks.vllm',
    ]);
    expect(repo.git('status', '--short')).toBe('');
  });

  test('keeps CRLF, a byte-order mark and UTF-16', () => {
    const crlf = (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`;
    const wide = (text) => Buffer.from(`\ufeff# 配方\n${text}`, 'utf16le');
    const repo = project([crlf(uses('a', 'a.yaml'))], { 'recipes/a.yaml': wide(recipe(OLD)) });
    to(repo, NEW, 'a');
    expect(repo.read(MASTER)).toBe(crlf(bumped(uses('a', 'a.yaml'))));
    expect(readFileSync(repo.path('recipes/a.yaml'))).toEqual(wide(bumped(recipe(OLD))));
  });

  test("keeps each recipe's `#` or `/`, and quotes a version that would be a number", () => {
    const text = (tag, version) =>
      `model:\n  container: nvcr.io#n/trt:${tag}\nidentity:\n  container:\n    image: nvcr.io/n/trt:${tag}\n  frameworks:\n    tensorrt_llm: ${version}\n`;
    const repo = project([multiNode('a', 'nvcr.io#n/trt:1.9rc1', ['CONFIG_FILE=recipes/a.yaml'], 'dynamo-trt')], {
      'recipes/a.yaml': text('1.9rc1', '1.9rc1'),
    });
    to(repo, 'nvcr.io#n/trt:1.10', 'a');
    expect(repo.read('recipes/a.yaml')).toBe(text('1.10', '"1.10"'));
  });

  test.each(['example.com/engine:nightly-0820', 'example.com/ai-dynamo/vllm-runtime:1.2.0'])(
    "%s does not give the engine's version",
    (image) => {
      const repo = project([uses('a', 'a.yaml')], files);
      expect(to(repo, image, 'a').stderr).toContain('`identity.frameworks.vllm` stays `0.1.0`');
      expect(repo.read('recipes/a.yaml')).toContain('vllm: "0.1.0"');
    },
  );

  test('leaves a container alias, and says so', () => {
    const repo = project([uses('a', 'a.yaml'), uses('b', 'a.yaml')], {
      'recipes/a.yaml': 'model:\n  container: dynamo-vllm\n',
    });
    expect(to(repo, NEW, 'a')).toMatchObject({ status: 0, stderr: expect.stringContaining('stays `dynamo-vllm`') });
    expect(repo.git('diff', '--name-only').split('\n')).toEqual([MASTER, CHANGELOG]);
  });

  test('refuses a shared recipe, even of evals or of a broken config, until all are named', () => {
    const broken = uses('b', 'b.yaml', 'a.yaml').replace('tp: 8', 'tp: many');
    expectRefusal(project([uses('a', 'a.yaml'), broken], files), /b shares the recipe recipes\/a.yaml/, 'a');
    const repo = project([uses('a', 'a.yaml'), uses('b', 'a.yaml')], files);
    expectRefusal(repo, /sweepgate bump a b/, 'a');
    expect(to(repo, NEW, 'a', 'b').status).toBe(0);
    expect(repo.run(['check']).status).toBe(0);
  });

  test('refuses a recipe that is shared through a symbolic link', () => {
    const repo = project([uses('a', 'a.yaml'), uses('b', 'link.yaml')], files);
    symlinkSync('a.yaml', repo.path('recipes/link.yaml'));
    repo.commit();
    expectRefusal(repo, /also change b.*symbolic link/, 'a');
  });

  test("edits a bundle's variant, and refuses its shared base", () => {
    const bundle = (image) =>
      `base:\n  model: { container: ${OLD} }\noverride_x: { name: x }\nzip_override_z:\n  model:\n    container: [${OLD}, ${image}]\n`;
    const configs = [
      uses('x', 'all.yaml:override_x'),
      uses('y', 'all.yaml:base'),
      uses('z0', 'all.yaml:zip_override_z[0]'),
      uses('z1', 'all.yaml:zip_override_z[1]'),
    ];
    const repo = project(configs, { 'recipes/all.yaml': bundle(OLD) });
    expectRefusal(repo, /name:\n {2}y shares [^\n]*\ngive/, 'x');
    expect(to(repo, NEW, 'z1').status).toBe(0);
    expect(repo.read('recipes/all.yaml')).toBe(bundle(NEW));
  });

  test('edits an anchor once, and refuses one that reaches further', () => {
    const anchored = `model:\n  container: &image ${OLD}\nidentity:\n  container:\n    image: *image\n`;
    const repo = project([uses('a', 'a.yaml')], { 'recipes/a.yaml': anchored });
    to(repo, NEW, 'a');
    expect(repo.read('recipes/a.yaml')).toBe(bumped(anchored));
    const further = { 'recipes/a.yaml': `${anchored}frontend:\n  nginx_container: *image\n` };
    expectRefusal(project([uses('a', 'a.yaml')], further), /also change `recipe.frontend.nginx_container`/, 'a');
    const masters = project([singleNode('a', `&image ${OLD}`), singleNode('b', '*image')]);
    expectRefusal(masters, /b takes its image from the same YAML anchor/, 'a');
    expectRefusal(masters, /a takes its image/, 'b');
  });

  test('may bring a config to the very points of another', () => {
    const twin = singleNode('b', NEW).replace('example/b', 'example/a');
    expect(to(project([singleNode('a', OLD), twin]), NEW, 'a').status).toBe(0);
  });

  test('changes no file where one of them is missing, unreadable or not editable', () => {
    const config = [uses('a', 'a.yaml', 'eval.yaml')];
    expectRefusal(project(config, { 'recipes/a.yaml': recipe(OLD) }), /eval.yaml does not exist/, 'a');
    expectRefusal(project(config, { ...files, 'recipes/eval.yaml': 'a: [' }), /yaml\/syntax/, 'a');
    expectRefusal(project(config, { ...files, [CHANGELOG]: '- a: [' }), /perf-changelog.yaml/, 'a');
    expectRefusal(
      project(config, { ...files, 'recipes/eval.yaml': `model:\n  container: >-\n    ${OLD}\n` }),
      /eval.yaml:2: .*one line/,
      'a',
    );
    expectRefusal(project(config, files), /no config matches `aa`; did you mean `a`/, 'aa');
  });

  test('undoes its writes when a later one fails', async () => {
    const repo = project([uses('a', 'a.yaml')], files);
    const context = openContext({ directory: repo.dir }, {});
    const write = (file, bytes) => {
      if (file.endsWith(CHANGELOG)) throw new Error('disk full');
      context.files.write(file, bytes);
    };
    await expect(
      bump({ ...context, files: { ...context.files, write } }, {}, { keys: ['a'], image: NEW }),
    ).rejects.toThrow('disk full');
    expect(repo.git('status', '--short')).toBe('');
  });

  test.each([[[]], [['--image', 'Not An Image']], [['--image', NEW, '--latest']]])('%j is wrong usage', (flags) => {
    expect(project([singleNode('a', OLD)]).run(['bump', 'a', ...flags]).status).toBe(2);
  });
});

describeWith(['real data'], "bump on InferenceX's files", () => {
  const preset = ['--preset', 'inferencex-2026-08'];
  const image = 'vllm/vllm-openai:v0.29.0@sha256:c2914767605584b6d8f45686b82de173ecc99e781897aa3d0a66dacd72c51ae1';

  test('changes one master line and three lines in each of three recipes, and check passes', () => {
    const repo = Repo.real();
    expect(to(repo, image, 'kimik3-fp4-h200-vllm-agentic', ...preset).stdout).toContain('35 points');
    const changes = repo.git('diff', '--numstat').split('\n');
    const recipeLines = expect.stringMatching(/^3\t3\tbenchmarks\/.*kimi-k3\/agentic\/agg-h200/);
    expect(changes).toEqual([
      recipeLines,
      recipeLines,
      recipeLines,
      '1\t1\tconfigs/nvidia-master.yaml',
      `6\t0\t${CHANGELOG}`,
    ]);
    expect(repo.read('configs/nvidia-master.yaml')).toContain('image: vllm/vllm-openai:kimi-k3');
    expect(repo.git('diff').match(/^\+ +vllm: "0\.29\.0"$/gm)).toHaveLength(3);
    expect(repo.run(['check', '--base', 'HEAD', ...preset]).status).toBe(0);
    expect(repo.run(['diff', '--base', 'HEAD', '--only', 'image', ...preset]).status).toBe(0);
  });

  test('refuses a config that shares its recipe', () => {
    expectRefusal(
      Repo.real(),
      /\n {2}dsv4-fp4-gb200-dynamo-vllm\S* shares the recipe /,
      'dsv4-fp4-gb200-dynamo-vllm-mtp2',
      ...preset,
    );
  });
});
