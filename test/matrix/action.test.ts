import { expect, test } from '@jest/globals';
import { runAction } from '../support/action.ts';
import { smallRepo } from '../support/projects.ts';

test('the matrix action gives the rows that the command prints', async () => {
  const repo = smallRepo();
  const { status, outputs } = await runAction('actions/matrix', {
    cwd: repo.dir,
    inputs: { command: 'test-config --config-keys large-* --no-evals' },
  });
  expect(status).toBe(0);
  expect(JSON.parse(outputs.rows)).toEqual(
    repo.run(['matrix', 'test-config', '--config-keys', 'large-*', '--no-evals']).json(),
  );
  expect(outputs.count).toBe('4');
});

test.each([
  ['full-sweep; touch pwned', 'no shell'],
  ['test-config --config-keys $(touch pwned)', 'no shell'],
  ["test-config --config-keys 'large", 'not closed'],
  ['full-sweep --max-conk 4', '--max-conc'],
  ['sweep', "unknown command 'sweep'"],
])('%s is refused', async (command, words) => {
  const repo = smallRepo();
  expect(await runAction('actions/matrix', { cwd: repo.dir, inputs: { command } })).toMatchObject({
    status: 2,
    stdout: expect.stringContaining(words),
  });
  expect(repo.exists('pwned')).toBe(false);
});
