import { spawnSync } from 'node:child_process';
import { expect, test } from '@jest/globals';
import { describeWith } from '../support/needs.ts';
import { MASTER, smallRepo } from '../support/projects.ts';
import { cleanEnv, CLI } from '../support/repo.ts';

/** Prints a matrix far larger than a pipe holds, into what `tail` says. */
function printed(tail) {
  const repo = smallRepo();
  repo.replace(MASTER, /conc-list: \[[^\]]*\]/, `conc-list: [${Array.from({ length: 2000 }, (_, n) => n + 1).join()}]`);
  const script = `set -o pipefail; "$0" "$1" matrix full-sweep ${tail}`;
  const options = { cwd: repo.dir, env: cleanEnv(), encoding: 'utf8', maxBuffer: 2 ** 24 };
  return spawnSync('bash', ['-c', script, process.execPath, CLI], options);
}

test('a slow reader gets the whole matrix', () => {
  const { status, stdout } = printed('| (sleep 1; cat)');
  expect(status).toBe(0);
  expect(JSON.parse(stdout).length).toBeGreaterThan(2000);
});

test('a reader that leaves early is no failure', () => {
  expect(printed('| head -c 1')).toMatchObject({ status: 0, stdout: '[', stderr: '' });
});

describeWith(['/dev/full'], 'a full disk', () => {
  test('is named as the cause', () => {
    expect(printed('> /dev/full')).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/^error: can't write the output: ENOSPC/),
    });
  });
});
