import { expect, test } from '@jest/globals';
import { RULES } from '../../src/core/rules.ts';
import { describeWith } from '../support/needs.ts';
import { checked, smallRepo } from '../support/projects.ts';
import { startRegistry } from '../support/registry.ts';
import { RULE_EXAMPLES } from './rule-examples.ts';

function expectOnly(rule, make, { flags = [], at, beside = [] }) {
  const repo = smallRepo();
  make(repo);
  const { status, diagnostics: all } = checked(repo, ...flags);
  const diagnostics = all.filter((found) => !beside.includes(found.rule));
  const { severity } = RULES[rule];
  expect(diagnostics).toEqual([expect.objectContaining({ rule, severity })]);
  expect(status).toBe(severity === 'error' ? 1 : 0);
  const [{ file, line, column, zh }] = diagnostics;
  expect(repo.read(file).split('\n')[line - 1]).toContain(at);
  expect(column).toBeGreaterThan(0);
  expect(zh.message).toMatch(/\p{Script=Han}/u);
}

const examples = Object.entries(RULE_EXAMPLES);

test('every rule has an example', () => {
  expect(Object.keys(RULE_EXAMPLES)).toEqual(Object.keys(RULES));
});

test('the project that the examples start from is sound', () => {
  expect(checked(smallRepo(), '--all')).toMatchObject({ status: 0, diagnostics: [] });
});

test.each(examples.filter(([, { make }]) => make))('%s is the one finding of its example', (rule, example) => {
  expectOnly(rule, example.make, example);
});

describeWith(['docker-registry'], 'with a registry', () => {
  test.each(examples.filter(([, { online }]) => online))(
    '%s is the one finding of its example',
    async (rule, example) => {
      const registry = await startRegistry();
      try {
        await registry.push('acme/engine:arm', { architectures: ['arm64'] });
        expectOnly(rule, example.online(registry.host), example);
      } finally {
        await registry.stop();
      }
    },
  );
});
