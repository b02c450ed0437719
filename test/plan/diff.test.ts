import { expect, test } from '@jest/globals';
import { MASTER, RECIPE, smallRepo } from '../support/projects.ts';

const diff = (repo, ...flags) => repo.run(['diff', ...flags]);

test('added, removed and changed points are counted per config', () => {
  const repo = smallRepo().replace(MASTER, '[4, 16]', '[16, 32, 64]').append(RECIPE, 'backend: { max-num-seqs: 8 }\n');
  expect(diff(repo).stdout).toBe(`small-h100: 2 points added, 1 point removed, 1 unchanged
large-h100-disagg: 2 points changed (\`recipe.backend.max-num-seqs\`)
`);
  expect(diff(repo, '--format', 'json').json().configs[0]).toMatchObject({
    config: 'small-h100',
    added: 2,
    removed: 1,
    changed: 0,
    fields: [],
  });
});

test('--only image covers the recipe, and nothing else', () => {
  const repo = smallRepo().replace(MASTER, 'engine:v2', 'engine:v4').replace(RECIPE, 'engine:v2', 'engine:v4');
  expect(diff(repo, '--only', 'image').status).toBe(0);
  repo.replace(MASTER, 'ep: 8', 'ep: 4').replace(MASTER, '[4, 16]', '[4]');
  expect(diff(repo, '--only', 'image')).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/small-h100: conc\n.*large-h100-disagg: decode.ep/),
  });
  expect(diff(repo, '--only', 'image', 'decode', 'conc').status).toBe(0);
});

test('a rename moves points, and formatting changes none', () => {
  expect(diff(smallRepo().replace(MASTER, 'small-h100:', 'tiny:'), '--only', 'image')).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('tiny: 2 points moved'),
  });
  expect(diff(smallRepo().replace(RECIPE, '8x32', '"8x32" # two')).stdout).toBe('No point changed.\n');
});

test.each([MASTER, RECIPE])('an unreadable %s fails the diff instead of shrinking it', (file) => {
  expect(diff(smallRepo().append(file, 'x: ['), '--only', 'image')).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringContaining(file),
  });
});
