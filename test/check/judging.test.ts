import { describe, expect, test } from '@jest/globals';
import {
  CHANGELOG,
  checked,
  MASTER,
  RECIPE,
  RUNNERS,
  SETTINGS,
  SMALL_PROJECT,
  smallRepo,
} from '../support/projects.ts';

const PULL_REQUEST = ['--pr', '7', '--repo', 'acme/bench'];

function withOldFault() {
  const repo = smallRepo().replace(RECIPE, 'version: 1.2.0', 'version: 1.3.0');
  repo.commit();
  return repo;
}

describe('only the change is judged', () => {
  test('an old fault is silent in an untouched config, a warning in a touched one, and an error with --all', () => {
    const repo = withOldFault();
    expect(checked(repo).diagnostics).toEqual([]);
    expect(checked(repo, '--all').errors).toEqual(['recipe/router']);
    repo.replace(MASTER, 'model: acme/large', 'model: acme/larger').addEntry('large-h100-disagg');
    expect(checked(repo)).toMatchObject({ status: 0, warnings: ['recipe/router'] });
  });

  test('an old fault in one recipe does not excuse the same fault, newly made, in another recipe of the config', () => {
    const [setting, other] = ['- CONFIG_FILE=recipes/disagg.yaml', 'recipes/other.yaml'];
    const repo = withOldFault().write(other, SMALL_PROJECT[RECIPE]);
    repo.replace(MASTER, setting, `${setting}\n                - EVAL_CONFIG_FILE=${other}`).commit();
    repo.replace(other, 'version: 1.2.0', 'version: 1.4.0').addEntry('large-h100-disagg');
    const { status, diagnostics } = checked(repo);
    expect(diagnostics).toMatchObject([
      { rule: 'recipe/router', severity: 'error', related: [{ file: other }] },
      { rule: 'recipe/router', severity: 'warning', related: [{ file: RECIPE }] },
    ]);
    expect(status).toBe(1);
  });

  test('an old fault stays an error where it keeps the sweep from being planned', () => {
    const repo = smallRepo().replace(MASTER, 'tp: 4', 'tp: 0');
    repo.commit();
    expect(checked(repo.addEntry('small-h100')).errors).toEqual(['config/schema']);
  });

  test('a change to runner facts reaches the configs on that cluster', () => {
    const { diagnostics } = checked(smallRepo().replace(RUNNERS, 'gpus-per-node: 8', 'gpus-per-node: 4'));
    expect(diagnostics).toMatchObject([
      { rule: 'runner/hardware', config: 'large-h100-agentic' },
      { rule: 'recipe/nodes', config: 'large-h100-disagg' },
    ]);
  });

  test('adding the runner fact that a config lacked asks for no entry, and says so', () => {
    const repo = smallRepo().replace(
      MASTER,
      'kv-offloading: none',
      'kv-offloading: dram, kv-offload-backend: { name: a }',
    );
    repo.replace(MASTER, '- search-space:', '- dram-utilization: 0.5\n        search-space:');
    repo.replace(RUNNERS, /^ +available.*\n/m, '').commit();
    expect(checked(repo.write(RUNNERS, SMALL_PROJECT[RUNNERS]))).toMatchObject({
      status: 0,
      notices: ['changelog/missing-entry'],
    });
  });

  test('a branch that is behind is not blamed for what its base gained', () => {
    const repo = smallRepo();
    repo.git('branch', 'topic');
    repo.addEntry('small-h100', '', 'https://github.com/acme/bench/pull/5').commit();
    repo.git('switch', '-q', 'topic');
    expect(checked(repo, ...PULL_REQUEST).diagnostics).toEqual([]);
  });

  test.each([
    ['a rename', (repo) => repo.replace(MASTER, 'small-h100:', 'tiny-h100:')],
    ['a dropped point', (repo) => repo.replace(MASTER, '[4, 16]', '[4]')],
    ['a comment in a recipe', (repo) => repo.append(RECIPE, '# Tuned by hand.\n')],
    ['another spelling of a number', (repo) => repo.replace(MASTER, 'tp: 4', 'tp: "4"')],
  ])('%s needs no entry', (_, change) => {
    expect(checked(change(smallRepo())).diagnostics).toEqual([]);
  });

  test('an entry for another scenario does not cover a config', () => {
    const repo = smallRepo()
      .replace(MASTER, 'conc-end: 4', 'conc-end: 8')
      .addEntry('large-*', 'scenario-type: [fixed-seq-len]');
    expect(checked(repo).diagnostics).toMatchObject([
      { rule: 'changelog/missing-entry', config: 'large-h100-agentic' },
    ]);
  });
});

describe('one cause, one error', () => {
  test('independent mistakes all come in one run', () => {
    const repo = smallRepo().replace(MASTER, 'runner: h100', 'runner: h10').replace(MASTER, '[8, 32]', '[8]');
    repo.replace(MASTER, 'kv-offloading: none', 'kv-offloading: non').addEntry('*', '', 'TBD');
    expect(checked(repo).errors.sort()).toEqual([
      'changelog/link',
      'config/schema',
      'recipe/concurrency',
      'runner/unknown',
    ]);
  });

  test.each([
    ['a misspelt required field', MASTER, 'precision:', 'precison:', 'config/schema', '`precision`'],
    ['a wrong multinode', MASTER, 'multinode: true', 'multinode: false', 'config/schema', 'multinode: true'],
    ['a misspelt value', MASTER, 'kv-offloading: none', 'kv-offloading: DRAM', 'config/schema', 'did you mean `dram`'],
    ['a setting that replaces PATH', MASTER, 'CONFIG_FILE=recipes/disagg.yaml', 'PATH=/tmp', 'config/schema', 'PATH'],
    [
      'a recipe outside the project',
      MASTER,
      'recipes/disagg.yaml',
      '../../etc/passwd',
      'recipe/missing',
      'out of the project',
    ],
    ['a variant of a plain recipe', MASTER, 'disagg.yaml', 'disagg.yaml:base', 'recipe/missing', 'not a bundle'],
    ['a broken recipe', RECIPE, 'gpus_per_node: 8', 'gpus_per_node: [8', 'yaml/syntax', 'not valid YAML'],
    ['a broken runners file', RUNNERS, 'gpus-per-node', 'gpus_per_node', 'config/schema', 'gpus-per-node'],
    ['a no-break space', MASTER, '  model: acme/small', '\u00a0\u00a0model: acme/small', 'yaml/syntax', 'U+00A0'],
    ['a Markdown fence', MASTER, 'small-h100:', '```yaml\nsmall-h100:', 'yaml/syntax', 'Markdown'],
    ['a master file that is emptied', MASTER, /^[^]*$/, '', 'config/schema', 'empty'],
  ])('%s', (_, file, find, replacement, rule, words) => {
    const { diagnostics } = checked(smallRepo().replace(file, find, replacement).addEntry('*'));
    expect(diagnostics).toMatchObject([{ rule, file }]);
    expect(`${diagnostics[0].message} ${diagnostics[0].hint}`).toContain(words);
  });

  test("a schema fault hides neither a config's image and label nor an entry's keys", () => {
    const repo = smallRepo().replace(MASTER, 'tp: 4', 'tp: 0').replace(MASTER, 'runner: h100', 'runner: h100-east');
    repo.replace(MASTER, 'acme/engine:v1', 'Acme/engine:v1').addEntry('smal-h100', 'eval-only: true');
    const { errors, diagnostics } = checked(repo);
    expect(errors.sort()).toEqual([
      'changelog/schema',
      'changelog/unknown-key',
      'config/schema',
      'image/invalid',
      'runner/unknown',
    ]);
    expect(diagnostics.find(({ rule }) => rule === 'runner/unknown').hint).toBe('did you mean `cluster:h100-east`?');
  });

  test.each(['precision:fp8', 'precision: "fp8'])('%s is pointed to, though the parser stops a line later', (slip) => {
    const [found] = checked(smallRepo().replace(MASTER, 'precision: fp8', slip)).diagnostics;
    expect([found, ...found.related].map(({ line }) => line)).toContain(5);
  });

  test.each([
    ['""', 'changelog/link', 'XXX'],
    ['#7', 'changelog/schema', 'starts a comment'],
  ])('the link %s is refused', (link, rule, words) => {
    expect(checked(smallRepo().addEntry('small-h100', '', link)).diagnostics).toMatchObject([
      { rule, hint: expect.stringContaining(words) },
    ]);
  });

  test('a broken runners file does not bring up the old faults of every config', () => {
    expect(checked(withOldFault().append(RUNNERS, 'x: [')).diagnostics).toMatchObject([{ rule: 'yaml/syntax' }]);
  });

  test('an old syntax fault is found with --all, and when an entry needs that config', () => {
    const repo = smallRepo().replace(MASTER, '[4, 16]', '[4, 16');
    repo.commit();
    expect(checked(repo, '--all').errors).toEqual(['yaml/syntax']);
    expect(checked(repo.addEntry('small-h100')).errors).toEqual(['yaml/syntax']);
  });

  test('a change to an anchor reaches the untouched config that uses it', () => {
    const repo = smallRepo()
      .replace(MASTER, 'model: acme/large', 'model: &large acme/large')
      .replace(MASTER, 'model: acme/large', 'model: *large');
    repo.commit();
    const { diagnostics } = checked(repo.replace(MASTER, '&large acme/large', '&large acme/huge'));
    expect(diagnostics.map(({ config }) => config)).toEqual(['large-h100-disagg', 'large-h100-agentic']);
  });

  test('a mistyped key does not also count as a forgotten entry', () => {
    expect(checked(smallRepo().replace(MASTER, '[4, 16]', '[4, 8]').addEntry('smal-h100')).errors).toEqual([
      'changelog/unknown-key',
    ]);
  });

  test('broken settings are findings too', () => {
    const { status, diagnostics } = checked(
      smallRepo().write(SETTINGS, 'checks:\n  severity:\n    recipe/gpu: warning\n'),
    );
    expect(status).toBe(1);
    expect(diagnostics).toMatchObject([{ file: SETTINGS, line: 3, hint: 'did you mean `recipe/gpus`?' }]);
  });

  test('a change that mends an unreadable changelog passes with a notice', () => {
    const repo = smallRepo().append(CHANGELOG, '- [unclosed\n');
    repo.commit();
    expect(checked(repo.write(CHANGELOG, SMALL_PROJECT[CHANGELOG]))).toMatchObject({
      status: 0,
      notices: ['yaml/syntax'],
    });
  });
});

describe('recipes', () => {
  const BUNDLE = `base:
  schema: 2
  name: bundle
  model: { container: acme/engine:v2 }
  resources: { gpus_per_node: 8 }
  roles:
    prefill: { nodes: 1, workers: 1 }
    decode: { nodes: 1, workers: 1 }
  benchmark: { concurrencies: [8, 32] }
override_shared:
  roles:
    prefill: { nodes: 2, gpus: 8 }
    decode: { nodes: colocate, gpus: 8 }
zip_override_wide:
  model:
    container: [docker.io#acme/engine:v2]
  roles:
    decode:
      nodes:
        - 1
        - 3
`;
  const using = (selector, variable = 'CONFIG_FILE') =>
    smallRepo()
      .write('recipes/bundle.yaml', BUNDLE)
      .replace(MASTER, 'CONFIG_FILE=recipes/disagg.yaml', `${variable}=bundle.yaml:${selector}`)
      .addEntry('large-h100-disagg');

  test.each(['base', 'override_shared', 'zip_override_wide[0]'])('the variant %s agrees', (selector) => {
    expect(checked(using(selector)).diagnostics).toEqual([]);
  });

  test.each([
    ['CONFIG_FILE', 'recipe'],
    ['EVAL_CONFIG_FILE', 'eval recipe'],
  ])('a zipped variant in %s is held to its own item', (variable, noun) => {
    const { diagnostics } = checked(using('zip_override_wide[1]', variable));
    expect(diagnostics).toMatchObject([
      {
        rule: 'recipe/gpus',
        severity: 'error',
        message: expect.stringContaining(`counts 16 GPUs, but its ${noun} uses 32`),
      },
    ]);
    expect(diagnostics[0].related[0].file).toBe('recipes/bundle.yaml');
  });

  test('a variant that is not there gets the nearest one', () => {
    expect(checked(using('zip_override_wide[2]')).diagnostics).toMatchObject([
      { rule: 'recipe/missing', hint: expect.stringContaining('wide[0]') },
    ]);
  });

  test.each([
    ['v1.2.0', 'version: 1.2.0', []],
    ['abcdef0', 'hash: abcdef0123456789abcdef0123456789abcdef01', []],
    ['abcdef0', 'version: 1.2.0', []],
    ['abcdef1', 'hash: abcdef0123456789abcdef0123456789abcdef01', ['recipe/router']],
    ['1.10', "version: '1.10'", []],
    ['1.1', "version: '1.10'", ['recipe/router']],
  ])('the router %s against %s gives %j', (version, pin, errors) => {
    const repo = smallRepo().write(RECIPE, SMALL_PROJECT[RECIPE].replace('version: 1.2.0', pin));
    repo.replace(MASTER, 'version: 1.2.0', `version: ${version}`).addEntry('large-h100-disagg');
    expect(checked(repo).errors).toEqual(errors);
  });

  test('a framework with other recipes is not resolved, and that is said', () => {
    const repo = smallRepo({ [SETTINGS]: 'recipes: { foreign-frameworks: [dynamo-vllm] }\n' });
    expect(checked(repo.replace(MASTER, 'disagg.yaml', 'gone.yaml').addEntry('large-*'))).toMatchObject({
      status: 0,
      notices: ['recipe/missing'],
    });
  });

  test('a changed recipe that no config names earns warnings only', () => {
    expect(
      checked(smallRepo().write('recipes/next.yaml', 'host: 10.1.2.3\nhost: 10.0.0.0/8\npin: x==10.3.0.26\n')),
    ).toMatchObject({
      status: 0,
      warnings: ['yaml/duplicate-key'],
    });
  });
});

describe('settings and labels', () => {
  test('a severity can be raised and lowered', () => {
    const repo = smallRepo({
      [SETTINGS]: 'checks:\n  severity: { changelog/placeholder: error, runner/hardware: warning }\n',
    });
    repo.replace(MASTER, 'tp: 4', 'tp: 16').addEntry('small-h100');
    expect(checked(repo, ...PULL_REQUEST)).toMatchObject({
      errors: ['changelog/placeholder'],
      warnings: ['runner/hardware'],
    });
  });

  test('the budget is met by trimming, or waived by its label', () => {
    const repo = smallRepo({ [SETTINGS]: 'cost: { budget-gpu-hours: 8 }\n' }).addEntry('large-h100-agentic');
    expect(checked(repo).errors).toEqual(['plan/budget']);
    expect(checked(repo, '--label', 'sweep-enabled').errors).toEqual([]);
    expect(checked(repo, '--label', 'budget-approved').errors).toEqual([]);
  });
});
