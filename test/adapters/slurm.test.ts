import { expect, test } from '@jest/globals';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { slurmCommands } from '../../src/adapters/slurm/commands.ts';
import { InputError, ServiceError } from '../../src/core/failures.ts';
import { scratchFolder } from '../support/scratch.ts';

/** Slurm's commands, where scontrol fails with `stderr` and sacct prints `accounting`. */
function failingSlurm(stderr, accounting = '') {
  const folder = scratchFolder();
  writeFileSync(path.join(folder, 'scontrol'), `#!/bin/sh\necho '${stderr}' >&2; exit 1\n`, { mode: 0o755 });
  writeFileSync(path.join(folder, 'sacct'), `#!/bin/sh\necho '${accounting}'\n`, { mode: 0o755 });
  return slurmCommands({ PATH: folder });
}

test('an unknown job is recognised on any line of stderr, not only the one that our message quotes', async () => {
  expect(await failingSlurm('Invalid job id specified\nSee the site guide').job('7')).toBeUndefined();
});

test('accounting answers for a job when scontrol fails', async () => {
  expect(await failingSlurm('Socket timed out', '7|COMPLETED').job('7')).toMatchObject({ state: 'COMPLETED' });
});

test.each([
  ['Socket timed out', ServiceError],
  ['Could not establish a configuration source\nSee the site guide', InputError],
])('%j fails the query', async (stderr, kind) => {
  await expect(failingSlurm(stderr).job('7')).rejects.toThrow(kind);
});
