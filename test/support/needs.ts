import { describe, test } from '@jest/globals';
import { existsSync } from 'node:fs';
import path from 'node:path';

/** A clone source with InferenceX's real files, which are no part of this repository. */
export const REAL_DATA = process.env.SWEEPGATE_TEST_DATA;

export const findProgram = (name) =>
  process.env.PATH.split(path.delimiter)
    .map((folder) => path.join(folder, name))
    .find((file) => existsSync(file));

const SPECIAL = {
  'real data': () => REAL_DATA !== undefined && existsSync(REAL_DATA),
  '/dev/full': () => existsSync('/dev/full'),
  'loopback only': () => process.env.SWEEPGATE_TEST_LOOPBACK_ONLY === '1',
};

/**
 * A `describe` for tests that need programs, or what `SPECIAL` names. Without them it skips.
 * With SWEEPGATE_TEST_NO_SKIPS it fails instead, unless all that is missing is the one need in SWEEPGATE_TEST_MAY_SKIP.
 */
export function describeWith(needs, title, body) {
  const missing = needs.filter((need) => !(SPECIAL[need] ?? findProgram)(need));
  if (missing.length === 0) return describe(title, body);
  const reason = `${title} (needs ${missing.join(', ')})`;
  if (process.env.SWEEPGATE_TEST_NO_SKIPS && missing.some((need) => need !== process.env.SWEEPGATE_TEST_MAY_SKIP))
    return test(reason, () => Promise.reject(new Error('CI may not skip this test')));
  process.stderr.write(`SKIPPED: ${reason}\n`);
  return describe.skip(reason, body);
}
