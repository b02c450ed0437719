// Input that would take minutes or gigabytes without a bound.
import { expect, test } from '@jest/globals';
import { escapeMarkdown } from '../../src/core/markdown.ts';
import { sanitizeForTerminal } from '../../src/core/terminal.ts';
import { parseOwners } from '../../src/pull-requests/sign-off/codeowners.ts';
import { runAction } from '../support/action.ts';
import { checked, configWith, MASTER, RECIPE, smallRepo, toYaml } from '../support/projects.ts';

const upTo = (length) => Array.from({ length }, (_, index) => index + 1);

test('check and diff refuse more points than a matrix may have, and name the limit', () => {
  const config = configWith(
    [1024, 1024],
    upTo(245).map((ep) => ({ tp: 1, ep, 'conc-start': 1, 'conc-end': 524_288 })),
  );
  const repo = smallRepo().append(
    MASTER,
    toYaml(Object.fromEntries(upTo(22).map((index) => [`big-${index}`, config]))),
  );
  expect(checked(repo).diagnostics).toMatchObject([
    { rule: 'plan/size', severity: 'error', message: expect.stringMatching(/`big-21`.*100,000/) },
  ]);
  expect(repo.run(['diff'])).toMatchObject({ status: 1, stderr: expect.stringContaining('100,000') });
});

test('a change to each of 5,000 points at one concurrency is compared', () => {
  const configs = {
    wide: configWith(
      [1024, 1024],
      upTo(5000).map((ep) => ({ tp: 1, ep, 'conc-list': [1] })),
    ),
  };
  const repo = smallRepo({ [MASTER]: toYaml(configs) }).replace(MASTER, 'engine:v1', 'engine:v2');
  expect(repo.run(['diff', '--format', 'json']).json().configs).toMatchObject([{ changed: 5000, fields: ['image'] }]);
});

test('1,201 jobs are planned for `run`, and stop only the check of a workflow', async () => {
  const repo = smallRepo()
    .replace(MASTER, '[4, 16]', `[${upTo(1201).join()}]`)
    .addEntry('small-h100', 'no-evals: true');
  expect(repo.run(['plan', '--format', 'json']).json().jobs).toHaveLength(1201);
  expect(checked(repo)).toMatchObject({ status: 0, warnings: ['plan/size'] });
  const { status, summary } = await runAction('.', { cwd: repo.dir, inputs: { base: 'main' } });
  expect([status, summary]).toEqual([1, expect.stringContaining('1,201 jobs')]);
});

test.each([
  ['variants', { a: upTo(100_000) }],
  ['values', { a: upTo(900), ...Object.fromEntries(upTo(300).map((key) => [`k${key}`, [0]])) }],
])('a zipped block with too many %s is refused', (noun, block) => {
  const repo = smallRepo().write(RECIPE, JSON.stringify({ base: {}, zip_override_a: block }));
  expect(checked(repo).diagnostics).toContainEqual(
    expect.objectContaining({ rule: 'yaml/too-large', message: expect.stringContaining(noun) }),
  );
});

test('long runs of spaces are escaped', () => {
  for (const space of [' ', '\u2028']) {
    const text = `a${space.repeat(2_000_000)}b`;
    expect([escapeMarkdown(text).length, sanitizeForTerminal(text).length]).toEqual([text.length, text.length]);
  }
});

test('a CODEOWNERS pattern with many stars is matched', () => {
  const [name, folders] = parseOwners(`${'*a'.repeat(40)}b @one\n${'**/a/'.repeat(40)}b @one\n`);
  expect([name.matches('a'.repeat(250)), name.matches(`${'a'.repeat(250)}b`)]).toEqual([false, true]);
  expect([folders.matches('a/'.repeat(250)), folders.matches(`${'a/'.repeat(250)}b`)]).toEqual([false, true]);
});
