import { describe, expect, test } from '@jest/globals';
import { CHANGELOG, checked, MASTER, RECIPE, RUNNERS, SMALL_PROJECT, smallRepo } from '../support/projects.ts';

const broken = (file, find, replacement) => smallRepo({ [file]: SMALL_PROJECT[file].replace(find, replacement) });
const WRONG_LINK = ['', 'https://github.com/acme/bench/pull/9'];
const PULL = ['--pr', '7', '--repo', 'acme/bench'];

describe('an old syntax error in a config', () => {
  const repo = () => broken(MASTER, 'conc-list: [8, 32]', 'conc-list: [8, 32');

  test.each([
    ['nothing else', (changed) => changed],
    ['the runners file', (changed) => changed.append(RUNNERS, '# A note.\n')],
    ['its recipe', (changed) => changed.append(RECIPE, '# A note.\n')],
    ['another config', (changed) => changed.replace(MASTER, 'conc-list: [4, 16]', 'conc-list: [4, 32]')],
  ])('neither fails nor hides the findings of a change to the changelog and %s', (_, change) => {
    const changed = change(repo());
    expect(checked(changed.addEntry('small-h100'), ...PULL).errors).toEqual([]);
    expect(checked(changed.addEntry('small-h100', ...WRONG_LINK), ...PULL).errors).toEqual(['changelog/link']);
  });

  test('stops an entry that names it, beside the other findings, and shows in check --all', () => {
    const changed = repo().addEntry('large-h100-disagg', ...WRONG_LINK);
    expect(checked(changed, ...PULL).errors).toEqual(['yaml/syntax', 'changelog/link']);
    expect(changed.run(['plan'])).toMatchObject({ status: 1, stderr: expect.stringContaining('yaml/syntax') });
    expect(checked(repo(), '--all').errors).toContain('yaml/syntax');
  });
});

test('an old syntax error in a changelog entry hides neither a new entry nor the removal of an old one', () => {
  const repo = () => broken(CHANGELOG, '- Add the large model.', '- "Add the large model.');
  expect(checked(repo().addEntry('small-h100', ...WRONG_LINK), ...PULL).errors).toEqual(['changelog/link']);
  expect(checked(repo().replace(CHANGELOG, /^[^]*?\n\n/, '')).errors).toEqual(['changelog/history']);
});

test("a syntax error in a recipe's resources stops a matrix, and is not taken for a recipe without them", () => {
  const { status, stderr } = broken(RECIPE, 'decode_nodes: 1', 'decode_nodes: [1').run(['matrix', 'full-sweep']);
  expect([status, stderr]).toEqual([1, expect.stringContaining('yaml/syntax')]);
});
