import { expect, test } from '@jest/globals';
import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { Repo, ROOT } from '../support/repo.ts';

test.each([
  ['matrix/a.ts', "import { b } from '../plan/b.ts';", 'matrix/ may not import plan/'],
  ['cluster/a.ts', "await import('../adapters/files.ts');", 'cluster/ may not import adapters/'],
  ['plan/a.ts', "import fs from 'node:fs';", 'node:fs belongs behind a port'],
  ['plan/a.ts', 'export const now = Date.now();', 'belongs behind a port'],
  ['plan/a.ts', "import { SCENARIOS } from '../project/b.schema.ts';", 'from #schemas/'],
  ['matrix/a.ts', "import { b } from '#schemas/plan/b.schema.ts';", 'matrix/ may not import plan/'],
  ['pull-requests/reuse/a.ts', "import { b } from '../sweep/b.ts';", 'may not import pull-requests/sweep/'],
  ['adapters/a.ts', "import * as core from '@actions/core';", 'only entry/'],
])('the import check refuses %s with %s', (file, code, words) => {
  const { dir } = new Repo().write(file, code);
  const result = spawnSync(process.execPath, [path.join(ROOT, 'scripts/check-imports.mjs'), dir], { encoding: 'utf8' });
  expect(result).toMatchObject({ status: 1, stderr: expect.stringContaining(words) });
});
