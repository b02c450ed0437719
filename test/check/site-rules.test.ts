import { expect, test } from '@jest/globals';
import { readdirSync, readFileSync } from 'node:fs';
import { checked, MASTER, RECIPE, SETTINGS, smallRepo, toYaml } from '../support/projects.ts';
import { ROOT } from '../support/repo.ts';

const withRule = (rule, files = {}) =>
  smallRepo({ [SETTINGS]: toYaml({ checks: { rules: { own: rule } } }), ...files });
const lineOf = (repo, { file, line }) => repo.read(file).split('\n')[line - 1].trim();
const PINNED = { properties: { image: { pattern: '@sha256:' } } };

test("the manual's rules hold configs and recipes to their schemas", () => {
  const [, settings] = /```yaml\n(.*?)```/s.exec(readFileSync(`${ROOT}/docs/site-rules.md`, 'utf8'));
  const repo = smallRepo({ [SETTINGS]: settings, 'schemas/recipe.json': '{ "required": ["name"] }' });
  const { status, diagnostics } = checked(repo, '--all');
  expect([status, diagnostics]).toMatchObject([
    1,
    [
      {
        rule: 'site/pinned-image',
        severity: 'error',
        config: 'small-h100',
        line: 2,
        message: 'Pin the image by digest.',
        zh: { message: '请用 digest 固定镜像。' },
      },
      { rule: 'site/cache-metrics', severity: 'warning', file: RECIPE, hint: expect.stringContaining("'environment'") },
    ],
  ]);
  repo
    .replace(MASTER, 'engine:v1', `engine:v1@sha256:${'a'.repeat(64)}`)
    .append(RECIPE, "environment: { CACHE_METRICS: '1' }\n")
    .commit();
  expect(checked(repo, '--all').diagnostics).toEqual([]);
});

test('what the base already broke is a warning, and a new fault beside it is an error', () => {
  const repo = withRule({ config: { properties: { ...PINNED.properties, precision: { enum: ['fp8'] } } } });
  const { diagnostics } = checked(repo.replace(MASTER, 'precision: fp8', 'precision: int3').addEntry('small-h100'));
  expect(diagnostics.map((found) => [found.severity, lineOf(repo, found)])).toEqual([
    ['error', 'precision: int3'],
    ['warning', 'image: acme/engine:v1'],
  ]);
});

test('a recipe is judged as its variant, at the line that sets the value', () => {
  const recipe = { properties: { environment: { properties: { A: { const: 'on' } }, additionalProperties: false } } };
  const repo = withRule({ recipe });
  const base = `${repo.read(RECIPE)}environment:\n  A: 'on'\n  B: extra\n`.replace(/^(?=.)/gm, '  ');
  repo
    .write(RECIPE, `base:\n${base}override_x:\n  environment:\n    A: 'off'\n`)
    .replace(MASTER, 'disagg.yaml', 'disagg.yaml:override_x');
  expect(
    checked(repo, '--all')
      .diagnostics.filter(({ rule }) => rule === 'site/own')
      .map((found) => lineOf(repo, found)),
  ).toEqual(['B: extra', "A: 'off'"]);
});

test('alternatives that all fail are one finding, which SARIF lists with its rule', () => {
  const repo = withRule({ configs: ['small-*'], config: { anyOf: [PINNED, { required: ['router'] }] } });
  const [{ results, tool }] = repo.run(['check', '--all', '--format', 'sarif']).json().runs;
  expect(results).toMatchObject([{ ruleId: 'site/own', level: 'error' }]);
  expect(tool.driver.rules.map(({ id }) => id)).toContain('site/own');
});

test.each(['http://json-schema.org/draft-07/schema#', 'https://json-schema.org/draft/2020-12/schema'])(
  "a tool's file in %s may have keywords of its own",
  ($schema) => {
    const schema = {
      $schema,
      'x-made-by': 'a tool',
      properties: { name: { $ref: '#/definitions/uuid' } },
      definitions: { uuid: { format: 'uuid' } },
    };
    expect(checked(withRule({ recipe: 'a.json' }, { 'a.json': JSON.stringify(schema) }), '--all').errors).toEqual([
      'site/own',
    ]);
  },
);

test.each([
  [{ config: { properties: { image: { patern: 'x' } } } }, 'patern'],
  [{ config: { properties: { image: { pattern: '(' } } } }, 'regular expression'],
  [{ config: { $ref: 'https://example.com/a.json' } }, "can't resolve"],
  [{ recipe: 'absent.json' }, 'there is no file absent.json'],
  [{ configs: ['*'] }, 'neither'],
  [{ config: 5 }, "can't be `5`"],
])('the rule %j is refused in the settings', (rule, why) => {
  expect(checked(withRule(rule))).toMatchObject({
    status: 1,
    diagnostics: [{ rule: 'config/schema', file: SETTINGS, message: expect.stringContaining(why) }],
  });
});

test("ajv's compiler is loaded only for a project that has rules", () => {
  const chunk = readdirSync(`${ROOT}/dist/chunks`).find((name) => /^site-.*\.js$/.test(name));
  const loads = (repo) =>
    repo.run(['check'], { NODE_DEBUG: 'esm' }).stderr.includes(`Storing file://${ROOT}dist/chunks/${chunk}`);
  expect([loads(smallRepo()), loads(withRule({ config: PINNED }))]).toEqual([false, true]);
});
